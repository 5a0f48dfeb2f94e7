// Which counts of a report are of the whole input.
#pragma once

#include "core/engine/report.h"
#include "ui/document/job_edits.h"

namespace mw {

/// The nodes that have finished, and above which nothing failed or was cut short.
NodeIds wholeNodes(const Report& report, const Job& job);

} // namespace mw
