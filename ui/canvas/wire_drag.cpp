// A wire while it is being dragged.
#include "ui/canvas/wire_drag.h"

#include "ui/canvas/canvas_commands.h"
#include "ui/theme/drawing.h"
#include "ui/theme/theme.h"

namespace mw {

WireDrag::WireDrag(const CanvasScene& scene, const Job& job, const PortRef& grabbed)
    : scene_(scene), job_(job), anchor_(grabbed), looseEnd_(scene.portPosition(grabbed)) {
    for (const Link& link : linksOf(job)) {
        if (grabbed.end == PortEnd::Input && link.node == grabbed.node && link.input == grabbed.name) {
            lifted_ = link_ = link;
            anchor_ = {link.from.node, link.from.port, PortEnd::Output};
        }
    }
}

std::optional<PortRef> WireDrag::portFor(QPointF point) const {
    constexpr double snapReach = 28;
    const PortEnd wanted = anchor_.end == PortEnd::Input ? PortEnd::Output : PortEnd::Input;
    if (auto port = scene_.portNear(point, snapReach, wanted)) {
        return port;
    }
    // Anywhere on a card means its first free input, or its first output.
    if (const NodeItem* item = scene_.nodeAt(point); item && item->id() != anchor_.node) {
        if (const auto& outputs = item->card().outputs; wanted == PortEnd::Output) {
            return outputs.empty() ? std::nullopt : std::optional(PortRef{item->id(), outputs.front(), wanted});
        }
        for (const Socket& socket : socketsOf(*job_.find(item->id()))) {
            if (!socket.wire) {
                return PortRef{item->id(), socket.name, wanted};
            }
        }
    }
    return {};
}

void WireDrag::moveTo(QPointF point) {
    const auto port = portFor(point);
    wouldLoop_ = port && makesLoop(job_, linkBetween(anchor_, *port));
    link_ = port && !wouldLoop_ ? std::optional(linkBetween(anchor_, *port)) : std::nullopt;
    looseEnd_ = link_ ? scene_.portPosition(*port) : point;
}

void WireDrag::paint(QPainter& painter) const {
    const QPointF fixedEnd = scene_.portPosition(anchor_);
    const QColor color = wouldLoop_ ? colors().error : colors().accent;
    painter.setRenderHint(QPainter::Antialiasing);
    painter.strokePath(anchor_.end == PortEnd::Output ? curveBetween(fixedEnd, looseEnd_)
                                                      : curveBetween(looseEnd_, fixedEnd),
                       QPen(color, 2, link_ ? Qt::SolidLine : Qt::DashLine));
    paintBox(painter, centredOn(looseEnd_, {12, 12}), 6, color);
    if (wouldLoop_) {
        const QString refusal = QObject::tr("This would make a loop");
        paintPill(painter, centredOn(looseEnd_ - QPointF(0, 22), pillSize(refusal)), refusal, color,
                  colors().errorSoft);
    }
}

} // namespace mw
