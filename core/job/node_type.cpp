#include "core/job/node_type.h"

#include <algorithm>
#include <set>

namespace mw {

std::vector<OutputSpec> NodeType::outputsOf(const Node& node) const {
    std::vector<OutputSpec> all = namedOutputs != nullptr ? namedOutputs(node) : std::vector<OutputSpec>();
    all.insert(all.end(), outputs.begin(), outputs.end());
    return all;
}

const NodeType* findType(const NodeTypes& types, std::string_view name) {
    const auto type = std::ranges::find(types, name, &NodeType::name);
    return type == types.end() ? nullptr : &*type;
}

bool holds(const Condition& condition, const SettingSpecs& specs, const Setting& settings) {
    const SettingSpec* spec = findSpec(specs, condition.setting);
    return spec != nullptr &&
           std::ranges::find(condition.values, settingOr(settings, *spec).text()) != condition.values.end();
}

bool carriesTable(const Wire& wire, const Job& job, const NodeTypes& types) {
    const Node* node = job.find(wire.node);
    const NodeType* type = node != nullptr ? findType(types, node->type) : nullptr;
    return type != nullptr && std::ranges::any_of(type->outputs, [&](const OutputSpec& port) {
               return port.name == wire.port && port.isOfTable;
           });
}

bool writesTable(const Node& node, const NodeTypes& types) {
    const NodeType* type = findType(types, node.type);
    return type != nullptr && type->category == Category::Target && findSpec(type->settings, "table") != nullptr;
}

std::vector<Wire> wiresInto(const Node& node, const NodeTypes& types) {
    std::vector<Wire> wires;
    if (const NodeType* type = findType(types, node.type)) {
        for (const InputSpec& input : type->inputs) {
            std::ranges::copy(node.wires(input.name), std::back_inserter(wires));
        }
    }
    return wires;
}

std::vector<std::string> upstreamOf(const Job& job, std::string_view id, const NodeTypes& types) {
    std::vector<std::string> ids{std::string(id)};
    std::set<std::string> seen{ids[0]};
    for (std::size_t next = 0; next < ids.size(); ++next) {
        if (const Node* node = job.find(ids[next])) {
            for (const Wire& wire : wiresInto(*node, types)) {
                if (seen.insert(wire.node).second) {
                    ids.push_back(wire.node);
                }
            }
        }
    }
    return ids;
}

} // namespace mw
