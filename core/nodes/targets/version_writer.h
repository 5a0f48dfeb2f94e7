// Turns what a History has worked out into the rows of a TableChange.
#pragma once

#include "core/keyed/history.h"
#include "core/nodes/parts/part.h"
#include "core/nodes/targets/history_load.h"
#include "core/nodes/targets/target_output.h"

namespace mw {

void collectVersions(const HistoryLoadPlan& plan, const History& history, TargetOutput& output,
                     const std::function<std::unique_ptr<RowSink>(Spool&)>& sinkFor);

} // namespace mw
