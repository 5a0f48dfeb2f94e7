// Will this load fail? Reads the data, writes nothing, and goes on past each fault.
#pragma once

#include "core/engine/run.h"

namespace mw {

/// The faults of the job, or if it has none, those of its rows.
Report checkRows(const Request& request, const PreviewOptions& options = {});

} // namespace mw
