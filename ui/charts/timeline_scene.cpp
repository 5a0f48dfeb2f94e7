// Lays a key's timeline out in lanes, and chooses how much of the axis to show.
#include "ui/charts/timeline_chart.h"
#include "ui/document/strings.h"

#include <cmath>

namespace mw {
namespace {

using Axis = KeyTimeline::Axis;
using Shape = TimelineScene::Shape;

QString spelt(double position, Axis axis) {
    if (axis != Axis::Time) {
        return QString::number(position, 'g', 15);
    }
    return QDateTime::fromMSecsSinceEpoch(std::llround(position * 1000), Qt::UTC)
        .toString(Qt::ISODate)
        .replace('T', ' ')
        .chopped(1)
        .remove(" 00:00:00");
}

/// The places where something happens. Ends such as 1900-01-01 and 9999-12-31 only stand for "always".
std::vector<double> eventsOf(const std::vector<Shape>& shapes, Axis axis) {
    constexpr double year1901 = -2'177'452'800;
    constexpr double year2099 = 4'070'908'800;
    std::vector<double> events;
    for (const Shape& shape : shapes) {
        for (const double at : {shape.span.lower, shape.span.upper}) {
            const bool isFar = axis == Axis::Time && (at < year1901 || at >= year2099);
            if (std::isfinite(at) && (!isFar || shape.kind == Shape::Kind::Mark)) {
                events.push_back(at);
            }
        }
    }
    std::ranges::sort(events);
    events.erase(std::unique(events.begin(), events.end()), events.end());
    return events.empty() ? std::vector{0.0} : events;
}

/// Labels are short of room, so they start at the first value that tells the versions apart.
void dropCommonStart(std::vector<Shape>& shapes) {
    std::optional<QStringView> common;
    for (const Shape& shape : shapes) {
        if (shape.kind == Shape::Kind::Bar) {
            const QStringView other = common.value_or(QStringView(shape.label));
            common = other.first(std::ranges::mismatch(other, shape.label).in1 - other.begin());
        }
    }
    const bool allAgree = std::ranges::all_of(shapes, [&](const Shape& shape) {
        return shape.kind != Shape::Kind::Bar || shape.label == common.value_or(QStringView());
    });
    const qsizetype comma = allAgree ? -1 : common.value_or(QStringView()).lastIndexOf(u", ");
    for (Shape& shape : shapes) {
        if (shape.kind == Shape::Kind::Bar && comma >= 0) {
            shape.label.remove(0, comma + 2);
        }
    }
}

/// Leaves room for the labels of the first and the last.
QCPRange around(double first, double last, Axis axis) {
    constexpr double day = 86'400;
    const double size = last > first ? last - first : axis == Axis::Time ? 4 * day : 4;
    return {first - size * 0.2, last + size * 0.6};
}

} // namespace

TimelineScene::TimelineScene(const KeyTimeline& timeline, std::int64_t row)
    : axis(timeline.axis), chosenRow(row), lanes{toQt(timeline.stored.name), QObject::tr("Incoming")} {
    const auto addLane = [&](const KeyTimeline::Lane& lane, int number) {
        for (const auto& bar : lane.bars) {
            if (bar.from <= bar.to) {
                shapes.push_back(
                    {Shape::Kind::Bar, number, {bar.from, bar.to}, bar.flag, toQt(bar.label), toQt(bar.detail)});
            }
        }
        for (const auto& [from, to, isOverlap] : lane.flaws) {
            const QString name = isOverlap ? QObject::tr("overlap") : QObject::tr("gap");
            const bool hasEnds = axis != Axis::Order && std::isfinite(from) && std::isfinite(to);
            shapes.push_back(
                {isOverlap ? Shape::Kind::Overlap : Shape::Kind::Gap,
                 number,
                 {from, to},
                 {},
                 name,
                 hasEnds ? QObject::tr("%1 from %2 to %3").arg(name, spelt(from, axis), spelt(to, axis)) : name});
        }
    };
    addLane(timeline.stored, 0);
    if (timeline.written) {
        lanes.append(toQt(timeline.written->name));
        addLane(*timeline.written, 2);
    }
    dropCommonStart(shapes);
    double chosenAt = 0;
    for (const auto& mark : timeline.marks) {
        const QString label = QObject::tr("row %1").arg(mark.row);
        const QString fate = !mark.flag         ? QObject::tr("no match")
                             : timeline.written ? toQt(flagName(*mark.flag))
                                                : QObject::tr("matched");
        shapes.push_back({Shape::Kind::Mark,
                          1,
                          {mark.at, mark.at},
                          mark.flag,
                          label,
                          label + ": " + fate + (axis == Axis::Order ? "" : '\n' + spelt(mark.at, axis)),
                          mark.row});
        chosenAt = mark.row == row ? mark.at : chosenAt;
    }
    std::ranges::stable_sort(shapes, {},
                             [](const Shape& shape) { return std::tuple(shape.kind, shape.lane, shape.span.lower); });
    constexpr std::ptrdiff_t neighbours = 3;
    const std::vector<double> events = eventsOf(shapes, axis);
    const std::ptrdiff_t own = std::ranges::lower_bound(events, chosenAt) - events.begin();
    whole = around(events.front(), events.back(), axis);
    near = std::ssize(events) <= 6 * neighbours
               ? whole
               : QCPRange(own > neighbours ? events[own - neighbours] : events[0] - (events[1] - events[0]),
                          own + neighbours < std::ssize(events) ? events[own + neighbours]
                                                                : 2 * events.back() - events[events.size() - 3]);
    for (Shape& shape : shapes) {
        shape.span = {std::clamp(shape.span.lower, whole.lower, whole.upper),
                      std::clamp(shape.span.upper, whole.lower, whole.upper)};
    }
}

} // namespace mw
