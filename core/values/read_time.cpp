#include "core/values/read_time.h"

#include "core/base/text.h"
#include "core/values/time_parts.h"

#include <algorithm>
#include <chrono>

namespace mw {
namespace {

constexpr int months = 12;
constexpr std::size_t dateLength = 10;
constexpr std::size_t timestampLength = 19;

/// 2006-01-31 or 31/01/2006, perhaps with 12:00:00, which is nearly every time.
inline bool splitPlain(std::string_view text, TimeParts& parts) {
    if (text.size() != dateLength && text.size() != timestampLength) {
        return false;
    }
    bool fits = true;
    const auto pair = [&](std::size_t at) {
        fits &= isDigit(text[at]) && isDigit(text[at + 1]);
        return (text[at] - '0') * 10 + (text[at + 1] - '0');
    };
    parts.orderIsOpen = text[4] != '-';
    const char separator = text[parts.orderIsOpen ? 2 : 4];
    fits = separator == text[parts.orderIsOpen ? 5 : 7] && (separator == '-' || separator == '/' || separator == '.');
    parts.year = parts.orderIsOpen ? pair(6) * 100 + pair(8) : pair(0) * 100 + pair(2);
    parts.month = pair(parts.orderIsOpen ? 3 : 5);
    parts.day = pair(parts.orderIsOpen ? 0 : 8);
    parts.hasTime = text.size() == timestampLength;
    if (parts.hasTime) {
        parts.hour = pair(11);
        parts.minute = pair(14);
        parts.second = pair(17);
        fits &= (text[10] == ' ' || text[10] == 'T') && text[13] == ':' && text[16] == ':';
    }
    return fits;
}

inline std::optional<TimeParts> split(std::string_view text, const std::string& format) {
    if (TimeParts plain; format.empty() && splitPlain(text, plain)) {
        return plain;
    }
    return format.empty() ? splitTime(text) : splitTime(text, format);
}

std::optional<DateOrder> orderShownBy(const TimeParts& parts) {
    if (!parts.orderIsOpen || (parts.day > months) == (parts.month > months)) {
        return std::nullopt;
    }
    return parts.day > months ? DateOrder::DayFirst : DateOrder::MonthFirst;
}

constexpr std::int64_t startOf(std::chrono::year_month_day date) {
    return std::chrono::sys_days(date).time_since_epoch().count() * microsPerDay;
}

Reading assemble(const TimeParts& parts, Kind kind, const Spelling& spelling) {
    using namespace std::chrono;
    const year_month_day date{year(parts.year), month(parts.month), day(parts.day)};
    if (!date.ok() || parts.year < 1) {
        return Reading::refused("is not a day of the calendar");
    }
    if (parts.hour > 23 || parts.minute > 59 || parts.second > 59) {
        return Reading::refused("is not a time of day");
    }
    if (parts.finerThanMicros) {
        return Reading::refused("is finer than a microsecond");
    }
    const std::int64_t clock = ((parts.hour * 60 + parts.minute) * 60 + parts.second) * microsPerSecond + parts.micros;
    if (kind != Kind::TimestampTz) {
        if (parts.offsetSeconds) {
            return Reading::refused("has a time zone, which only a timestamptz keeps");
        }
        return kind == Kind::Date && clock != 0 ? Reading::refused("has a time of day, which only a timestamp keeps")
                                                : Value::number(startOf(date) + clock);
    }
    if (!parts.offsetSeconds && !spelling.rules().assumesUtc) {
        return Reading::refused("has no time zone, which a timestamptz needs");
    }
    const std::int64_t instant = startOf(date) + clock - parts.offsetSeconds.value_or(0) * microsPerSecond;
    const bool inRange = instant >= earliestTime && instant < startOf(year(10'000) / 1 / 1);
    return inRange ? Value::number(instant) : Reading::refused("lies outside the years 1 to 9999");
}

} // namespace

Value timeAs(std::int64_t micros, Type type) {
    using namespace std::chrono;
    const microseconds instant(micros);
    return Value::number((type.kind == Kind::Date ? floor<days>(instant) : instant).count());
}

Reading readTime(std::string_view text, Type type, const Spelling& spelling) {
    auto parts = split(text, spelling.rules().format);
    if (!parts && (trimmed(text) == "infinity" || trimmed(text) == "-infinity")) {
        return Value::number(trimmed(text)[0] == '-' ? -infiniteTime : infiniteTime);
    }
    if (!parts) {
        return Reading::refused(spelling.rules().format.empty() ? "is not a date" : "does not fit the column's format");
    }
    if (parts->hasShortYear) {
        return Reading::ambiguous("has a year of two figures. Give the column a format in the source's types, "
                                  "such as dd/MM/yy or d-MMM-yy");
    }
    auto order = orderShownBy(*parts);
    const auto mayBeMonth = [](int figure) { return figure >= 1 && figure <= months; };
    if (parts->orderIsOpen && parts->day != parts->month && mayBeMonth(parts->day) && mayBeMonth(parts->month)) {
        order = spelling.dateOrder().answer;
        if (!order) {
            return Reading::ambiguous("could have the day or the month first, and the rest of the column does not "
                                      "settle it. Give the column a format in the source's types, such as "
                                      "dd/MM/yyyy or MM/dd/yyyy");
        }
    }
    if (order == DateOrder::MonthFirst) {
        std::swap(parts->day, parts->month);
    }
    return assemble(*parts, type.kind, spelling);
}

std::optional<DateStyle> dateStyleOf(std::string_view text) {
    const auto parts = split(text, {});
    constexpr int longestMonth = 31;
    const bool isDate = parts && std::min(parts->day, parts->month) >= 1 &&
                        std::max(parts->day, parts->month) <= longestMonth && !parts->hasShortYear;
    if (!isDate || !parts->orderIsOpen) {
        return std::nullopt;
    }
    return DateStyle{*std::find_if_not(std::ranges::find_if(text, isDigit), text.end(), isDigit), orderShownBy(*parts)};
}

bool isSpeltAsDate(std::string_view text, const Spelling& spelling) {
    const auto parts = split(text, spelling.rules().format);
    return parts && !parts->hasTime;
}

std::optional<std::string> formatFault(std::string_view format) {
    std::string letters;
    bool inLiteral = false;
    for (const char letter : format) {
        inLiteral = inLiteral != (letter == '\'');
        if (!inLiteral && std::isalpha(static_cast<unsigned char>(letter)) != 0) {
            letters += letter;
        }
    }
    const std::string help = " A format looks like dd/MM/yyyy HH:mm:ss, with other letters in single quotes.";
    if (const std::size_t at = letters.find_first_not_of("yMdHhmsSzaAPpXT"); at != std::string::npos) {
        return "The format " + quote(format) + " has the unknown letter " + letters[at] + "." + help;
    }
    if (letters.find("yy") == std::string::npos || letters.find('M') == std::string::npos) {
        return "The format " + quote(format) + " needs a year (yyyy) and a month (MM; mm is minutes)." + help;
    }
    return std::nullopt;
}

} // namespace mw
