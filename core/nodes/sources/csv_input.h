// The files of a csv_source, and what only reading all of them shows.
#pragma once

#include "core/base/setting.h"
#include "core/files/csv_reader.h"
#include "core/values/spelling.h"

#include <set>
#include <stop_token>

namespace mw {

struct CsvInput {
    CsvSettings settings;
    std::vector<CsvFile> files;
    /// Those of the files, each once.
    std::set<char> delimiters;
    /// The columns that are declared as numbers.
    std::vector<std::size_t> numbers;

    const std::vector<std::string>& columns() const { return files[0].dialect.columns; }
};

/// From a node's settings. Throws a Failure for one that cannot be used.
CsvSettings readCsvSettings(const Setting& node);

/// Where `rules` leave a doubt, the files are read again to survey the column, and the columns of numbers.
std::shared_ptr<const Spelling> spellingOfColumn(const std::shared_ptr<const CsvInput>& input, std::size_t column,
                                                 Spelling::Rules rules, const std::stop_token& stop);

/// NodeType::propose.
std::vector<Setting::Member> proposeCsvSettings(const std::string& path, const Setting& node,
                                                const std::stop_token& stop);

} // namespace mw
