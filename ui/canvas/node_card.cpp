// What the card of a node shows, and where on it each part lies.
#include "ui/canvas/node_card.h"

#include "core/nodes/node_types.h"
#include "ui/document/job_edits.h"
#include "ui/document/strings.h"

namespace mw {
namespace {

constexpr double headHeight = 50;
constexpr double portPitch = 20;
constexpr double footHeight = 16;

} // namespace

NodeCard NodeCard::of(const std::vector<Link>& links, const Node& node) {
    const NodeType& type = typeOf(node);
    const std::string caption = type.caption ? type.caption(node) : "";
    NodeCard card{.title = toQt(node.label()),
                  .caption = toQt(caption.empty() ? type.title : caption),
                  .icon = toQt(type.icon),
                  .category = type.category,
                  .outputs = portsOf(links, node)};
    if (card.caption == card.title) {
        card.caption = toQt(type.summary);
    }
    for (const Socket& socket : socketsOf(node)) {
        card.inputs.push_back(socket.name);
        if (!socket.wire && (socket.input->isOptional || socket.place > 0)) {
            card.spare.push_back(socket.name);
        }
    }
    // A table's changes are mostly looked at and seldom wired, so they take no room until they are.
    for (const char* port : {changesPort, comparedPort}) {
        if (writesTable(node, nodeTypes()) && std::ranges::count(links, Wire{node.id, port}, &Link::from) == 0) {
            std::erase(card.outputs, port);
        }
    }
    return card;
}

QRectF NodeCard::box() const {
    const auto rows = static_cast<double>(std::max(inputs.size(), outputs.size()));
    return {0, 0, width, headHeight + rows * portPitch + footHeight};
}

QPointF NodeCard::portCentre(PortEnd end, const std::string& name) const {
    const auto row = static_cast<double>(std::ranges::find(ports(end), name) - ports(end).begin());
    return {end == PortEnd::Input ? 0.0 : width, headHeight + (row + 0.5) * portPitch};
}

QRectF NodeCard::flagBar() const {
    return {12, box().bottom() - 13, width - 24, 5};
}

} // namespace mw
