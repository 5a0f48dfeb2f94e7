#include "core/files/xlsx/sheet_values.h"

#include "core/base/text.h"
#include "core/values/convert.h"
#include "core/values/print.h"
#include "core/values/read_number.h"
#include "core/values/read_time.h"

#include <fast_float/fast_float.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace mw {
namespace {

constexpr std::size_t none = std::string_view::npos;
constexpr std::int64_t millisPerDay = microsPerDay / 1000;
constexpr int alphabet = 26;

/// The letters of a format's first section that are not literal. Elapsed time, as in [h], gives "[".
std::string codeLetters(std::string_view format) {
    const std::string code = folded(format);
    std::string letters;
    for (std::size_t at = 0; at < code.size() && code[at] != ';'; ++at) {
        const std::string_view rest = std::string_view(code).substr(at);
        if (rest[0] == '"' || rest[0] == '[') {
            const std::size_t end = std::min(rest.find(rest[0] == '"' ? '"' : ']', 1), rest.size());
            letters += rest[0] == '[' && end > 1 && rest.find_first_not_of("hms", 1) == end ? "[" : "";
            at += end;
        } else if (rest[0] == '\\' || rest[0] == '_' || rest[0] == '*') {
            ++at;
        } else if (rest.starts_with("general")) {
            return "#";
        } else {
            letters += rest[0];
        }
    }
    return letters;
}

/// Nearly every stored number is spelt so already. A whole one is taken at its word, however long.
bool isShortest(std::string_view stored) {
    const std::string_view body = stored.substr(stored.starts_with('-') ? 1 : 0);
    const auto* point = std::ranges::find_if_not(body, [](char letter) { return isDigit(letter); });
    if (point == body.begin() || (body[0] == '0' && point > body.begin() + 1)) {
        return false;
    }
    if (point == body.end()) {
        return stored != "-0";
    }
    return *point == '.' && body.size() <= digitsInCell + 1 && body.back() != '0' && body.back() != '.' &&
           std::all_of(point + 1, body.end(), [](char letter) { return isDigit(letter); });
}

/// Without an exponent, unless no decimal could hold it.
Value spellReal(double real, Arena& arena) {
    std::array<char, longestNumber> buffer{};
    const std::string_view text(buffer.data(), printNumber(buffer.data(), Value::real(real), {Kind::Float}));
    const bool expands = text.find('e') != none && std::abs(real) > 1e-21 && std::abs(real) < 1e38;
    return expands ? readConstant(text, {Kind::Decimal}, arena).value : arena.text(text);
}

std::string spellClock(std::int64_t millis) {
    const std::int64_t seconds = std::abs(millis) / 1000;
    std::string text =
        fmt::format("{}{:02}:{:02}:{:02}", millis < 0 ? "-" : "", seconds / 3600, seconds / 60 % 60, seconds % 60);
    if (millis % 1000 != 0) {
        text += fmt::format(".{:03}", std::abs(millis) % 1000);
        text.erase(text.find_last_not_of('0') + 1);
    }
    return text;
}

/// A time of day that the format hides is kept.
Value spellInstant(std::int64_t micros, Shown shown, Arena& arena) {
    const Type type{shown == Shown::Date && micros % microsPerDay == 0 ? Kind::Date : Kind::Timestamp};
    std::array<char, longestNumber> buffer{};
    return arena.text({buffer.data(), printNumber(buffer.data(), Value::number(micros), type)});
}

} // namespace

Shown shownByFormat(std::string_view code) {
    const std::string letters = codeLetters(code);
    const auto has = [&](const char* any) { return letters.find_first_of(any) != none; };
    if (has("[")) {
        return Shown::Duration;
    }
    // Figures belong to a time only as the fraction of its seconds.
    if (has("#?@") || (has("0") && letters.find("s.0") == none && letters.find("s,0") == none)) {
        return Shown::Number;
    }
    if (has("hs")) {
        return has("yd") ? Shown::DateAndTime : Shown::TimeOfDay;
    }
    return has("ydm") ? Shown::Date : Shown::Number;
}

Shown shownByBuiltInFormat(unsigned id) {
    const auto within = [&](unsigned first, unsigned last) { return first <= id && id <= last; };
    // From 27 to 36 and from 50 on they are East Asian, and from 71 on Thai.
    if (id == 46 || id == 79) {
        return Shown::Duration;
    }
    if (id == 22 || id == 77) {
        return Shown::DateAndTime;
    }
    if (within(18, 21) || within(32, 33) || within(45, 47) || within(75, 80)) {
        return Shown::TimeOfDay;
    }
    return within(14, 17) || within(27, 36) || within(50, 58) || within(71, 81) ? Shown::Date : Shown::Number;
}

std::optional<double> storedNumber(std::string_view stored) {
    stored.remove_prefix(stored.starts_with('+') ? 1 : 0);
    double real = 0;
    const auto [end, error] = fast_float::from_chars(stored.begin(), stored.end(), real);
    return error == std::errc() && end == stored.end() && std::isfinite(real) ? std::optional(real) : std::nullopt;
}

Value spellNumber(std::string_view stored, Arena& arena) {
    if (isShortest(stored)) {
        return arena.text(stored);
    }
    const auto real = storedNumber(stored);
    return real ? spellReal(*real, arena) : Value();
}

Value spellAsShown(Value number, Arena& arena) {
    const std::string_view text = number.text();
    if (text.size() <= digitsInCell + 1 || text.find('.') > digitsInCell) {
        return number;
    }
    return spellNumber(fmt::format("{:.{}g}", storedNumber(text).value_or(0), digitsInCell), arena);
}

Value spellDays(double days, Shown shown, Calendar calendar, Arena& arena) {
    constexpr double daysToYear10000 = 2'958'466;
    constexpr std::int64_t daysTo1904 = 1462;
    if (std::abs(days) >= daysToYear10000) {
        return {};
    }
    const std::int64_t millis = std::llround(days * millisPerDay);
    const std::int64_t day = millis / millisPerDay;
    // A clock's format on a few days is a sum of times, and on many a moment whose date is hidden.
    if (shown == Shown::Duration || (shown == Shown::TimeOfDay && std::abs(day) < daysTo1904)) {
        return arena.text(spellClock(millis));
    }
    std::int64_t shift = calendar == Calendar::Mac1904 ? daysTo1904 : 0;
    if (calendar == Calendar::Excel1900 && millis >= 0 && day < firstDayOfMarch1900) {
        if (day == 0 || day == firstDayOfMarch1900 - 1) {
            // As Excel shows them. Neither is a day of the calendar, so a column of dates rejects them.
            const bool hasClock = shown != Shown::Date || millis % millisPerDay != 0;
            return arena.text((day == 0 ? "1900-01-00" : "1900-02-29") +
                              (hasClock ? ' ' + spellClock(millis % millisPerDay) : ""));
        }
        shift = 1;
    }
    const std::int64_t micros = dayZero + shift * microsPerDay + millis * 1000;
    const bool isInRange = micros >= earliestTime && micros < dayZero + std::int64_t(daysToYear10000) * microsPerDay;
    return isInRange ? spellInstant(micros, shown, arena) : Value();
}

Value spellIsoTime(std::string_view stored, Shown shown, Arena& arena) {
    std::string text(stored.substr(stored.starts_with('T') ? 1 : 0));
    const bool isClock = text.find(':') == 2;
    text = (isClock ? "1899-12-30T" : "") + text.substr(0, text.find('Z'));
    // Excel writes up to twenty decimals of a second, of which three mean something.
    const std::size_t point = std::min(text.find('.'), text.size());
    const auto fraction = storedNumber('0' + text.substr(point));
    const Reading whole = readConstant(text.substr(0, point), {Kind::Timestamp}, arena);
    if (!fraction || whole.fault != nullptr || whole.value.isNull()) {
        return arena.text(stored);
    }
    const std::int64_t micros = whole.value.integer() + std::llround(*fraction * 1000) * 1000;
    if (isClock || shown == Shown::TimeOfDay || shown == Shown::Duration) {
        return spellDays(static_cast<double>(micros - dayZero) / microsPerDay, isClock ? Shown::Duration : shown,
                         Calendar::Plain1900, arena);
    }
    return spellInstant(micros, shown == Shown::Number && text.find(':') == none ? Shown::Date : shown, arena);
}

std::optional<CellPlace> readCellName(std::string_view name) {
    constexpr std::size_t mostLetters = 3;
    CellPlace place;
    std::size_t at = 0;
    for (; at < std::min(name.size(), mostLetters) && name[at] >= 'A' && name[at] <= 'Z'; ++at) {
        place.column = place.column * alphabet + (name[at] - 'A' + 1);
    }
    const bool isName = at > 0 && std::from_chars(name.begin() + at, name.end(), place.row).ptr == name.end();
    return isName && --place.column < columnsInSheet ? std::optional(place) : std::nullopt;
}

std::string columnLetters(std::size_t column) {
    const auto last = static_cast<char>('A' + column % alphabet);
    return (column < alphabet ? "" : columnLetters(column / alphabet - 1)) + last;
}

} // namespace mw
