#include "core/files/xlsx/sheet_reader.h"

#include "core/base/limits.h"
#include "core/files/xlsx/xml_pieces.h"

#include <fmt/core.h>

namespace mw {

SheetReader::SheetReader(const SheetTable& table, std::stop_token stop)
    : table_(table), stop_(std::move(stop)), cells_(table.book, table.sheet, stop_),
      place_(table.name() + " row", true) {
    if (table.choice.footerRows > 0) {
        const auto footer = table.lastRows(table.choice.footerRows, stop_);
        footerStart_ = footer.empty() ? footerStart_ : footer[0].line;
    }
}

std::optional<SheetChunk> SheetReader::next(std::size_t rows) {
    // However few cells a row has, it takes a place in every column.
    constexpr std::size_t leastRowBytes = 32;
    const std::size_t mostRows = std::min(rows, limits::megabyte / 2 / table_.columns.size());
    return cells_.next(std::min(mostRows * leastRowBytes, XmlPieces::usualBytes));
}

void SheetReader::place(const Cell& cell, std::size_t row, Value* values, TableRows& rows) const {
    const std::size_t column = cell.column - table_.firstColumn;
    const auto name = [&] { return columnLetters(cell.column) + std::to_string(rows.cells.rows[row].number); };
    if (cell.column < table_.firstColumn || column >= table_.columns.size()) {
        if (!cell.isBlank()) {
            rows.refusals.add(row, fmt::format("cell {} is outside the table, whose columns are {} to {}", name(),
                                               columnLetters(table_.firstColumn),
                                               columnLetters(table_.firstColumn + table_.columns.size() - 1)));
        }
    } else if (std::ranges::find(table_.choice.nulls, cell.text.text()) != table_.choice.nulls.end()) {
        return;
    } else if (cell.isFaulty()) {
        rows.refusals.add(row, fmt::format("cell {} {}", name(), cell.fault()));
    } else {
        values[column * rows.batch.rows + row] = cell.text;
        rows.kinds[column * rows.batch.rows + row] = cell.kind;
    }
}

void SheetReader::fillMerged(Value* values, TableRows& rows) const {
    const std::size_t width = table_.columns.size();
    const auto hasGap = [&](const SheetRows::Row& row) { return row.cells.size() < width; };
    if (std::ranges::none_of(rows.cells.rows, hasGap) || !table_.merged.any(stop_)) {
        return;
    }
    Arena& arena = rows.batch.newArena();
    for (std::uint32_t column = 0; column < width; ++column) {
        for (std::size_t row = 0; row < rows.batch.rows; ++row) {
            const CellPlace at{table_.firstColumn + column, rows.cells.rows[row].number};
            const bool isEmpty = values[column * rows.batch.rows + row].isNull();
            if (const Cell* cell = isEmpty ? table_.merged.covering(at, table_.headerRow + 1) : nullptr) {
                place({arena.text(cell->text.text()), cell->column, cell->kind}, row, values, rows);
            }
        }
    }
}

TableRows SheetReader::split(SheetChunk chunk) const {
    TableRows rows{cells_.read(std::move(chunk))};
    std::erase_if(rows.cells.rows, [&](const SheetRows::Row& row) {
        return row.number <= table_.headerRow || row.number >= footerStart_;
    });
    Batch& batch = rows.batch = rows.cells.memory;
    batch.rows = rows.cells.rows.size();
    Arena& arena = batch.newArena();
    rows.kinds.resize(table_.columns.size() * batch.rows);
    Value* const values = arena.filled(rows.kinds.size(), {});
    Value* const origins = arena.column(batch.rows);
    for (std::size_t row = 0; row < batch.rows; ++row) {
        for (const Cell& cell : rows.cells.rows[row].cells) {
            place(cell, row, values, rows);
        }
        origins[row] = place_.origin(rows.cells.rows[row].number);
    }
    fillMerged(values, rows);
    for (std::size_t column = 0; column < table_.columns.size(); ++column) {
        batch.columns.push_back(values + column * batch.rows);
    }
    batch.origins = origins;
    return rows;
}

} // namespace mw
