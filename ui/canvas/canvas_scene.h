// The items of the canvas, which only mirror the job.
#pragma once

#include "ui/canvas/canvas_painting.h"
#include "ui/document/job_edits.h"

#include <QGraphicsItem>
#include <QGraphicsScene>

#include <map>

namespace mw {

class OpenJob;

struct PortRef {
    std::string node;
    std::string name;
    PortEnd end = PortEnd::Output;
};

class NodeItem : public QGraphicsItem {
public:
    explicit NodeItem(std::string id);

    const std::string& id() const { return id_; }
    const NodeCard& card() const { return card_; }
    void setCard(NodeCard card);

    QRectF boundingRect() const override;
    QPainterPath shape() const override;
    void paint(QPainter* painter, const QStyleOptionGraphicsItem* option, QWidget* widget) override;

protected:
    QVariant itemChange(GraphicsItemChange change, const QVariant& value) override;

private:
    std::string id_;
    NodeCard card_;
};

class WireItem : public QGraphicsItem {
public:
    explicit WireItem(Link link);

    const Link& link() const { return link_; }
    const WireLook& look() const { return look_; }
    void setPath(const QPainterPath& path);
    void setCount(const QString& count);
    void setHighlighted(bool highlighted);

    QRectF boundingRect() const override;
    QPainterPath shape() const override;
    void paint(QPainter* painter, const QStyleOptionGraphicsItem* option, QWidget* widget) override;

private:
    Link link_;
    WireLook look_;
};

class CanvasScene : public QGraphicsScene {
public:
    CanvasScene(OpenJob& job, QObject* parent);

    const std::map<std::string, NodeItem*>& nodes() const { return nodes_; }
    const std::vector<WireItem*>& wires() const { return wires_; }
    QPointF portPosition(const PortRef& port) const;
    /// The nearest within `reach`, of those at one end if that is given.
    std::optional<PortRef> portNear(QPointF point, double reach, std::optional<PortEnd> end = {}) const;
    NodeItem* nodeAt(QPointF point) const;
    WireItem* wireThrough(const QRectF& area) const;

    NodeIds selectedNodes() const;
    std::vector<Link> selectedLinks() const;
    void select(const NodeIds& ids);
    /// Where the pointer is, if it is on the canvas.
    void pointAt(std::optional<QPointF> point);

protected:
    void mouseMoveEvent(QGraphicsSceneMouseEvent* event) override;

private:
    void routeWires();
    void mirrorJob();
    void mirrorCounts();
    void mirrorFaults();

    OpenJob& job_;
    std::map<std::string, NodeItem*> nodes_;
    std::vector<WireItem*> wires_;
};

} // namespace mw
