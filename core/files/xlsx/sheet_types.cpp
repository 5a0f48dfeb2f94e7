#include "core/files/xlsx/sheet_types.h"

#include "core/base/text.h"
#include "core/values/convert.h"
#include "core/values/read_number.h"

#include <fmt/core.h>

#include <utility>

namespace mw {
namespace {

/// Values that show nothing but their decimal mark.
constexpr const char* showsPoint = "0.5";
constexpr const char* showsComma = "0,5";

/// Reads the sheet again, until the visitor says false.
void forEachCell(const SheetTable& table, std::size_t column, const std::stop_token& stop,
                 const std::function<bool(std::string_view, CellKind)>& visit) {
    constexpr std::size_t batchRows = 4096;
    SheetReader reader(table, stop);
    while (auto chunk = reader.next(batchRows)) {
        const TableRows rows = reader.split(std::move(*chunk));
        for (std::size_t row = 0; row < rows.batch.rows; ++row) {
            const Value cell = rows.batch.columns[column][row];
            if (!cell.isNull() && !visit(cell.text(), rows.kindsOf(column)[row])) {
                return;
            }
        }
    }
}

bool isCountOfDays(std::string_view number, const Field& field) {
    constexpr std::size_t mostDigits = 5;
    return std::min(number.find('.'), number.size()) <= mostDigits && field.spelling->rules().format.empty();
}

bool hasTwoMeanings(std::string_view text) {
    return text.find_first_of(".,") != std::string_view::npos && !decimalMarkShownBy(text) && looksLikeNumber(text);
}

/// Number cells need the point. Where text cells need the comma or leave it open, the marks conflict, so that a
/// doubtful value fails the run.
void surveyAllCells(const SheetTable& table, std::size_t column, std::optional<char> givenMark,
                    const std::stop_token& stop, const Spelling::Visitor& visit) {
    bool hasDoubtfulNumber = false;
    bool hasDoubtfulText = false;
    bool textShowsPoint = givenMark == '.';
    forEachCell(table, column, stop, [&](std::string_view text, CellKind kind) {
        if (kind != CellKind::Text) {
            hasDoubtfulNumber = hasDoubtfulNumber || (kind == CellKind::Number && hasTwoMeanings(text));
            return true;
        }
        hasDoubtfulText = hasDoubtfulText || hasTwoMeanings(text);
        textShowsPoint = textShowsPoint || (!givenMark && decimalMarkShownBy(text) == '.');
        return visit(text, true);
    });
    if (hasDoubtfulNumber || givenMark == '.') {
        visit(showsPoint, true);
    }
    if (hasDoubtfulText && (givenMark == ',' || (hasDoubtfulNumber && !textShowsPoint))) {
        visit(showsComma, true);
    }
}

} // namespace

void convertCells(TableRows& rows, std::size_t column, const Field& from, Type to) {
    if (to.isTextual()) {
        return;
    }
    // A number such as 20240131 is a date only by the column's format.
    const auto isPlain = [&](CellKind kind) {
        return kind == CellKind::Time || (kind == CellKind::Number && !to.isTime());
    };
    const bool isExact = to.kind == Kind::Integer || to.precision > 0;
    const std::span<const CellKind> kinds = rows.kindsOf(column);
    Batch parts = rows.batch.pick({&column, 1});
    Arena& arena = rows.batch.newArena();
    Value* const plain = arena.filled(parts.rows, {});
    Value* const spelt = arena.filled(parts.rows, {});
    for (std::size_t row = 0; row < parts.rows; ++row) {
        Value cell = parts.columns[0][row];
        if (isExact && kinds[row] == CellKind::Number) {
            const Value shown = spellAsShown(cell, arena);
            const bool needsIt =
                shown.text().size() < cell.text().size() && readConstant(cell.text(), to, arena).fault != nullptr;
            cell = needsIt ? shown : cell;
        }
        if (kinds[row] == CellKind::Number && to.isTime() && isCountOfDays(cell.text(), from)) {
            rows.refusals.add(row, fmt::format("{} is read as {}, and its cell has the number {} and no date format",
                                               printable(from.name), to.name(), cell.text()));
        }
        (isPlain(kinds[row]) ? plain : spelt)[row] = cell;
    }
    parts.columns = {plain, spelt};
    const Column first = convertColumn(parts, 0, {from.name}, to, arena, rows.refusals);
    const Column second = convertColumn(parts, 1, from, to, arena, rows.refusals);
    for (std::size_t row = 0; row < parts.rows; ++row) {
        plain[row] = isPlain(kinds[row]) ? first[row] : second[row];
    }
    rows.batch.columns[column] = plain;
}

std::shared_ptr<const Spelling> spellingOfTextCells(std::shared_ptr<const SheetTable> table, std::size_t column,
                                                    Spelling::Rules rules, const std::stop_token& stop) {
    rules.survey = [table = std::move(table), column, stop](const Spelling::Visitor& visit) {
        forEachCell(*table, column, stop,
                    [&](std::string_view text, CellKind kind) { return kind != CellKind::Text || visit(text, true); });
    };
    return std::make_shared<Spelling>(std::move(rules));
}

std::shared_ptr<const Spelling> spellingOfAllCells(std::shared_ptr<const SheetTable> table, std::size_t column,
                                                   Spelling::Rules rules, const std::stop_token& stop) {
    const std::optional<char> givenMark = std::exchange(rules.decimalMark, std::nullopt);
    rules.survey = [table = std::move(table), column, givenMark, stop](const Spelling::Visitor& visit) {
        surveyAllCells(*table, column, givenMark, stop, visit);
    };
    return std::make_shared<Spelling>(std::move(rules));
}

} // namespace mw
