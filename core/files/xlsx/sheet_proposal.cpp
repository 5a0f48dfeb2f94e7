#include "core/files/xlsx/sheet_proposal.h"

#include "core/files/xlsx/sheet_reader.h"
#include "core/values/read_number.h"
#include "core/values/type_proposal.h"

namespace mw {
namespace {

/// Spells a number cell as a spreadsheet shows it, and so that only a point can be its decimal mark.
Value withoutDoubt(Value number, Arena& arena) {
    const Value shown = spellAsShown(number, arena);
    const std::string_view text = shown.text();
    const std::size_t point = text.find('.');
    // 1.234 could be over a thousand, while 0.234 cannot, and calls for the same type.
    const bool isInDoubt = point != std::string_view::npos && !decimalMarkShownBy(text);
    return isInDoubt ? arena.text("0" + std::string(text.substr(point))) : shown;
}

} // namespace

SheetProposal proposeForSheet(const Workbook& book, const SheetEntry& sheet, SheetChoice choice,
                              const std::stop_token& stop) {
    constexpr std::size_t lastRowsSeen = 8;
    constexpr std::size_t batchRows = 4096;
    choice.footerRows = countFooterRows(SheetTable(book, sheet, choice, stop).lastRows(lastRowsSeen, stop));
    const SheetTable table(book, sheet, choice, stop);
    TypeProposal proposal(table.columns, false);
    SheetReader reader(table, stop);
    for (bool isOpen = true; auto chunk = isOpen ? reader.next(batchRows) : std::nullopt;) {
        TableRows rows = reader.split(std::move(*chunk));
        Arena& arena = rows.batch.newArena();
        for (std::size_t column = 0; column < table.columns.size(); ++column) {
            Value* cells = arena.column(rows.batch.rows);
            for (std::size_t row = 0; row < rows.batch.rows; ++row) {
                const Value cell = rows.batch.columns[column][row];
                cells[row] = rows.kindsOf(column)[row] == CellKind::Number ? withoutDoubt(cell, arena) : cell;
            }
            rows.batch.columns[column] = cells;
        }
        isOpen = proposal.add(rows.batch);
    }
    const auto count = [](std::int64_t rows, bool matters) { return matters ? Setting::integer(rows) : Setting(); };
    return {.columns = table.columns,
            .headerRow = count(table.headerRow, table.skipsTitle && !table.lacksNames),
            .footerRows = count(static_cast<std::int64_t>(choice.footerRows), choice.footerRows > 0),
            .types = proposal.types(),
            // A point may be that of number cells, which says nothing about text.
            .decimalMark = proposal.decimalMark() == "," ? Setting(",") : Setting()};
}

} // namespace mw
