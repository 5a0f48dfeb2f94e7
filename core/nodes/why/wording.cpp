#include "core/nodes/why/wording.h"

#include "core/base/text.h"
#include "core/keyed/keys.h"
#include "core/store/packed.h"
#include "core/values/print.h"

#include <QByteArray>

#include <algorithm>

namespace mw {

std::string questionOf(Flag flag) {
    return "Why " + std::string(flagName(flag)) + '?';
}

std::string theKey(const Projection& keys, std::string_view packedKey) {
    return keys.empty() ? "This key" : "The key " + describeKey(keys, packedKey);
}

std::string moment(Value value, Type type) {
    const bool isMidnight = type.kind == Kind::Timestamp && value.integer() % microsPerDay == 0;
    return type.isTextual() ? quote(print(value, type)) : print(value, isMidnight ? Type{Kind::Date} : type);
}

std::string period(Value from, Value to, Type type) {
    if (from.isNull()) {
        return to.isNull() ? "without bounds" : "up to " + moment(to, type);
    }
    return "from " + moment(from, type) + (to.isNull() ? " on" : " to " + moment(to, type));
}

std::string differences(const Projection& values, std::string_view before, std::string_view after, std::size_t first) {
    const auto old = packed::cells(before);
    const auto now = packed::cells(after);
    std::vector<std::string> parts;
    for (std::size_t at = 0; at < std::min(old.size(), now.size()); ++at) {
        const Type type = values.types()[first + at];
        const auto shown = [type](Value value) { return value.isNull() ? "null" : quote(print(value, type)); };
        if (!Ordering(type).equal(old[at], now[at])) {
            parts.push_back(printable(values.names()[first + at]) + ' ' + shown(old[at]) + " → " + shown(now[at]));
        }
    }
    return joined(parts);
}

std::optional<KeyTimeline::Axis> axisOf(Type type) {
    if (type.isTextual()) {
        return std::nullopt;
    }
    return type.isTime() ? KeyTimeline::Axis::Time : KeyTimeline::Axis::Number;
}

double positionOf(Value value, Type type, double ifNull) {
    if (value.isNull()) {
        return ifNull;
    }
    if (type.isTime()) {
        return static_cast<double>(value.integer()) / microsPerSecond;
    }
    if (type.kind == Kind::Decimal) {
        return QByteArray::fromStdString(print(value, type)).toDouble();
    }
    return type.kind == Kind::Float ? value.real() : static_cast<double>(value.integer());
}

KeyTimeline::Bar barOf(const std::string& title, const Projection& values, std::string_view packedValues,
                       std::size_t shown) {
    constexpr std::size_t mostInLabel = 6;
    const auto cells = packed::cells(packedValues);
    std::vector<std::string> words;
    for (std::size_t at = 0; at < std::min({shown, cells.size(), mostInLabel}); ++at) {
        if (!cells[at].isNull()) {
            words.push_back(printable(print(cells[at], values.types()[at])));
        }
    }
    const std::size_t count = std::min(cells.size(), values.size());
    return {.label = joined(words),
            .detail = title + '\n' + describeValues(std::span(values.names()).first(count), values.types(), cells)};
}

void findFlaws(KeyTimeline::Lane& lane) {
    std::ranges::stable_sort(lane.bars, {}, &KeyTimeline::Bar::from);
    double reach = lane.bars.empty() ? 0 : lane.bars[0].to;
    for (std::size_t at = 1; at < lane.bars.size(); ++at) {
        const KeyTimeline::Bar& bar = lane.bars[at];
        if (bar.from > reach) {
            lane.flaws.push_back({reach, bar.from, false});
        } else if (bar.from < std::min(reach, bar.to)) {
            lane.flaws.push_back({bar.from, std::min(reach, bar.to), true});
        }
        reach = std::max(reach, bar.to);
    }
}

} // namespace mw
