// What a sheet's numbers stand for, and the names of its cells.
#pragma once

#include "core/values/arena.h"

namespace mw {

inline constexpr std::int64_t rowsInSheet = 1'048'576;
inline constexpr std::size_t columnsInSheet = 16'384;
inline constexpr std::size_t charactersInCell = 32'767;
/// A spreadsheet keeps and shows so many digits of a number.
inline constexpr int digitsInCell = 15;

/// What a cell's number format makes of its number.
enum class Shown : std::uint8_t { Number, Date, DateAndTime, TimeOfDay, Duration };

Shown shownByFormat(std::string_view code);
Shown shownByBuiltInFormat(unsigned id);

enum class Calendar : std::uint8_t {
    Excel1900, ///< Day 1 is 1900-01-01, and day 60 a 29 February that never was.
    Plain1900, ///< LibreOffice's: the same from March 1900 on, without that day.
    Mac1904,
};

/// Where the 1900 calendars count from, as seen from March 1900 on.
inline constexpr std::int64_t dayZero = -25'569 * microsPerDay;
inline constexpr std::int64_t firstDayOfMarch1900 = 61;

std::optional<double> storedNumber(std::string_view stored);
/// The shortest spelling of a stored number. Null if it is none.
Value spellNumber(std::string_view stored, Arena& arena);
/// At the digits that a spreadsheet shows, so without what binary arithmetic has left beyond them.
Value spellAsShown(Value number, Arena& arena);
/// The output spelling of a count of days, to the millisecond. Null if it lies outside the years 1 to 9999.
Value spellDays(double days, Shown shown, Calendar calendar, Arena& arena);
/// The same for a time that is stored in ISO 8601, as in a strict workbook.
Value spellIsoTime(std::string_view stored, Shown shown, Arena& arena);

struct CellPlace {
    /// From 0.
    std::uint32_t column = 0;
    /// From 1.
    std::int64_t row = 0;
};

/// From "B7".
std::optional<CellPlace> readCellName(std::string_view name);
/// 1 is "B".
std::string columnLetters(std::size_t column);

} // namespace mw
