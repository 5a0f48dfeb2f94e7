#include "core/values/time_parts.h"

#include "core/base/text.h"
#include "core/values/reading.h"

#include <QLocale>

#include <algorithm>
#include <array>
#include <map>
#include <span>

namespace mw {
namespace {

constexpr std::array<std::string_view, 12> monthNames{"january",   "february", "march",    "april",
                                                      "may",       "june",     "july",     "august",
                                                      "september", "october",  "november", "december"};
constexpr std::array<std::string_view, 7> dayNames{"monday", "tuesday",  "wednesday", "thursday",
                                                   "friday", "saturday", "sunday"};

bool isLetter(char letter) {
    return static_cast<unsigned char>((letter | 0x20) - 'a') < 26;
}

/// In languages whose names for the months do not contradict each other. 0 for any other word.
int foreignMonth(std::string_view word) {
    static const auto months = [] {
        std::map<std::string, int> all{{"mrz", 3}, {"jän", 1}, {"jänner", 1}};
        for (const char* language : {"da", "de", "es", "fr", "it", "nb", "nl", "pt", "sv"}) {
            for (int month = 1; month <= std::ssize(monthNames); ++month) {
                for (const auto length : {QLocale::LongFormat, QLocale::ShortFormat}) {
                    all[folded(QLocale(language).standaloneMonthName(month, length).remove('.').toStdString())] = month;
                }
            }
        }
        return all;
    }();
    const auto found = months.find(folded(word));
    return found == months.end() ? 0 : found->second;
}

/// Each `take` moves on only if it finds what it is asked for.
class Scanner {
public:
    explicit Scanner(std::string_view text) : rest_(text) {}

    bool atEnd() const { return rest_.empty(); }
    std::size_t digitsAhead() const { return std::ranges::find_if_not(rest_, isDigit) - rest_.begin(); }

    bool take(std::string_view literal) {
        const bool found = rest_.starts_with(literal);
        rest_.remove_prefix(found ? literal.size() : 0);
        return found;
    }

    bool skipAny(std::string_view letters) {
        const std::size_t count = std::min(rest_.find_first_not_of(letters), rest_.size());
        rest_.remove_prefix(count);
        return count > 0;
    }

    void skipSpaces() {
        while (take(" ") || take("\u00A0") || take("\u202F")) {
        }
    }

    bool takeNumber(int& number, std::size_t least, std::size_t most) {
        const std::size_t count = std::min(digitsAhead(), most);
        if (count < least) {
            return false;
        }
        number = 0;
        for (const char digit : rest_.substr(0, count)) {
            number = number * 10 + (digit - '0');
        }
        rest_.remove_prefix(count);
        return true;
    }

    /// The word's place among `names`, from 1. It may be cut short to `least` letters.
    int takeName(std::span<const std::string_view> names, std::size_t least) {
        const std::size_t count = std::ranges::find_if_not(rest_, isLetter) - rest_.begin();
        if (count < least) {
            return 0;
        }
        const std::string word = folded(rest_.substr(0, count));
        const auto name = std::ranges::find_if(names, [&](auto full) { return full.starts_with(word); });
        rest_.remove_prefix(name == names.end() ? 0 : count);
        return name == names.end() ? 0 : static_cast<int>(name - names.begin()) + 1;
    }

    bool takeMonthName(int& month) {
        const auto isInWord = [](char byte) { return isLetter(byte) || static_cast<signed char>(byte) < 0; };
        const std::string_view word(rest_.begin(), std::ranges::find_if_not(rest_, isInWord));
        month = std::ranges::all_of(word, isLetter) ? takeName(monthNames, 3) : 0;
        if (month == 0 && word.size() >= 3) {
            month = foreignMonth(word);
            rest_.remove_prefix(month == 0 ? 0 : word.size());
        }
        return month != 0;
    }

    bool takeFraction(TimeParts& parts) {
        constexpr std::size_t microDigits = 6;
        const std::size_t count = digitsAhead();
        if (!takeNumber(parts.micros, 1, microDigits)) {
            return false;
        }
        for (std::size_t place = count; place < microDigits; ++place) {
            parts.micros *= 10;
        }
        skipAny("0");
        parts.finerThanMicros = skipAny("0123456789");
        return true;
    }

    /// False if there is an AM or PM that does not fit the hour.
    bool takeHalfOfDay(TimeParts& parts) {
        const int half = takeName(std::array<std::string_view, 2>{"am", "pm"}, 2);
        if (half == 0) {
            return true;
        }
        const bool fits = parts.hour >= 1 && parts.hour <= 12;
        parts.hour = parts.hour % 12 + (half - 1) * 12;
        return fits;
    }

    /// False if there is half an offset.
    bool takeZone(TimeParts& parts) {
        if (take("Z") || take("z") || take("UTC") || take("GMT")) {
            parts.offsetSeconds = 0;
        }
        const int sign = take("+") ? 1 : take("-") ? -1 : 0;
        if (sign == 0) {
            return true;
        }
        int hours = 0;
        int minutes = 0;
        int seconds = 0;
        const bool whole = takeNumber(hours, 2, 2) &&
                           (take(":") ? takeNumber(minutes, 2, 2) : atEnd() || takeNumber(minutes, 2, 2)) &&
                           (!take(":") || takeNumber(seconds, 2, 2));
        parts.offsetSeconds = sign * (hours * 3600 + minutes * 60 + seconds);
        return whole && hours < 16 && minutes < 60 && seconds < 60;
    }

private:
    std::string_view rest_;
};

constexpr std::string_view dateSeparators = "-/., ";

bool takeDay(Scanner& scanner, TimeParts& parts) {
    const bool found = scanner.digitsAhead() <= 2 && scanner.takeNumber(parts.day, 1, 2);
    scanner.takeName(std::array<std::string_view, 4>{"st", "nd", "rd", "th"}, 2);
    return found;
}

bool takeClosingYear(Scanner& scanner, TimeParts& parts) {
    scanner.skipAny(dateSeparators);
    parts.hasShortYear = scanner.digitsAhead() == 2;
    return scanner.takeNumber(parts.year, parts.hasShortYear ? 2 : 4, 4);
}

bool takeDate(Scanner& scanner, TimeParts& parts) {
    if (scanner.takeName(dayNames, 3) != 0 || scanner.takeMonthName(parts.month)) {
        scanner.skipAny(dateSeparators);
        if (parts.month == 0) {
            return scanner.takeName(dayNames, 3) == 0 && takeDate(scanner, parts);
        }
        return takeDay(scanner, parts) && takeClosingYear(scanner, parts);
    }
    if (scanner.digitsAhead() == 8) {
        // In other centuries, eight figures are more likely to be a date with its year last.
        return scanner.takeNumber(parts.year, 4, 4) && scanner.takeNumber(parts.month, 2, 2) &&
               scanner.takeNumber(parts.day, 2, 2) && ((parts.year >= 1800 && parts.year < 2200) || parts.year == 9999);
    }
    if (scanner.takeNumber(parts.year, 4, 4)) {
        return scanner.skipAny(dateSeparators) &&
               (scanner.takeNumber(parts.month, 1, 2) || scanner.takeMonthName(parts.month)) &&
               scanner.skipAny(dateSeparators) && takeDay(scanner, parts);
    }
    if (!takeDay(scanner, parts)) {
        return false;
    }
    scanner.skipAny(dateSeparators);
    parts.orderIsOpen = scanner.digitsAhead() <= 2 && scanner.takeNumber(parts.month, 1, 2);
    return (parts.orderIsOpen || scanner.takeMonthName(parts.month)) && takeClosingYear(scanner, parts);
}

bool takeClock(Scanner& scanner, TimeParts& parts) {
    parts.hasTime = true;
    if (scanner.digitsAhead() == 6) {
        scanner.takeNumber(parts.hour, 2, 2);
        scanner.takeNumber(parts.minute, 2, 2);
        scanner.takeNumber(parts.second, 2, 2);
    } else if (!scanner.takeNumber(parts.hour, 1, 2) || !scanner.take(":") || !scanner.takeNumber(parts.minute, 2, 2)) {
        return false;
    } else if (scanner.take(":")) {
        if (!scanner.takeNumber(parts.second, 2, 2) ||
            ((scanner.take(".") || scanner.take(",")) && !scanner.takeFraction(parts))) {
            return false;
        }
    }
    scanner.skipSpaces();
    const bool fits = scanner.takeHalfOfDay(parts);
    scanner.skipSpaces();
    return fits && scanner.takeZone(parts);
}

bool takeField(Scanner& scanner, char letter, std::size_t width, TimeParts& parts) {
    constexpr int centuryPivot = 50;
    parts.hasTime = parts.hasTime || letter == 'H' || letter == 'h';
    switch (letter) {
    case 'y':
        if (width == 2 && scanner.takeNumber(parts.year, 2, 2)) {
            parts.year += parts.year < centuryPivot ? 2000 : 1900;
            return true;
        }
        return scanner.takeNumber(parts.year, 4, 4);
    case 'M':
        return width > 2 ? scanner.takeMonthName(parts.month) : scanner.takeNumber(parts.month, 1, 2);
    case 'd':
        return width > 2 ? scanner.takeName(dayNames, 3) != 0 : scanner.takeNumber(parts.day, 1, 2);
    case 'H':
    case 'h':
        return scanner.takeNumber(parts.hour, 1, 2);
    case 'm':
        return scanner.takeNumber(parts.minute, 1, 2);
    case 's':
        return scanner.takeNumber(parts.second, 1, 2);
    case 'S':
    case 'z':
        return scanner.takeFraction(parts);
    case 'a':
    case 'A':
        return scanner.takeHalfOfDay(parts);
    case 'P':
    case 'p':
        // The second letter of AP.
        return true;
    case 'X':
        return scanner.takeZone(parts);
    default:
        return scanner.take(std::string(width, letter));
    }
}

} // namespace

std::optional<TimeParts> splitTime(std::string_view text) {
    Scanner scanner(trimmed(text));
    TimeParts parts;
    if (!takeDate(scanner, parts)) {
        return std::nullopt;
    }
    if (!scanner.atEnd() && !((scanner.take("T") || scanner.skipAny(", ")) && takeClock(scanner, parts))) {
        return std::nullopt;
    }
    return scanner.atEnd() ? std::optional(parts) : std::nullopt;
}

std::optional<TimeParts> splitTime(std::string_view text, std::string_view format) {
    Scanner scanner(trimmed(text));
    TimeParts parts{.day = 1};
    while (!format.empty()) {
        const bool isLiteral = format[0] == '\'';
        const std::size_t width =
            std::min(isLiteral ? format.find('\'', 1) : format.find_first_not_of(format[0]), format.size());
        if (isLiteral ? !scanner.take(format.substr(1, width - 1)) : !takeField(scanner, format[0], width, parts)) {
            return std::nullopt;
        }
        format.remove_prefix(std::min(width + (isLiteral ? 1 : 0), format.size()));
    }
    return scanner.atEnd() ? std::optional(parts) : std::nullopt;
}

} // namespace mw
