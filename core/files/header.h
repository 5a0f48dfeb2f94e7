// Finds the table among rows of cells, whether they are a text file's or a sheet's: its header, names and closing rows.
#pragma once

#include "core/values/value.h"

#include <array>
#include <span>
#include <string>
#include <vector>

namespace mw {

/// A row that is not blank.
struct SampleRow {
    std::int64_t line = 0;
    bool followsBlank = false;
    std::vector<std::string> fields;

    std::size_t filled() const;
    /// Up to its last field that holds something.
    std::size_t width() const;
};

/// So many of a file's first rows are enough to find its header.
inline constexpr std::size_t sampleRows = 200;
inline constexpr std::size_t mostTitleLines = 30;

/// What a closing total is called, in small letters.
inline constexpr std::array<std::string_view, 18> totalLabels{
    "total",  "totals", "grand total", "overall total", "sum",   "summe", "gesamt", "gesamtsumme",   "gesamtergebnis",
    "totaal", "totale", "totalt",      "total général", "итого", "合计",  "合計",   "total general", "total geral"};

/// Null gives empty text.
std::vector<std::string> textsOf(std::span<const Value> cells);

/// How many of the first rows stand above the header.
std::size_t countTitles(std::span<const SampleRow> rows);
/// Whether the first title could as well be the header of a single column.
bool mayBeOneColumn(std::span<const SampleRow> rows, std::size_t titles);
/// Whether the first row has numbers or dates above others of their kind, and no name above any.
bool mayLackHeader(std::span<const SampleRow> rows);
/// Whether the second row is all names, and the first is too short, stands apart or leaves figures without a name.
bool mayHaveHeaderBelow(std::span<const SampleRow> rows);
/// Trimmed, all different, and none empty: a missing name is `column3` after its place, and a repeated one gets `_2`.
std::vector<std::string> columnNames(std::vector<std::string> names);

/// For each of the first file's columns, its place in another file. Throws a Failure unless both have the same.
std::vector<std::size_t> matchColumns(const std::vector<std::string>& first, const std::string& firstFile,
                                      const std::vector<std::string>& other, const std::string& otherFile);

/// Whether `row` is labelled as a total and has only figures besides, unlike the row `above` it.
bool isTotalRow(const SampleRow& row, const SampleRow& above);
/// How many of a table's last rows are a total or a trailer, or notes below one.
std::size_t countFooterRows(std::span<const SampleRow> lastRows);

} // namespace mw
