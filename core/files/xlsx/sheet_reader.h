// Reads the rows of a sheet's table as untyped columns.
#pragma once

#include "core/files/xlsx/sheet_table.h"

namespace mw {

struct TableRows {
    SheetRows cells;
    /// A row for each of `cells`.
    Batch batch;
    /// Column after column.
    std::vector<CellKind> kinds;
    Refusals refusals;

    std::span<const CellKind> kindsOf(std::size_t column) const {
        return std::span(kinds).subspan(column * batch.rows, batch.rows);
    }
};

class SheetReader {
public:
    SheetReader(const SheetTable& table, std::stop_token stop);

    /// One thread at a time. A chunk has about so many rows.
    std::optional<SheetChunk> next(std::size_t rows);
    double progress() const { return cells_.progress(); }
    /// Any thread.
    TableRows split(SheetChunk chunk) const;
    /// Once every chunk has been split.
    void finish() { cells_.finish(); }

private:
    void place(const Cell& cell, std::size_t row, Value* values, TableRows& rows) const;
    void fillMerged(Value* values, TableRows& rows) const;

    const SheetTable& table_;
    std::stop_token stop_;
    SheetCells cells_;
    Place place_;
    std::int64_t footerStart_ = std::numeric_limits<std::int64_t>::max();
};

} // namespace mw
