// Finds the table in a sheet: its header, its columns and where it ends.
#pragma once

#include "core/files/header.h"
#include "core/files/xlsx/merged_cells.h"

namespace mw {

struct SheetChoice {
    std::optional<std::int64_t> headerRow;
    std::size_t footerRows = 0;
    /// Spellings of null besides the empty cell.
    std::vector<std::string> nulls;
};

class SheetTable {
public:
    /// Reads the first rows. Throws a Failure if there is no table.
    SheetTable(Workbook workbook, SheetEntry entry, SheetChoice chosen, const std::stop_token& stop);

    /// "sales.xlsx sheet 2024".
    std::string name() const;
    /// The last rows below the header that are not blank. Reads the whole sheet.
    std::vector<SampleRow> lastRows(std::size_t count, const std::stop_token& stop) const;
    /// From the table's first column on, or from further left if the row has something there.
    std::vector<std::string> wholeRow(const SheetRows::Row& row) const;

    const Workbook book;
    const SheetEntry sheet;
    const SheetChoice choice;
    const MergedCells merged{book, sheet};
    /// Or 0 for none.
    std::int64_t headerRow = 0;
    /// Rows above the header were taken for a title.
    bool skipsTitle = false;
    /// Most columns have no name in the row that was taken for the header.
    bool lacksNames = false;
    std::uint32_t firstColumn = 0;
    std::vector<std::string> columns;

private:
    void nameColumns(const SheetRows::Row& header, bool hasRowsAbove, const std::stop_token& stop);
};

} // namespace mw
