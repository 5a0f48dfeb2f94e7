// Reads dates and times in any unambiguous spelling, or by a format.
#pragma once

#include "core/values/reading.h"
#include "core/values/spelling.h"

namespace mw {

/// The start of the year 1.
inline constexpr std::int64_t earliestTime = -719'162 * microsPerDay;

/// An instant as a value of a type of time: for a date, its day.
Value timeAs(std::int64_t micros, Type type);
Reading readTime(std::string_view text, Type type, const Spelling& spelling);
struct DateStyle {
    char separator;
    /// Known where the day cannot be a month.
    std::optional<DateOrder> order;
};

/// If the text is a date with day and month in figures before the year.
std::optional<DateStyle> dateStyleOf(std::string_view text);
/// Whether the text names a whole day, with no time in it.
bool isSpeltAsDate(std::string_view text, const Spelling& spelling);
/// What is wrong with a format, if anything.
std::optional<std::string> formatFault(std::string_view format);

} // namespace mw
