// One key's versions as bars, and its incoming rows as marks.
#include "ui/charts/timeline_chart.h"

#include "ui/theme/drawing.h"
#include "ui/theme/theme.h"

namespace mw {
namespace {

using Shape = TimelineScene::Shape;

/// An overlap is a strip along the foot of its bars, and leaves their labels to be read.
QCPRange heightOf(const Shape& shape) {
    constexpr double halfBar = 0.36;
    return shape.kind == Shape::Kind::Overlap ? QCPRange(shape.lane + 0.2, shape.lane + 0.48)
                                              : QCPRange(shape.lane - halfBar, shape.lane + halfBar);
}

/// Paints only what is in view, and one shape to a pixel, so that many versions cost little.
class Shapes : public QCPAbstractItem {
public:
    Shapes(QCustomPlot* plot, std::shared_ptr<const TimelineScene> scene)
        : QCPAbstractItem(plot), scene_(std::move(scene)) {}

    double selectTest(const QPointF& /*point*/, bool /*onlySelectable*/, QVariant* /*details*/) const override {
        return -1;
    }

private:
    QRectF boxOf(const Shape& shape) const {
        constexpr double beyondEdge = 8;
        const QCPAxis* y = mParentPlot->yAxis;
        const auto x = [this](double at) {
            const QRect view = clipRect();
            const double pixel = mParentPlot->xAxis->coordToPixel(at);
            return at <= scene_->whole.lower   ? view.left() - beyondEdge
                   : at >= scene_->whole.upper ? view.right() + beyondEdge
                                               : std::clamp(pixel, view.left() - beyondEdge, view.right() + beyondEdge);
        };
        return {QPointF(x(shape.span.lower), y->coordToPixel(heightOf(shape).lower)),
                QPointF(x(shape.span.upper), y->coordToPixel(heightOf(shape).upper))};
    }

    void paintSpan(QPainter& painter, const Shape& shape, const QRectF& box) const {
        constexpr double narrow = 6;
        FlagColors shades =
            shape.flag ? flagColors(*shape.flag) : FlagColors{colors().text, colors().accentSoft, colors().accent};
        QPen edge(shades.bar, 1);
        if (shape.kind != Shape::Kind::Bar) {
            const bool isGap = shape.kind == Shape::Kind::Gap;
            shades = {colors().error, isGap ? QColor(Qt::transparent) : colors().errorSoft, colors().error};
            edge = QPen(colors().error, 1, isGap ? Qt::DashLine : Qt::SolidLine);
        }
        if (box.width() < narrow) {
            painter.fillRect(QRectF(box.topLeft(), QSizeF(std::max(1.0, box.width() - 1), box.height())), shades.bar);
            return;
        }
        paintBox(painter, box.adjusted(1, 0, -1, 0), 4, shades.paper, edge);
        if (const QRectF room = (box & clipRect()).adjusted(5, 0, -3, 0); room.width() > 3 * narrow) {
            paintText(painter, room, shape.label, uiFont(11),
                      shape.kind == Shape::Kind::Bar ? colors().text : shades.ink);
        }
    }

    /// `room` is up to the next mark.
    void paintMark(QPainter& painter, const Shape& shape, QPointF centre, double room) const {
        const bool onlyMatches = scene_->lanes.size() == 2;
        painter.setPen(Qt::NoPen);
        painter.setBrush(!shape.flag ? colors().error : onlyMatches ? colors().good : flagColors(*shape.flag).bar);
        painter.drawEllipse(centre, 5, 5);
        if (shape.row == scene_->chosenRow) {
            painter.setPen(QPen(colors().accent, 1.5));
            painter.setBrush(Qt::NoBrush);
            painter.drawEllipse(centre, 8, 8);
        }
        constexpr double indent = 11;
        if (room > 3 * indent && room > QFontMetricsF(uiFont(11)).horizontalAdvance(shape.label) + 2 * indent) {
            paintText(painter, {centre.x() + indent, centre.y() - indent, room - indent, 2 * indent}, shape.label,
                      uiFont(11), colors().text);
        }
    }

    void draw(QCPPainter* painter) override {
        painter->setRenderHint(QPainter::Antialiasing);
        const QCPRange view = mParentPlot->xAxis->range();
        const auto& shapes = scene_->shapes;
        std::tuple<Shape::Kind, int, int, int> last{};
        const Shape* chosen = nullptr;
        for (auto shape = shapes.begin(); shape != shapes.end(); ++shape) {
            if (shape->span.upper < view.lower || shape->span.lower > view.upper) {
                continue;
            }
            chosen = shape->row == scene_->chosenRow ? &*shape : chosen;
            const QRectF box = boxOf(*shape);
            const std::tuple place(shape->kind, shape->lane, static_cast<int>(box.left()),
                                   static_cast<int>(box.right()));
            if (std::exchange(last, place) == place) {
                continue;
            }
            if (shape->kind == Shape::Kind::Mark) {
                const double next = shape + 1 == shapes.end() ? clipRect().right() + 10 : boxOf(shape[1]).left();
                paintMark(*painter, *shape, box.center(), next - box.left());
            } else {
                paintSpan(*painter, *shape, box);
            }
        }
        if (chosen != nullptr) {
            paintMark(*painter, *chosen, boxOf(*chosen).center(), 0);
        }
        if (shapes.empty() || shapes[0].lane != 0) {
            paintText(*painter, boxOf({.span = scene_->whole}) & clipRect().adjusted(6, 0, 0, 0),
                      QObject::tr("nothing yet"), uiFont(11), colors().muted);
        }
    }

    std::shared_ptr<const TimelineScene> scene_;
};

} // namespace

TimelineChart::TimelineChart() {
    setObjectName("timeline");
    setAccessibleName(tr("Timeline of the key"));
    yAxis->setRangeReversed(true);
    yAxis->grid()->setVisible(false);
    connect(this, &Chart::markChosen, this, [this](int mark) {
        if (const std::int64_t row = scene_->shapes[mark].row; row > 0) {
            Q_EMIT rowPicked(row);
        }
    });
    connect(xAxis, qOverload<const QCPRange&>(&QCPAxis::rangeChanged), this, [this](const QCPRange& range) {
        constexpr double day = 86'400;
        constexpr int roomForShowAll = 24;
        const bool isZoomed = scene_ && range.size() < scene_->whole.size() * 0.999;
        axisRect()->setMinimumMargins({0, isZoomed ? roomForShowAll : 2, 2, 0});
        if (const auto times = xAxis->ticker().dynamicCast<QCPAxisTickerDateTime>()) {
            times->setDateTimeFormat(range.size() > 3 * day ? "d MMM yyyy"
                                     : range.size() > 300   ? "d MMM HH:mm"
                                                            : "HH:mm:ss");
        }
    });
}

void TimelineChart::setScene(std::shared_ptr<const TimelineScene> scene) {
    scene_ = std::move(scene);
    redraw();
    xAxis->setRange(scene_->near);
    Q_EMIT xAxis->rangeChanged(xAxis->range());
}

void TimelineChart::draw() {
    if (!scene_) {
        return;
    }
    const auto lanes = QSharedPointer<QCPAxisTickerText>::create();
    for (int lane = 0; lane < scene_->lanes.size(); ++lane) {
        lanes->addTick(lane, scene_->lanes[lane]);
    }
    yAxis->setTicker(lanes);
    yAxis->setRange(-0.5, static_cast<double>(scene_->lanes.size()) - 0.5);
    auto ticker = QSharedPointer<QCPAxisTicker>::create();
    if (scene_->axis == KeyTimeline::Axis::Time) {
        const auto times = QSharedPointer<QCPAxisTickerDateTime>::create();
        times->setDateTimeSpec(Qt::UTC);
        ticker = times;
    } else if (scene_->axis == KeyTimeline::Axis::Order) {
        ticker = QSharedPointer<QCPAxisTickerText>::create();
    }
    ticker->setTickCount(3);
    xAxis->setTicker(ticker);
    xAxis->setLabel(scene_->axis == KeyTimeline::Axis::Order ? tr("in the order in which the rows apply") : QString());
    new Shapes(this, scene_);
    for (const Shape& shape : scene_->shapes) {
        addMark(shape.span, heightOf(shape), shape.tip);
    }
    setWhole(scene_->whole);
    Q_EMIT xAxis->rangeChanged(xAxis->range());
}

} // namespace mw
