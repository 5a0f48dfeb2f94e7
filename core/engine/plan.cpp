#include "core/engine/plan.h"

#include <algorithm>

namespace mw {

std::optional<std::size_t> Plan::find(std::string_view id) const {
    const auto node =
        std::ranges::find_if(nodes, [&](const PlanNode& other) { return !other.isHidden && other.id == id; });
    return node == nodes.end() ? std::nullopt : std::optional<std::size_t>(node - nodes.begin());
}

std::optional<PortRef> Plan::find(const Wire& wire) const {
    const auto node = find(wire.node);
    if (!node || wire.port.empty()) {
        return std::nullopt;
    }
    const auto& ports = nodes[*node].ports;
    const auto port = std::ranges::find(ports, wire.port, &PlanPort::name);
    return port == ports.end() ? std::nullopt
                               : std::optional(PortRef{*node, static_cast<std::size_t>(port - ports.begin())});
}

std::vector<std::size_t> Plan::behind(std::size_t last) const {
    std::vector<bool> isBehind(last + 1);
    isBehind[last] = true;
    std::vector<std::size_t> found;
    for (std::size_t node = last + 1; node-- > 0;) {
        if (isBehind[node]) {
            found.push_back(node);
            for (const PortRef input : nodes[node].inputs) {
                isBehind[input.node] = true;
            }
        }
    }
    return found;
}

std::optional<double> Plan::weightBehind(std::size_t last) const {
    // A reference adds columns, and hardly ever rows.
    while (!nodes[last].inputs.empty()) {
        last = nodes[last].inputs.back().node;
    }
    return nodes[last].weight;
}

} // namespace mw
