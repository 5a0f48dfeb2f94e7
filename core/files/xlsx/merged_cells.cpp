#include "core/files/xlsx/merged_cells.h"

namespace mw {

bool MergedCells::any(const std::stop_token& stop) const {
    const std::scoped_lock lock(mutex_);
    if (!isKnown_) {
        find(stop);
        isKnown_ = true;
    }
    return !ranges_.empty();
}

void MergedCells::find(const std::stop_token& stop) const {
    for (const MergedRange& merge : SheetCells(book_, sheet_, stop).merges()) {
        ranges_[{merge.first.column, merge.first.row}].lastRow = merge.lastRow;
    }
    if (ranges_.empty()) {
        return;
    }
    SheetCells(book_, sheet_, stop).forEachRow([&](const SheetRows::Row& row, const SheetRows& /*all*/) {
        for (const Cell& cell : row.cells) {
            if (const auto range = ranges_.find({cell.column, row.number}); range != ranges_.end()) {
                range->second.cell = {texts_.text(cell.text.text()), cell.column, cell.kind};
            }
        }
        return true;
    });
}

const Cell* MergedCells::covering(CellPlace place, std::int64_t firstRow) const {
    const auto after = ranges_.upper_bound({place.column, place.row});
    if (after == ranges_.begin()) {
        return nullptr;
    }
    const auto& [first, range] = *std::prev(after);
    const bool covers = first.first == place.column && first.second >= firstRow && range.lastRow >= place.row;
    return covers && !range.cell.text.isNull() ? &range.cell : nullptr;
}

} // namespace mw
