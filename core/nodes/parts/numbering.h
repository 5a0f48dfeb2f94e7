// Gives out new surrogate keys across the parts, in the order that a whole node would.
#pragma once

#include "core/nodes/parts/part_run.h"

namespace mw {

/// A tape for each part, as `runPart` takes it. `surveys` are by part too, or there are none.
std::vector<Tape> numberNewKeys(const PartsPlan& plan, std::size_t parts, std::vector<PartResult> surveys);

} // namespace mw
