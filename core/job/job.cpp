#include "core/job/job.h"

#include "core/base/text.h"

#include <algorithm>

namespace mw {

Wire Wire::parse(std::string_view text) {
    const std::size_t dot = text.find('.');
    return {std::string(text.substr(0, dot)),
            dot == std::string_view::npos ? defaultPort : std::string(text.substr(dot + 1))};
}

std::string Wire::text() const {
    return port == defaultPort ? node : node + '.' + port;
}

std::vector<Pair> readPairs(const Setting& list) {
    std::vector<Pair> pairs;
    pairs.reserve(list.items().size());
    for (const Setting& item : list.items()) {
        if (item.isText()) {
            pairs.push_back({item.text(), item.text()});
        } else if (item.has("value") && item["to"].isText()) {
            pairs.push_back({{}, item["to"].text(), item["value"]});
        } else if (item["from"].isText()) {
            pairs.push_back({item["from"].text(), item[item.has("to") ? "to" : "from"].text()});
        }
    }
    return pairs;
}

Setting writePairs(const std::vector<Pair>& pairs) {
    std::vector<Setting> items;
    items.reserve(pairs.size());
    for (const Pair& pair : pairs) {
        if (pair.constant) {
            items.push_back(Setting::object({{"value", *pair.constant}, {"to", pair.to}}));
        } else {
            items.push_back(pair.from == pair.to ? Setting(pair.from)
                                                 : Setting::object({{"from", pair.from}, {"to", pair.to}}));
        }
    }
    return Setting::list(std::move(items));
}

std::vector<Wire> Node::wires(std::string_view input) const {
    const Setting& setting = settings[input];
    std::vector<Wire> found;
    for (const Setting& item : setting.isList() ? setting.items() : std::vector{setting}) {
        if (item.isText()) {
            found.push_back(Wire::parse(item.text()));
        }
    }
    return found;
}

std::string Node::label() const {
    const std::string& given = settings["label"].text();
    return trimmed(given).empty() ? id : given;
}

const Node* Job::find(std::string_view id) const {
    const auto node = std::ranges::find(nodes, id, &Node::id);
    return node == nodes.end() ? nullptr : &*node;
}

Node* Job::find(std::string_view id) {
    return const_cast<Node*>(std::as_const(*this).find(id));
}

std::string Job::freeId(std::string_view wanted) const {
    std::string stem = nameKey(wanted);
    std::ranges::replace_if(stem, [](unsigned char letter) { return letter < 0x80 && std::isalnum(letter) == 0; }, '_');
    stem = stem.empty() ? "node" : stem;
    std::string id = stem;
    for (int number = 2; find(id) != nullptr; ++number) {
        id = stem + '_' + std::to_string(number);
    }
    return id;
}

} // namespace mw
