// A view of an endless sheet that pans, zooms and fits, with the buttons for that in its corner.
#pragma once

#include <QGraphicsView>

#include <optional>

class QToolButton;

namespace mw {

class ZoomView : public QGraphicsView {
public:
    ZoomView();

    double zoom() const { return transform().m11(); }
    void zoomIn();
    void zoomOut();
    void resetZoom();
    /// Shows everything, and goes on doing so as the view is resized, until the analyst takes over.
    void fit();

protected:
    void addCornerButton(QToolButton* button);
    /// Scrolls, or if need be zooms out, no more than it takes.
    void reveal(const QRectF& area);
    bool isPanning() const { return panFrom_.has_value(); }

    void drawBackground(QPainter* painter, const QRectF& area) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    void setZoom(double zoom, QPoint fixedPoint);
    void panBy(QPoint pixels);

    QFrame* corner_;
    QToolButton* percentage_;
    std::optional<QPoint> panFrom_;
    bool fitted_ = true;
};

} // namespace mw
