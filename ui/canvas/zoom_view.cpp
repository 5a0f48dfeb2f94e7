// A view of an endless sheet that pans, zooms and fits.
#include "ui/canvas/zoom_view.h"

#include "ui/canvas/canvas_painting.h"
#include "ui/theme/controls.h"

#include <QScrollBar>
#include <QWheelEvent>

#include <cmath>

namespace mw {
namespace {

constexpr double zoomStep = 1.2;
constexpr double leastZoom = 0.15;
constexpr double mostZoom = 2.5;

} // namespace

ZoomView::ZoomView() : corner_(new QFrame(this)), percentage_(new QToolButton) {
    setFrameShape(NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setTransformationAnchor(NoAnchor);
    setViewportUpdateMode(FullViewportUpdate);
    setDragMode(RubberBandDrag);

    corner_->setObjectName("floating");
    rowLayout(corner_, 0, {3, 2, 3, 2})->setSizeConstraint(QLayout::SetFixedSize);
    percentage_->setText("100%");
    percentage_->setToolTip(tr("Actual size"));
    percentage_->setFixedWidth(54);
    connect(percentage_, &QToolButton::clicked, this, &ZoomView::resetZoom);
    addCornerButton(iconButton("dash-lg", tr("Zoom out"), [this] { zoomOut(); }));
    addCornerButton(percentage_);
    addCornerButton(iconButton("plus-lg", tr("Zoom in"), [this] { zoomIn(); }));
    addCornerButton(iconButton("arrows-fullscreen", tr("Fit the job"), [this] { fit(); }));
}

void ZoomView::addCornerButton(QToolButton* button) {
    button->setFocusPolicy(Qt::NoFocus);
    corner_->layout()->addWidget(button);
}

void ZoomView::zoomIn() {
    setZoom(zoom() * zoomStep, rect().center());
}
void ZoomView::zoomOut() {
    setZoom(zoom() / zoomStep, rect().center());
}
void ZoomView::resetZoom() {
    setZoom(1, rect().center());
}

void ZoomView::fit() {
    const QRectF all = scene()->itemsBoundingRect().adjusted(-12, -8, 12, 30);
    setZoom(std::min({1.0, width() / all.width(), height() / all.height()}), {});
    centerOn(all.center());
    fitted_ = true;
}

void ZoomView::reveal(const QRectF& area) {
    if (mapToScene(rect()).boundingRect().contains(area)) {
        return;
    }
    constexpr double leastLegibleZoom = 0.7;
    const QSizeF all = scene()->itemsBoundingRect().size() * leastLegibleZoom;
    if (all.width() < width() && all.height() < height()) {
        fit();
    } else {
        ensureVisible(area, 20, 20);
    }
}

void ZoomView::setZoom(double zoom, QPoint fixedPoint) {
    const QPointF under = mapToScene(fixedPoint);
    zoom = std::clamp(zoom, leastZoom, mostZoom);
    setTransform(QTransform::fromScale(zoom, zoom));
    panBy(fixedPoint - mapFromScene(under));
    percentage_->setText(QString("%1%").arg(qRound(zoom * 100)));
}

void ZoomView::panBy(QPoint pixels) {
    fitted_ = false;
    horizontalScrollBar()->setValue(horizontalScrollBar()->value() - pixels.x());
    verticalScrollBar()->setValue(verticalScrollBar()->value() - pixels.y());
}

void ZoomView::drawBackground(QPainter* painter, const QRectF& area) {
    paintGround(*painter, area, zoom());
}

void ZoomView::resizeEvent(QResizeEvent* event) {
    QGraphicsView::resizeEvent(event);
    corner_->adjustSize();
    corner_->move(width() - corner_->width() - 10, height() - corner_->height() - 10);
    if (fitted_) {
        fit();
    }
}

void ZoomView::wheelEvent(QWheelEvent* event) {
    const QPoint turn = event->angleDelta();
    if (event->modifiers().testFlag(Qt::ControlModifier)) {
        setZoom(zoom() * std::pow(zoomStep, turn.y() / 120.0), event->position().toPoint());
    } else {
        panBy((event->modifiers().testFlag(Qt::ShiftModifier) ? turn.transposed() : turn) / 2);
    }
}

void ZoomView::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::MiddleButton || (event->button() == Qt::RightButton && !itemAt(event->pos()))) {
        panFrom_ = event->pos();
        viewport()->setCursor(Qt::ClosedHandCursor);
    } else {
        QGraphicsView::mousePressEvent(event);
    }
}

void ZoomView::mouseMoveEvent(QMouseEvent* event) {
    if (panFrom_) {
        panBy(event->pos() - *std::exchange(panFrom_, event->pos()));
    } else {
        QGraphicsView::mouseMoveEvent(event);
    }
}

void ZoomView::mouseReleaseEvent(QMouseEvent* event) {
    panFrom_.reset();
    viewport()->unsetCursor();
    QGraphicsView::mouseReleaseEvent(event);
}

} // namespace mw
