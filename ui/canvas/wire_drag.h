// A wire while it is being dragged: where its loose end snaps to, and whether it may.
#pragma once

#include "ui/canvas/canvas_scene.h"

namespace mw {

class WireDrag {
public:
    /// Taking hold of a wired input lifts that wire off it.
    WireDrag(const CanvasScene& scene, const Job& job, const PortRef& grabbed);

    void moveTo(QPointF point);
    void paint(QPainter& painter) const;

    const PortRef& anchor() const { return anchor_; }
    const std::optional<Link>& lifted() const { return lifted_; }
    /// The wire that letting go would make.
    const std::optional<Link>& link() const { return link_; }
    bool wouldLoop() const { return wouldLoop_; }

private:
    std::optional<PortRef> portFor(QPointF point) const;

    const CanvasScene& scene_;
    const Job& job_;
    PortRef anchor_;
    std::optional<Link> lifted_;
    std::optional<Link> link_;
    QPointF looseEnd_;
    bool wouldLoop_ = false;
};

} // namespace mw
