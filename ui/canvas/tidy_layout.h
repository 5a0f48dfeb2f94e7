// Places nodes so that rows flow from left to right.
#pragma once

#include "core/job/job.h"

namespace mw {

/// From the left edge of one column of cards to that of the next.
inline constexpr int columnPitch = 330;

void tidyLayout(Job& job);
/// Lays out the nodes that have no position, below those that have one.
void placeUnplaced(Job& job);
/// `wanted`, or the first place below it where a new card covers no other.
Position freePlace(const Job& job, Position wanted);

} // namespace mw
