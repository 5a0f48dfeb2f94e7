#include "core/columns/made_columns.h"

#include "core/base/text.h"

#include <algorithm>

namespace mw {
namespace {

/// Settings that name a column which joins the rows, whatever their kind.
bool namesAddedColumn(const SettingSpec& spec) {
    static const std::vector<std::string> names{"name_to", "value_to", "key", "key_as", "surrogate_key"};
    return (spec.kind == SettingKind::Column && spec.from == Side::None) || std::ranges::count(names, spec.name) > 0;
}

bool makesPairs(const NodeType& type, const SettingSpec& spec) {
    return spec.kind == SettingKind::Pairs && spec.to == Side::None && type.category != Category::Target;
}

bool lists(const Setting& names, const std::string& name) {
    return std::ranges::any_of(names.items(), [&](const Setting& item) { return sameName(item.text(), name); });
}

} // namespace

OutlineOf outlinesIn(const Outline& outline) {
    return [&outline](const std::string& node) -> const NodeOutline& {
        static const NodeOutline unknown;
        const auto found = outline.nodes.find(node);
        return found == outline.nodes.end() ? unknown : found->second;
    };
}

std::vector<MadeColumn> madeColumns(const Node& node, const NodeType& type) {
    std::vector<MadeColumn> made;
    for (const SettingSpec& spec : type.settings) {
        const Setting& value = settingOr(node.settings, spec);
        std::size_t place = 0;
        if (makesPairs(type, spec)) {
            made.reserve(made.size() + value.items().size());
            for (Pair& pair : readPairs(value)) {
                made.push_back({&spec, place++, std::move(pair.to), pair.constant ? pair.constant->text() : pair.from,
                                pair.constant.has_value()});
            }
        } else if (spec.kind == SettingKind::Fields ||
                   (spec.kind == SettingKind::Expressions && spec.members.first == "name")) {
            for (const Setting& item : value.items()) {
                made.push_back({&spec, place++, item["name"].text(), item[spec.members.second].text()});
            }
        } else if (namesAddedColumn(spec) || (spec.kind == SettingKind::Column && spec.from == Side::Own)) {
            const bool hasAlias = !node.settings[spec.name + "_as"].text().empty();
            made.push_back({.spec = &spec, .name = value.text(), .isPassedOn = namesAddedColumn(spec) && !hasAlias});
        }
    }
    return made;
}

void setColumnName(Node& node, const MadeColumn& column, const std::string& name) {
    const std::string& setting = column.spec->name;
    if (column.spec->kind == SettingKind::Pairs) {
        std::vector<Pair> pairs = readPairs(node.settings[setting]);
        pairs[column.place].to = name;
        node.settings.set(setting, writePairs(pairs));
    } else if (column.spec->kind == SettingKind::Fields || column.spec->kind == SettingKind::Expressions) {
        std::vector<Setting> items = node.settings[setting].items();
        items[column.place].set("name", name);
        node.settings.set(setting, Setting::list(items));
    } else {
        node.settings.set(setting, name);
    }
}

bool unpivots(const NodeType& type, const SettingSpec& spec) {
    return spec.kind == SettingKind::TextList && findSpec(type.settings, "value_to") != nullptr;
}

bool passesColumn(const Node& node, const NodeType& type, const std::string& name) {
    return std::ranges::all_of(type.settings, [&](const SettingSpec& spec) {
        if (spec.name == "group_by" || unpivots(type, spec)) {
            return lists(node.settings[spec.name], name) != unpivots(type, spec);
        }
        return !makesPairs(type, spec) || spec.from != Side::Input;
    });
}

bool givesInput(const OutputSpec& port) {
    return port.isSiding || port.name == rejectedPort;
}

std::vector<Pair> pairsOf(const Node& node, const SettingSpec& spec, const NodeOutline& outline) {
    const Setting& given = settingOr(node.settings, spec);
    if (spec.kind == SettingKind::Pair) {
        return readPairs(Setting::list({given}));
    }
    return spec.kind == SettingKind::Pairs ? readPairs(given.isNull() ? outline.implied[spec.name] : given)
                                           : std::vector<Pair>();
}

std::vector<std::string> columnsNamedBy(const Node& node, const SettingSpec& spec, const NodeOutline& outline) {
    const Setting& value = settingOr(node.settings, spec);
    std::vector<std::string> names;
    for (const Pair& pair : pairsOf(node, spec, outline)) {
        names.push_back(pair.from);
    }
    if (spec.kind == SettingKind::TextList) {
        std::ranges::transform(value.items(), std::back_inserter(names), &Setting::text);
    } else if (spec.kind == SettingKind::Column || spec.kind == SettingKind::FlagColumn) {
        names.push_back((value.isObject() ? value["column"] : value).text());
    }
    std::erase(names, "");
    return names;
}

std::vector<Wire> wiresOn(const Node& node, const NodeType& type, Side side) {
    const auto input = std::ranges::find(type.inputs, side, &InputSpec::side);
    return input == type.inputs.end() ? std::vector<Wire>() : node.wires(input->name);
}

} // namespace mw
