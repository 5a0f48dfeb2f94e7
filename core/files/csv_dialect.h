// Works out from its first lines how a CSV file is laid out.
#pragma once

#include "core/files/csv_scan.h"
#include "core/files/fixed_width.h"
#include "core/files/text_input.h"

#include <optional>

namespace mw {

/// What the job says of its files.
struct CsvSettings {
    std::optional<char> delimiter;
    std::optional<std::int64_t> headerRow;
    std::size_t footerRows = 0;
    /// Empty for a delimited file.
    std::vector<FixedField> fields;
    /// Spellings of null besides the empty field.
    std::vector<std::string> nulls;
};

struct CsvDialect {
    CsvSyntax syntax;
    /// The line that the header starts on, or 0 for none.
    std::int64_t headerRow = 1;
    /// All different, and none empty.
    std::vector<std::string> columns;
    /// Empty fields after the last column, as when every line ends with a delimiter.
    std::size_t padding = 0;
    /// Lines above the header were taken for a title.
    bool skipsTitle = false;
};

/// What is given is taken as it is. Throws a Failure where the file leaves a doubt. A file that has the columns of
/// `sibling` when it is split in the same way leaves none.
CsvDialect findDialect(const InputFile& file, const CsvSettings& settings, const CsvDialect* sibling = nullptr);

/// For a line whose bytes are not text in the file's encoding.
[[noreturn]] void failOnEncoding(const InputFile& file, std::int64_t line);

} // namespace mw
