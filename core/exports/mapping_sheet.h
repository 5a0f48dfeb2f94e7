// The source-to-target mapping of a job, as a workbook.
#pragma once

#include "core/engine/request.h"

namespace mw {

/// A row for each column that is written and each source column that it is made of. Checks the job, so it may block.
/// Throws a Failure, also if a fault hides the columns of a target.
void exportMappingSheet(const Request& request, const std::filesystem::path& file);

} // namespace mw
