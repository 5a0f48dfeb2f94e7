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

} // namespace mw
