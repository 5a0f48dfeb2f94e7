// The canvas: turns the mouse, the keys and drops into commands.
#include "ui/canvas/canvas.h"

#include "core/job/job_file.h"
#include "ui/canvas/node_chooser.h"
#include "ui/canvas/tidy_layout.h"
#include "ui/document/open_job.h"
#include "ui/document/strings.h"
#include "ui/theme/controls.h"
#include "ui/theme/drawing.h"
#include "ui/theme/theme.h"

#include <QApplication>
#include <QKeyEvent>
#include <QMenu>
#include <QMimeData>

namespace mw {
namespace {

constexpr double grabReach = 11;
/// From a card's corner to the spot by which a new one is held.
constexpr QPointF cardGrip(NodeCard::width / 2.0, 40);

std::optional<PaletteEntry> draggedEntry(const QMimeData& data) {
    const std::size_t index = data.data(paletteMimeType).toUInt();
    return data.hasFormat(paletteMimeType) && index < paletteEntries().size() ? paletteEntries()[index]
                                                                              : draggedTable(data);
}

QPoint arrowDirection(int key) {
    return {(key == Qt::Key_Right) - (key == Qt::Key_Left), (key == Qt::Key_Down) - (key == Qt::Key_Up)};
}

} // namespace

Canvas::Canvas(OpenJob& job)
    : document_(job.document), scene_(new CanvasScene(job, this)), commands_(document_, *scene_),
      quickAdd_(new NodeChooser(this)) {
    setScene(scene_);
    setAccessibleName(tr("Canvas"));
    setAcceptDrops(true);
    viewport()->setMouseTracking(true);
    addCornerButton(iconButton("diagram-2", tr("Tidy the layout"), [this] { tidy(); }));

    quickAdd_->setObjectName("floating");
    quickAdd_->resize(230, 290);
    quickAdd_->hide();
    connect(quickAdd_, &NodeChooser::dismissed, this, [this] {
        if (quickAdd_->hasFocus()) {
            setFocus();
        }
        quickAdd_->hide();
    });
    connect(quickAdd_, &NodeChooser::chosen, this, [this](const PaletteEntry& entry) {
        setFocus();
        commands_.add(entry, pending_.corner, pending_.attachment);
    });
    connect(scene_, &QGraphicsScene::selectionChanged, this, &Canvas::followSelection);
    connect(&document_, &JobDocument::currentNodeChanged, this, &Canvas::followDocument);
    // An undo in the middle of a gesture may take away the nodes that it refers to.
    connect(&document_, &JobDocument::changed, this, [this] {
        abandonWire();
        aimSplice(nullptr);
        quickAdd_->hide();
    });
}

void Canvas::add(const PaletteEntry& entry) {
    Placement placement = placementBySelection();
    if (!canAttach(*entry.type, placement.attachment)) {
        placement = {openSpot(), {}};
    }
    setFocus();
    commands_.add(entry, placement.corner, placement.attachment);
}

void Canvas::quickAdd() {
    askForNode(placementBySelection());
}

void Canvas::paste() {
    commands_.paste(underMouse() ? mapToScene(mapFromGlobal(QCursor::pos())) : openSpot());
}

void Canvas::tidy() {
    commands_.tidy();
    fit();
}

Canvas::Placement Canvas::placementBySelection() const {
    if (const auto node = scene_->nodes().find(document_.currentNode()); node != scene_->nodes().end()) {
        if (const auto& outputs = node->second->card().outputs; !outputs.empty()) {
            return {node->second->pos() + QPointF(columnPitch, 0), PortRef{node->first, outputs.front()}};
        }
    } else if (const auto links = scene_->selectedLinks(); links.size() == 1) {
        return {scene_->nodes().at(links.front().node)->pos(), links.front()};
    }
    return {openSpot(), {}};
}

QPointF Canvas::openSpot() const {
    const auto& nodes = document_.job().nodes;
    return nodes.empty() ? mapToScene(30, 30) : scene_->nodes().at(nodes.front().id)->pos();
}

void Canvas::askForNode(const Placement& placement) {
    pending_ = placement;
    // From an output, a source is still on offer: it is the usual next step on the way to a lookup.
    const auto* port = std::get_if<PortRef>(&placement.attachment);
    quickAdd_->reset([this, anyType = port && port->end == PortEnd::Output](const NodeType& type) {
        return anyType || canAttach(type, pending_.attachment);
    });
    const QPoint wanted = mapFromScene(placement.corner);
    quickAdd_->move(std::max(8, std::min(wanted.x(), width() - quickAdd_->width() - 8)),
                    std::max(8, std::min(wanted.y(), height() - quickAdd_->height() - 8)));
    quickAdd_->show();
    quickAdd_->raise();
    quickAdd_->setFocus();
}

void Canvas::followSelection() {
    const NodeIds nodes = scene_->selectedNodes();
    document_.setCurrentNode(nodes.size() == 1 ? *nodes.begin() : "");
    if (const auto links = scene_->selectedLinks(); nodes.empty() && links.size() == 1) {
        Q_EMIT portPicked(links.front().from);
    }
}

void Canvas::followDocument() {
    const auto node = scene_->nodes().find(document_.currentNode());
    if (node == scene_->nodes().end()) {
        if (scene_->selectedNodes().size() == 1) {
            scene_->select({});
        }
        return;
    }
    if (!node->second->isSelected()) {
        scene_->select({node->first});
    }
    if (QApplication::mouseButtons() == Qt::NoButton && isVisible()) {
        reveal(node->second->sceneBoundingRect());
    }
}

bool Canvas::event(QEvent* event) {
    if (event->type() == QEvent::KeyPress && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Tab && hasFocus()) {
        quickAdd();
        return true;
    }
    if (event->type() == QEvent::Leave) {
        scene_->pointAt({});
    }
    return ZoomView::event(event);
}

void Canvas::keyPressEvent(QKeyEvent* event) {
    constexpr int nudge = 20;
    const QPoint direction = arrowDirection(event->key());
    if (!hasFocus()) {
        return;
    }
    if (!direction.isNull() && event->modifiers().testFlag(Qt::ShiftModifier)) {
        commands_.nudgeSelection(direction * nudge);
    } else if (!direction.isNull()) {
        commands_.selectNeighbour(direction);
    } else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        Q_EMIT nodeOpened();
    } else if (event->key() == Qt::Key_Escape && wire_) {
        abandonWire();
    } else if (event->key() == Qt::Key_Escape) {
        scene_->select({});
    } else {
        event->ignore();
    }
}

void Canvas::mousePressEvent(QMouseEvent* event) {
    pressedAt_ = event->pos();
    const auto port = scene_->portNear(mapToScene(event->pos()), grabReach);
    if (!port || event->button() != Qt::LeftButton) {
        ZoomView::mousePressEvent(event);
        return;
    }
    wire_.emplace(*scene_, document_.job(), *port);
    for (WireItem* wire : scene_->wires()) {
        wire->setVisible(wire->link() != wire_->lifted());
    }
}

void Canvas::mouseMoveEvent(QMouseEvent* event) {
    const QPointF point = mapToScene(event->pos());
    scene_->pointAt(point);
    if (wire_) {
        wire_->moveTo(point);
        viewport()->update();
        return;
    }
    ZoomView::mouseMoveEvent(event);
    if (scene_->mouseGrabberItem()) {
        aimDraggedCard();
    } else if (!isPanning()) {
        viewport()->setCursor(scene_->portNear(point, grabReach) ? Qt::CrossCursor : Qt::ArrowCursor);
    }
}

void Canvas::mouseReleaseEvent(QMouseEvent* event) {
    if (!wire_) {
        ZoomView::mouseReleaseEvent(event);
        commands_.settle(std::exchange(spliceTarget_, {}));
    } else if ((event->pos() - pressedAt_).manhattanLength() >= QApplication::startDragDistance()) {
        finishWire(mapToScene(event->pos()));
    } else {
        const PortRef clicked = wire_->anchor();
        abandonWire();
        scene_->select({clicked.node});
        if (clicked.end == PortEnd::Output) {
            Q_EMIT portPicked({clicked.node, clicked.name});
        }
    }
}

void Canvas::finishWire(QPointF point) {
    wire_->moveTo(point);
    const WireDrag wire = *wire_;
    abandonWire();
    if (wire.wouldLoop()) {
        return;
    }
    if (wire.link() || wire.lifted()) {
        commands_.rewire(wire.lifted(), wire.link());
    } else if (!scene_->nodeAt(point)) {
        const double left = wire.anchor().end == PortEnd::Input ? NodeCard::width : 0;
        askForNode({point - QPointF(left, 60), wire.anchor()});
    }
}

void Canvas::abandonWire() {
    wire_.reset();
    for (WireItem* wire : scene_->wires()) {
        wire->show();
    }
    viewport()->update();
}

void Canvas::aimSplice(const NodeType* type, const QRectF& area) {
    const WireItem* target = type && canSplice(*type) ? scene_->wireThrough(area) : nullptr;
    spliceTarget_ = target ? std::optional(target->link()) : std::nullopt;
    for (WireItem* wire : scene_->wires()) {
        wire->setHighlighted(wire == target);
    }
}

void Canvas::aimDraggedCard() {
    const Node* node = document_.job().find(document_.currentNode());
    const bool unwired = node && std::ranges::none_of(scene_->wires(), [&](const WireItem* wire) {
                             return wire->link().node == node->id || wire->link().from.node == node->id;
                         });
    if (unwired) {
        aimSplice(&typeOf(*node), centredOn(scene_->nodes().at(node->id)->sceneBoundingRect().center(), {60, 60}));
    }
}

void Canvas::mouseDoubleClickEvent(QMouseEvent* event) {
    const QPointF point = mapToScene(event->pos());
    if (scene_->nodeAt(point)) {
        Q_EMIT nodeOpened();
    } else if (const WireItem* wire = scene_->wireThrough(centredOn(point, {2, 2}))) {
        askForNode({point - cardGrip, wire->link()});
    } else {
        askForNode({point, {}});
    }
}

void Canvas::contextMenuEvent(QContextMenuEvent* event) {
    QGraphicsItem* item = itemAt(event->pos());
    if (event->reason() == QContextMenuEvent::Mouse && !item) {
        return;
    }
    if (event->reason() == QContextMenuEvent::Mouse && !item->isSelected()) {
        scene_->clearSelection();
        item->setSelected(true);
    }
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    Q_EMIT menuWanted(menu);
    menu->addAction(tr("Add a node here"), this, &Canvas::quickAdd);
    menu->addAction(tr("Copy"), this, [this] { commands_.copy(); })->setDisabled(scene_->selectedNodes().empty());
    menu->addAction(tr("Delete"), this, [this] { commands_.removeSelection(); });
    menu->popup(event->globalPos());
}

void Canvas::dragEnterEvent(QDragEnterEvent* event) {
    event->setDropAction(Qt::CopyAction);
    event->setAccepted(draggedEntry(*event->mimeData()) || event->mimeData()->hasUrls());
}

void Canvas::dragMoveEvent(QDragMoveEvent* event) {
    const auto entry = draggedEntry(*event->mimeData());
    aimSplice(entry ? entry->type : nullptr, centredOn(mapToScene(event->position().toPoint()), {24, 24}));
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

void Canvas::dragLeaveEvent(QDragLeaveEvent* /*event*/) {
    aimSplice(nullptr);
}

void Canvas::dropEvent(QDropEvent* event) {
    const QPointF corner = mapToScene(event->position().toPoint()) - cardGrip;
    event->setDropAction(Qt::CopyAction);
    event->accept();
    setFocus();
    if (const auto entry = draggedEntry(*event->mimeData())) {
        commands_.add(*entry, corner, spliceTarget_ ? Attachment(*spliceTarget_) : Attachment());
    }
    for (const QUrl& url : event->mimeData()->urls()) {
        if (const QString file = url.toLocalFile(); file.endsWith(jobSuffix)) {
            Q_EMIT jobDropped(file);
        } else if (!file.isEmpty()) {
            commands_.addSource(toPath(file), corner);
        }
    }
}

void Canvas::drawForeground(QPainter* painter, const QRectF& /*area*/) {
    if (wire_) {
        wire_->paint(*painter);
    }
    if (scene_->nodes().empty()) {
        const QRectF all = viewport()->rect();
        painter->resetTransform();
        paintText(*painter, all.translated(0, -14), tr("Start with a source"), uiFont(16, QFont::DemiBold),
                  colors().text, Qt::AlignHCenter);
        paintText(*painter, all.translated(0, 14),
                  tr("Drop a CSV file, a workbook or a SQLite file here, drag a node from the palette, or press Tab "
                     "and type a name."),
                  uiFont(), colors().muted, Qt::AlignHCenter);
    }
}

} // namespace mw
