// The words and measures that all reasons and timelines share.
#pragma once

#include "core/engine/reason.h"
#include "core/values/projection.h"

#include <limits>

namespace mw {

inline constexpr double endless = std::numeric_limits<double>::infinity();

/// "Why update?"
std::string questionOf(Flag flag);
/// `The key id "7"`, or "This key" if it has no columns.
std::string theKey(const Projection& keys, std::string_view packedKey);
/// A time or a bound, without a midnight that says nothing.
std::string moment(Value value, Type type);
/// "from 2024-01-01 to 2024-03-01". A null is open.
std::string period(Value from, Value to, Type type);
/// `city "Mumbai" → "Pune"` for each cell that differs; empty if none does. The cells are of `values` from `first` on.
std::string differences(const Projection& values, std::string_view before, std::string_view after,
                        std::size_t first = 0);

/// Absent for text, which has no distances.
std::optional<KeyTimeline::Axis> axisOf(Type type);
/// `ifNull` is where an open end lies.
double positionOf(Value value, Type type, double ifNull = 0);
/// A version with these packed values, as yet without its ends. `title` starts its detail.
KeyTimeline::Bar barOf(const std::string& title, const Projection& values, std::string_view packedValues,
                       std::size_t shown);
/// Sorts the bars, and finds the gaps and overlaps between them.
void findFlaws(KeyTimeline::Lane& lane);

} // namespace mw
