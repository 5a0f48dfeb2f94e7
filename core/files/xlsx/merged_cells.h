// A cell that is merged down over several rows is the value of each of them.
#pragma once

#include "core/files/xlsx/sheet_cells.h"

#include <map>
#include <mutex>
#include <stop_token>

namespace mw {

/// A sheet lists its merges after its rows, so they are sought only once an empty cell raises the question.
class MergedCells {
public:
    MergedCells(const Workbook& book, const SheetEntry& sheet) : book_(book), sheet_(sheet) {}

    /// Whether any range spans several rows. Any thread.
    bool any(const std::stop_token& stop) const;
    /// After `any`: the cell that covers this place, if it has a value and stands in `firstRow` or below.
    const Cell* covering(CellPlace place, std::int64_t firstRow) const;

private:
    struct Range {
        std::int64_t lastRow = 0;
        Cell cell;
    };

    void find(const std::stop_token& stop) const;

    const Workbook& book_;
    const SheetEntry& sheet_;
    mutable std::mutex mutex_;
    mutable bool isKnown_ = false;
    /// By column and first row.
    mutable std::map<std::pair<std::uint32_t, std::int64_t>, Range> ranges_;
    mutable Arena texts_;
};

} // namespace mw
