// Saves a preview's rows as they are listed.
#pragma once

#include "core/browse/row_query.h"

#include <filesystem>

namespace mw {

enum class ExportFormat { Workbook, Csv };

/// Returns the number of rows. Throws Stopped or a Failure, and then leaves `path` as it was.
std::size_t exportRows(const PreviewRows& rows, const RowQuery& query, ExportFormat format,
                       const std::filesystem::path& path, const std::stop_token& stop);

} // namespace mw
