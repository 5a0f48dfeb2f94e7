// The items of the canvas, which only mirror the job.
#include "ui/canvas/canvas_scene.h"

#include "ui/document/open_job.h"
#include "ui/document/strings.h"
#include "ui/document/whole_counts.h"
#include "ui/theme/controls.h"
#include "ui/theme/drawing.h"

namespace mw {

NodeItem::NodeItem(std::string id) : id_(std::move(id)) {
    setFlags(ItemIsSelectable | ItemIsMovable);
}

void NodeItem::setCard(NodeCard card) {
    if (card != card_) {
        prepareGeometryChange();
        card_ = std::move(card);
        update();
    }
}

QRectF NodeItem::boundingRect() const {
    return card_.box().adjusted(-10, -10, 10, 10);
}

QPainterPath NodeItem::shape() const {
    QPainterPath path;
    path.addRect(card_.box());
    return path;
}

void NodeItem::paint(QPainter* painter, const QStyleOptionGraphicsItem* /*option*/, QWidget* /*widget*/) {
    paintCard(*painter, card_, isSelected());
}

QVariant NodeItem::itemChange(GraphicsItemChange change, const QVariant& value) {
    if (change == ItemSelectedHasChanged) {
        setZValue(value.toBool() ? 1 : 0);
    }
    return value;
}

WireItem::WireItem(Link link) : link_(std::move(link)), look_{.carriesRejects = link_.from.port == rejectedPort} {
    setFlags(ItemIsSelectable);
    setZValue(-1);
}

void WireItem::setPath(const QPainterPath& path) {
    if (path != look_.path) {
        prepareGeometryChange();
        look_.path = path;
    }
}

void WireItem::setCount(const QString& count) {
    if (count != look_.count) {
        prepareGeometryChange();
        look_.count = count;
    }
}

void WireItem::setHighlighted(bool highlighted) {
    if (std::exchange(look_.highlighted, highlighted) != highlighted) {
        update();
    }
}

QRectF WireItem::boundingRect() const {
    // A count stands on the wire, and may overhang a short one.
    const QRectF path = look_.path.controlPointRect();
    const double overhang = path.width() < 300 ? 50 : 8;
    return path.adjusted(-overhang, -12, overhang, 12);
}

QPainterPath WireItem::shape() const {
    QPainterPath path = QPainterPathStroker(QPen(Qt::black, 14)).createStroke(look_.path);
    path.addRect(countBox(look_));
    return path;
}

void WireItem::paint(QPainter* painter, const QStyleOptionGraphicsItem* /*option*/, QWidget* /*widget*/) {
    WireLook look = look_;
    look.highlighted |= isSelected();
    paintWire(*painter, look);
}

CanvasScene::CanvasScene(OpenJob& job, QObject* parent) : QGraphicsScene(parent), job_(job) {
    constexpr double extent = 200'000;
    setSceneRect(centredOn({}, {extent, extent}));
    setItemIndexMethod(NoIndex);
    connect(&job.document, &JobDocument::changed, this, &CanvasScene::mirrorJob);
    connect(&job.preview, &LivePreview::updated, this, &CanvasScene::mirrorCounts);
    connect(&job.run, &JobRun::updated, this, &CanvasScene::mirrorCounts);
    connect(&job, &OpenJob::faultsChanged, this, &CanvasScene::mirrorFaults);
    mirrorJob();
}

QPointF CanvasScene::portPosition(const PortRef& port) const {
    const NodeItem* node = nodes_.at(port.node);
    return node->pos() + node->card().portCentre(port.end, port.name);
}

std::optional<PortRef> CanvasScene::portNear(QPointF point, double reach, std::optional<PortEnd> end) const {
    std::optional<PortRef> nearest;
    for (const auto& [id, node] : nodes_) {
        for (const PortEnd side : {PortEnd::Input, PortEnd::Output}) {
            for (const std::string& name : node->card().ports(side)) {
                const double distance = QLineF(point, portPosition({id, name, side})).length();
                if (distance < reach && end.value_or(side) == side) {
                    reach = distance;
                    nearest = {id, name, side};
                }
            }
        }
    }
    return nearest;
}

NodeItem* CanvasScene::nodeAt(QPointF point) const {
    return dynamic_cast<NodeItem*>(itemAt(point, {}));
}

WireItem* CanvasScene::wireThrough(const QRectF& area) const {
    const auto found = std::ranges::find_if(wires_, [&](WireItem* wire) {
        return wire->boundingRect().intersects(area) && wire->shape().intersects(area);
    });
    return found == wires_.end() ? nullptr : *found;
}

NodeIds CanvasScene::selectedNodes() const {
    NodeIds ids;
    for (const auto& [id, node] : nodes_) {
        if (node->isSelected()) {
            ids.insert(id);
        }
    }
    return ids;
}

std::vector<Link> CanvasScene::selectedLinks() const {
    std::vector<Link> links;
    for (const WireItem* wire : wires_) {
        if (wire->isSelected()) {
            links.push_back(wire->link());
        }
    }
    return links;
}

void CanvasScene::select(const NodeIds& ids) {
    {
        const QSignalBlocker oneChange(this);
        clearSelection();
        for (const auto& [id, node] : nodes_) {
            node->setSelected(ids.contains(id));
        }
    }
    Q_EMIT selectionChanged();
}

void CanvasScene::pointAt(std::optional<QPointF> point) {
    for (const auto& [id, item] : nodes_) {
        if (const bool isOn = point && item->sceneBoundingRect().contains(*point); isOn != item->card().isPointedAt) {
            NodeCard card = item->card();
            card.isPointedAt = isOn;
            item->setCard(std::move(card));
        }
    }
}

void CanvasScene::mouseMoveEvent(QGraphicsSceneMouseEvent* event) {
    QGraphicsScene::mouseMoveEvent(event);
    if (mouseGrabberItem()) {
        routeWires();
    }
}

void CanvasScene::routeWires() {
    for (WireItem* wire : wires_) {
        const Link& link = wire->link();
        wire->setPath(curveBetween(portPosition({link.from.node, link.from.port, PortEnd::Output}),
                                   portPosition({link.node, link.input, PortEnd::Input})));
    }
}

void CanvasScene::mirrorJob() {
    const Job& job = job_.document.job();
    const std::vector<Link> links = linksOf(job);
    {
        const QSignalBlocker noSelectionChange(this);
        if (!std::ranges::equal(wires_, links, {}, &WireItem::link)) {
            qDeleteAll(std::exchange(wires_, {}));
            for (const Link& link : links) {
                addItem(wires_.emplace_back(new WireItem(link)));
            }
        }
        for (const auto& [id, item] : std::map(nodes_)) {
            if (!job.find(id)) {
                nodes_.erase(id);
                delete item;
            }
        }
        for (const Node& node : job.nodes) {
            NodeItem*& item = nodes_[node.id];
            if (!item) {
                item = new NodeItem(node.id);
                addItem(item);
            }
            const Position position = node.position.value_or(Position{});
            item->setPos(position.x, position.y);
            item->setCard(NodeCard::of(links, node));
        }
    }
    routeWires();
    mirrorCounts();
    mirrorFaults();
}

void CanvasScene::mirrorCounts() {
    const Report& report = job_.counts();
    const NodeIds counted = wholeNodes(report, job_.document.job());
    NodeIds rejectsWired;
    for (WireItem* wire : wires_) {
        const Wire& from = wire->link().from;
        if (from.port == rejectedPort) {
            rejectsWired.insert(from.node);
        }
        const PortReport* port = findPort(report, from);
        const bool whole = counted.contains(from.node);
        wire->setCount(port && (whole || port->rows > 0) ? countText(port->rows, whole) : QString());
    }
    for (const auto& [id, item] : nodes_) {
        const PortReport* port = findPort(report, {id});
        NodeCard card = item->card();
        card.flags = port ? port->flags : std::nullopt;
        const PortReport* rejected = findPort(report, {id, rejectedPort});
        card.hasRejects = rejectsWired.contains(id) || (rejected != nullptr && rejected->rows > 0);
        item->setCard(std::move(card));
    }
}

void CanvasScene::mirrorFaults() {
    for (const auto& [id, item] : nodes_) {
        NodeCard card = item->card();
        card.errors = card.warnings = 0;
        QStringList tip{card.title + " — " + card.caption};
        if (const Node* node = job_.document.job().find(id); node && node->settings.has("notes")) {
            tip.append(toQt(node->settings["notes"].text()));
        }
        for (const Fault& fault : job_.faults()) {
            if (fault.node == id) {
                ++(fault.isError() ? card.errors : card.warnings);
                if (constexpr int mostInTip = 6; card.errors + card.warnings <= mostInTip) {
                    tip.append(toQt(fault.message));
                }
            }
        }
        item->setCard(std::move(card));
        item->setToolTip(plainTip(tip.join("\n\n")));
    }
}

} // namespace mw
