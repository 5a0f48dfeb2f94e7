// Spells rows as CSV, with quotes only where they are needed.
#pragma once

#include "core/values/batch.h"

namespace mw {

struct CsvStyle {
    char delimiter = ',';
    bool crlf = false;
};

/// Whole lines, which lie in `arena`.
std::string_view formatCsv(const Columns& columns, std::span<const Type> types, std::size_t rows, CsvStyle style,
                           Arena& arena);
std::string formatCsvHeader(const std::vector<std::string>& names, CsvStyle style);

} // namespace mw
