// Where the bars of a histogram meet: at round numbers, or at whole hours, days, months or years.
#pragma once

#include "core/values/arena.h"

#include <vector>

namespace mw {

/// Up to about thirty values, in order, above `least` and up to `greatest`. Both are finite.
std::vector<Value> roundEdges(Value least, Value greatest, Type type, bool hasFractions, Arena& arena);

} // namespace mw
