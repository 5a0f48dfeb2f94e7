// One key's versions as bars, and its incoming rows as marks.
#pragma once

#include "core/engine/reason.h"
#include "ui/charts/chart.h"

namespace mw {

/// A timeline laid out for the chart. With many versions that takes a while, so any thread may do it.
struct TimelineScene {
    struct Shape {
        enum class Kind { Bar, Gap, Overlap, Mark };

        Kind kind = Kind::Bar;
        /// From 0 at the top.
        int lane = 0;
        QCPRange span;
        std::optional<Flag> flag;
        QString label;
        QString tip;
        /// Of a mark.
        std::int64_t row = 0;
    };

    TimelineScene(const KeyTimeline& timeline, std::int64_t row);

    KeyTimeline::Axis axis;
    std::int64_t chosenRow;
    QStringList lanes;
    /// By kind, then lane, then start.
    std::vector<Shape> shapes;
    QCPRange whole;
    /// Near enough to the chosen row for its versions to be told apart.
    QCPRange near;
};

class TimelineChart : public Chart {
    Q_OBJECT
public:
    TimelineChart();

    void setScene(std::shared_ptr<const TimelineScene> scene);

Q_SIGNALS:
    void rowPicked(std::int64_t number);

private:
    void draw() override;

    /// The chart's marks are its shapes.
    std::shared_ptr<const TimelineScene> scene_;
};

} // namespace mw
