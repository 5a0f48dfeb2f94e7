// What all charts share.
#include "ui/charts/chart.h"

#include "ui/theme/controls.h"
#include "ui/theme/drawing.h"
#include "ui/theme/theme.h"

#include <QToolTip>

namespace mw {

Chart::Chart() : back_(textButton(tr("Show all"), "link", [this] { showWhole(); })) {
    // QCustomPlot draws itself once even while hidden. It gets its real size when it is shown.
    setViewport({0, 0, 1, 1});
    back_->setObjectName("showAll");
    back_->hide();
    rowLayout(this, 0, {0, 0, 4, 0})->addWidget(back_, 0, Qt::AlignTop | Qt::AlignRight);
    setFocusPolicy(Qt::StrongFocus);
    setInteractions(QCP::iRangeDrag | QCP::iRangeZoom);
    axisRect()->setRangeDrag(Qt::Horizontal);
    axisRect()->setRangeZoom(Qt::Horizontal);
    connect(xAxis, qOverload<const QCPRange&>(&QCPAxis::rangeChanged), this, &Chart::keepWithinWhole);
    useTheme();
}

void Chart::useTheme() {
    drawnDark_ = isDarkTheme();
    setBackground(colors().surface);
    for (QCPAxis* axis : axisRect()->axes()) {
        axis->setBasePen(axis == xAxis ? QPen(colors().border) : QPen(Qt::NoPen));
        axis->setTickPen(Qt::NoPen);
        axis->setSubTicks(false);
        axis->setTickLabelFont(uiFont(11));
        axis->setTickLabelColor(colors().muted);
        axis->setLabelFont(uiFont(11));
        axis->setLabelColor(colors().muted);
        axis->grid()->setPen(QPen(colors().border, 0, Qt::DotLine));
        axis->grid()->setZeroLinePen(Qt::NoPen);
    }
}

void Chart::redraw() {
    clearPlottables();
    clearItems();
    marks_.clear();
    current_ = -1;
    useTheme();
    draw();
    replot(rpQueuedReplot);
}

void Chart::addMark(const QCPRange& x, const QCPRange& y, const QString& plainTip) {
    marks_.push_back({x, y, plainTip});
}

void Chart::setWhole(const QCPRange& x) {
    if (std::exchange(whole_, x) != x) {
        showWhole();
    }
}

void Chart::showWhole() {
    xAxis->setRange(whole_);
    replot(rpQueuedReplot);
}

void Chart::keepWithinWhole() {
    const QSignalBlocker blocker(xAxis);
    const bool zoomed = xAxis->range().size() < whole_.size() * 0.999;
    xAxis->setRange(zoomed ? xAxis->range().bounded(whole_.lower, whole_.upper) : whole_);
    back_->setVisible(zoomed);
}

QRectF Chart::boxOf(int mark) const {
    constexpr double least = 10;
    const auto& [x, y, tip] = marks_[mark];
    const QRectF box = QRectF(QPointF(xAxis->coordToPixel(x.lower), yAxis->coordToPixel(y.lower)),
                              QPointF(xAxis->coordToPixel(x.upper), yAxis->coordToPixel(y.upper)))
                           .normalized();
    // Only a point is widened, since narrow bars would cover their neighbours.
    return centredOn(box.center(), {x.size() > 0 ? std::max(box.width(), 1.0) : least, std::max(box.height(), least)});
}

int Chart::markAt(QPointF point) const {
    int mark = point.x() >= axisRect()->left() ? markCount() - 1 : -1;
    while (mark >= 0 && !boxOf(mark).contains(point)) {
        --mark;
    }
    return mark;
}

void Chart::pointAt(int mark) {
    if (std::exchange(current_, mark) == mark) {
        return;
    }
    setCursor(mark < 0 ? Qt::ArrowCursor : Qt::PointingHandCursor);
    if (mark < 0) {
        QToolTip::hideText();
    } else {
        QToolTip::showText(mapToGlobal((boxOf(mark) & rect()).center().toPoint()), plainTip(tipOf(mark)), this);
    }
    update();
}

bool Chart::event(QEvent* event) {
    if (event->type() == QEvent::Leave || event->type() == QEvent::FocusOut) {
        pointAt(-1);
    } else if (event->type() == QEvent::StyleChange && drawnDark_ != isDarkTheme()) {
        redraw();
    }
    return QCustomPlot::event(event);
}

void Chart::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if ((key == Qt::Key_Left || key == Qt::Key_Right) && !marks_.empty()) {
        const int mark = std::clamp(current_ + (key == Qt::Key_Left ? -1 : 1), 0, markCount() - 1);
        if (const double centre = marks_[mark].x.center(); !xAxis->range().contains(centre)) {
            xAxis->moveRange(centre - xAxis->range().center());
        }
        pointAt(mark);
    } else if ((key == Qt::Key_Return || key == Qt::Key_Enter || key == Qt::Key_Space) && current_ >= 0) {
        Q_EMIT markChosen(current_);
    } else if (key == Qt::Key_Plus || key == Qt::Key_Minus) {
        xAxis->scaleRange(key == Qt::Key_Plus ? 0.5 : 2, (current_ < 0 ? xAxis->range() : marks_[current_].x).center());
    } else if (key == Qt::Key_Home) {
        showWhole();
    } else {
        QCustomPlot::keyPressEvent(event);
    }
    replot(rpQueuedReplot);
}

void Chart::mouseMoveEvent(QMouseEvent* event) {
    QCustomPlot::mouseMoveEvent(event);
    pointAt(event->buttons() == Qt::NoButton ? markAt(event->position()) : -1);
}

void Chart::mouseReleaseEvent(QMouseEvent* event) {
    const int mark = event->button() == Qt::LeftButton && !mMouseHasMoved ? markAt(event->position()) : -1;
    QCustomPlot::mouseReleaseEvent(event);
    if (mark >= 0) {
        Q_EMIT markChosen(mark);
    }
}

void Chart::paintEvent(QPaintEvent* event) {
    QCustomPlot::paintEvent(event);
    if (current_ >= 0) {
        QPainter painter(this);
        paintBox(painter, (boxOf(current_) & axisRect()->rect()).adjusted(-1, -1, 1, 1), 3, Qt::transparent,
                 QPen(colors().accent, 1.5));
    }
}

} // namespace mw
