// The canvas: turns the mouse, the keys and drops into commands.
#pragma once

#include "ui/canvas/canvas_commands.h"
#include "ui/canvas/wire_drag.h"
#include "ui/canvas/zoom_view.h"

#include <QMenu>

namespace mw {

class NodeChooser;

class Canvas : public ZoomView {
    Q_OBJECT
public:
    explicit Canvas(OpenJob& job);

    const CanvasScene& items() const { return *scene_; }
    CanvasCommands& commands() { return commands_; }
    /// Adds it after the selected node or into the selected wire, or else where there is room.
    void add(const PaletteEntry& entry);
    /// As `add`, asking for the node by name.
    void quickAdd();
    void paste();
    void tidy();

Q_SIGNALS:
    /// The analyst wants to get at the settings of the current node.
    void nodeOpened();
    void portPicked(const mw::Wire& port);
    /// The context menu is about to open, for others to add to.
    void menuWanted(QMenu* menu);
    void jobDropped(const QString& file);

protected:
    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dragMoveEvent(QDragMoveEvent* event) override;
    void dragLeaveEvent(QDragLeaveEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void drawForeground(QPainter* painter, const QRectF& area) override;

private:
    struct Placement {
        QPointF corner;
        Attachment attachment;
    };

    Placement placementBySelection() const;
    QPointF openSpot() const;
    void askForNode(const Placement& placement);
    void followSelection();
    void followDocument();
    void finishWire(QPointF point);
    void abandonWire();
    /// Lights up the wire that a node of this type, let go over `area`, would be spliced into.
    void aimSplice(const NodeType* type, const QRectF& area = {});
    void aimDraggedCard();

    JobDocument& document_;
    CanvasScene* scene_;
    CanvasCommands commands_;
    NodeChooser* quickAdd_;
    Placement pending_;
    std::optional<WireDrag> wire_;
    std::optional<Link> spliceTarget_;
    QPoint pressedAt_;
};

} // namespace mw
