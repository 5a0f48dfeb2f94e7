#include "core/files/xlsx/sheet_table.h"

#include "core/base/fault.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/files/xlsx/xml_pieces.h"

#include <fmt/core.h>

#include <array>
#include <deque>

namespace mw {
namespace {

using Row = SheetRows::Row;

/// Without what stands left of `first`.
SampleRow fieldsOf(const Row& row, std::uint32_t first) {
    SampleRow sample{.line = row.number};
    for (const Cell& cell : row.cells) {
        if (cell.column >= first) {
            sample.fields.resize(std::max<std::size_t>(sample.fields.size(), cell.column - first + 1));
            sample.fields[cell.column - first] = cell.text.text();
        }
    }
    return sample;
}

/// The first and the last column in which the rows have more than spaces.
std::pair<std::uint32_t, std::uint32_t> extentOf(std::span<const Row> rows) {
    std::pair<std::uint32_t, std::uint32_t> extent{columnsInSheet, 0};
    for (const Row& row : rows) {
        for (const Cell& cell : row.cells) {
            if (!cell.isBlank()) {
                extent = {std::min(extent.first, cell.column), std::max(extent.second, cell.column)};
            }
        }
    }
    return extent;
}

bool namesFewColumns(std::span<const Row> rows) {
    const auto [first, last] = extentOf(rows);
    // One name missing of two is no sign of anything.
    return last - first > 1 && 2 * rows[0].cells.size() <= last - first + 1;
}

/// Text in every column, above numbers or dates, is a header whatever notes and headings stand over it.
std::size_t countNotes(std::span<const Row> rows) {
    const auto isText = [](const Row& row) {
        return std::ranges::count(row.cells, CellKind::Text, &Cell::kind) == std::ssize(row.cells);
    };
    for (std::size_t at = 0; at + 1 < rows.size() && isText(rows[at]); ++at) {
        const auto [first, last] = extentOf(rows.subspan(at));
        if (rows[at].cells.size() > last - first && !isText(rows[at + 1])) {
            return at;
        }
    }
    return 0;
}

/// A table may stand anywhere, and a title anywhere above it, so each row is seen from where the table starts.
std::size_t countTitleRows(std::span<const Row> rows) {
    const std::uint32_t tableStart = extentOf(rows.subspan(rows.size() / 2)).first;
    std::vector<SampleRow> samples;
    for (const Row& row : rows) {
        const auto [first, last] = extentOf({&row, 1});
        const bool followsBlank = !samples.empty() && row.number > samples.back().line + 1;
        samples.push_back(fieldsOf(row, first == last ? first : std::min(first, tableStart)));
        samples.back().followsBlank = followsBlank;
    }
    const std::size_t titles = countTitles(samples);
    const auto table = rows.subspan(titles);
    return titles + (namesFewColumns(table) ? countNotes(table) : 0);
}

} // namespace

SheetTable::SheetTable(Workbook workbook, SheetEntry entry, SheetChoice chosen, const std::stop_token& stop)
    : book(std::move(workbook)), sheet(std::move(entry)), choice(std::move(chosen)) {
    std::vector<Row> rows;
    std::vector<Batch> memory;
    std::size_t bytes = 0;
    bool hasRowsAbove = false;
    SheetCells(book, sheet, stop).forEachRow([&](const Row& row, const SheetRows& all) {
        if (row.number < choice.headerRow.value_or(0)) {
            return hasRowsAbove = true;
        }
        rows.push_back(row);
        memory.push_back(all.memory);
        bytes += row.textBytes() + extentOf({&row, 1}).second * sizeof(std::string);
        return rows.size() < sampleRows && bytes < limits::workbookElementBytes;
    });
    if (choice.headerRow > 0 && (rows.empty() || rows[0].number != choice.headerRow)) {
        throw Failure(fmt::format("{} has no header in row {}. Set header_row to the row that names the columns.",
                                  name(), *choice.headerRow),
                      "header_row");
    }
    if (rows.empty()) {
        throw Failure(fmt::format("{} is empty. It needs a row that names the columns. {}", name(),
                                  suggestion("", book.sheetNames())),
                      "sheet");
    }
    const std::size_t titles = choice.headerRow ? 0 : countTitleRows(rows);
    skipsTitle = titles > 0;
    headerRow = choice.headerRow.value_or(rows[titles].number);
    const auto [first, last] = extentOf(std::span(rows).subspan(titles));
    if (last - first >= limits::columns) {
        throw Failure(fmt::format("{} has over {}, up to {}. Remove some.", name(), counted(limits::columns, "column"),
                                  columnLetters(last)),
                      "sheet");
    }
    firstColumn = first;
    columns.resize(last - first + 1);
    if (headerRow > 0) {
        nameColumns(rows[titles], hasRowsAbove || skipsTitle, stop);
    }
    columns = columnNames(std::move(columns));
}

void SheetTable::nameColumns(const Row& header, bool hasRowsAbove, const std::stop_token& stop) {
    SampleRow names = fieldsOf(header, firstColumn);
    names.fields.resize(columns.size());
    for (std::uint32_t column = 0; column < columns.size(); ++column) {
        if (names.fields[column].empty() && hasRowsAbove && merged.any(stop)) {
            const Cell* above = merged.covering({firstColumn + column, headerRow}, 1);
            names.fields[column] = above != nullptr ? above->text.text() : "";
        }
    }
    lacksNames = !choice.headerRow && 2 * names.filled() < columns.size();
    columns = std::move(names.fields);
}

std::string SheetTable::name() const {
    return fmt::format("{} sheet {}", printable(book.file.name), quote(sheet.name));
}

std::vector<std::string> SheetTable::wholeRow(const Row& row) const {
    return fieldsOf(row, std::min(firstColumn, extentOf({&row, 1}).first)).fields;
}

std::vector<SampleRow> SheetTable::lastRows(std::size_t count, const std::stop_token& stop) const {
    std::deque<std::pair<Row, Batch>> last;
    const auto keep = [&](const Row& row, const SheetRows& all) {
        if (row.number > headerRow) {
            last.emplace_back(row, all.memory);
        }
        if (last.size() > count) {
            last.pop_front();
        }
        return true;
    };
    // They are nearly always in the last two chunks, so the others are only unpacked.
    SheetCells cells(book, sheet, stop);
    std::array<SheetChunk, 2> chunks;
    while (auto chunk = cells.next(XmlPieces::usualBytes)) {
        chunks = {std::move(chunks[1]), std::move(*chunk)};
    }
    for (SheetChunk& chunk : chunks) {
        const SheetRows all = cells.read(std::move(chunk));
        std::ranges::for_each(all.rows, [&](const Row& row) { keep(row, all); });
    }
    if (last.size() < count) {
        last.clear();
        SheetCells(book, sheet, stop).forEachRow(keep);
    }
    std::vector<SampleRow> samples;
    samples.reserve(last.size());
    for (const auto& [row, memory] : last) {
        samples.push_back(fieldsOf(row, firstColumn));
    }
    return samples;
}

} // namespace mw
