#include "core/expr/functions/time_picture.h"

#include "core/base/text.h"
#include "core/expr/interval.h"
#include "core/expr/term.h"
#include "core/values/read_number.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace mw {

namespace {

using Code = TimePicture::Code;
using Integer = std::int64_t;

constexpr std::array<std::string_view, 12> monthNames{"january",   "february", "march",    "april",
                                                      "may",       "june",     "july",     "august",
                                                      "september", "october",  "november", "december"};
constexpr std::array<std::string_view, 7> dayNames{"monday", "tuesday",  "wednesday", "thursday",
                                                   "friday", "saturday", "sunday"};
constexpr std::array<std::string_view, 2> halfNames{"am", "pm"};

/// A longer one comes before any that it starts with.
const std::array<Code, 24> codes{{{"yyyy", "year", Code::Year, 4},
                                  {"yy", "year", Code::Year, 2},
                                  {"iyyy", "isoyear", Code::Nothing, 4},
                                  {"iw", "week", Code::Nothing, 2},
                                  {"id", "isodow", Code::Nothing, 1},
                                  {"q", "quarter", Code::Nothing, 1},
                                  {"month", "month", Code::Month, 9, monthNames},
                                  {"mon", "month", Code::Month, 3, monthNames},
                                  {"mm", "month", Code::Month, 2},
                                  {"mi", "minute", Code::Minute, 2},
                                  {"ms", "microsecond", Code::Fraction, 3},
                                  {"us", "microsecond", Code::Fraction, 6},
                                  {"day", "isodow", Code::Weekday, 9, dayNames},
                                  {"dy", "isodow", Code::Weekday, 3, dayNames},
                                  {"ddd", "doy", Code::DayOfYear, 3},
                                  {"dd", "day", Code::Day, 2},
                                  {"d", "dow", Code::Weekday, 1},
                                  {"hh24", "hour", Code::Hour, 2},
                                  {"hh12", "hour", Code::Hour12, 2},
                                  {"hh", "hour", Code::Hour12, 2},
                                  {"ss", "second", Code::Second, 2},
                                  {"am", "hour", Code::Half, 2, halfNames},
                                  {"pm", "hour", Code::Half, 2, halfNames},
                                  {"ww", "doy", Code::Nothing, 2}}};

bool startsLike(std::string_view text, std::string_view lower) {
    return std::ranges::equal(text.substr(0, lower.size()), lower, {},
                              [](unsigned char letter) { return std::tolower(letter); });
}

/// The number that the code shows for its field; for a name, its place from 1.
Integer shown(const Code& code, Integer field) {
    switch (code.role) {
    case Code::Hour12:
        return (field + 11) % 12 + 1;
    case Code::Half:
        return field / 12 + 1;
    case Code::Fraction:
        return field % microsPerSecond / static_cast<Integer>(powerOfTen(6 - static_cast<int>(code.width)));
    default:
        return code.letters == "yy"   ? field % 100
               : code.letters == "d"  ? field + 1
               : code.letters == "ww" ? (field + 6) / 7
                                      : field;
    }
}

[[noreturn]] void failOnFit() {
    throw RowFault{"does not fit its format"};
}

Integer takeName(const Code& code, std::string_view& text) {
    for (std::size_t at = 0; at < code.names.size(); ++at) {
        if (const std::string_view name = code.names[at].substr(0, code.width); startsLike(text, name)) {
            text.remove_prefix(name.size());
            return static_cast<Integer>(at) + 1;
        }
    }
    failOnFit();
}

Integer takeFigures(const Code& code, std::string_view& text) {
    Integer number = 0;
    std::size_t count = 0;
    for (; count < std::min(code.width, text.size()) && isDigit(text[count]); ++count) {
        number = number * 10 + (text[count] - '0');
    }
    // 24 is not read as a year of the first century.
    if (count == 0 || (code.role == Code::Year && count < code.width)) {
        failOnFit();
    }
    text.remove_prefix(count);
    constexpr Integer pivot = 70;
    return code.role == Code::Fraction ? number * static_cast<Integer>(powerOfTen(6 - static_cast<int>(count)))
           : code.letters == "yy"      ? number + (number < pivot ? 2000 : 1900)
                                       : number;
}

Integer assemble(const std::array<std::optional<Integer>, Code::RoleCount>& parts) {
    const auto part = [&](Code::Role role, Integer least, Integer most) {
        if (parts[role].value_or(least) < least || parts[role].value_or(least) > most) {
            throw RowFault{"is not a time of the calendar"};
        }
        return parts[role].value_or(least);
    };
    if (!parts[Code::Year] || parts[Code::Nothing]) {
        throw RowFault{"needs a format with a year, and without weeks or quarters"};
    }
    const Integer year = *parts[Code::Year];
    const Integer daysInYear = std::chrono::year(static_cast<int>(year)).is_leap() ? 366 : 365;
    const Integer day = startOfDay(year, part(Code::Month, 1, 12), part(Code::Day, 1, 31)) +
                        (part(Code::DayOfYear, 1, daysInYear) - 1) * microsPerDay;
    const Integer hour = parts[Code::Hour12] ? part(Code::Hour12, 1, 12) % 12 + 12 * (part(Code::Half, 1, 2) - 1)
                                             : part(Code::Hour, 0, 23);
    return inCalendar(day +
                      ((hour * 60 + part(Code::Minute, 0, 59)) * 60 + part(Code::Second, 0, 59)) * microsPerSecond +
                      parts[Code::Fraction].value_or(0));
}

} // namespace

TimePicture::TimePicture(std::string_view picture) {
    while (!picture.empty()) {
        const bool isBare = startsLike(picture, "fm");
        picture.remove_prefix(isBare ? 2 : 0);
        const auto* code =
            std::ranges::find_if(codes, [&](const Code& one) { return startsLike(picture, one.letters); });
        std::size_t size = std::min<std::size_t>(picture.size(), 1);
        if (code != codes.end()) {
            size = code->letters.size();
            pieces_.push_back({code, std::string(picture.substr(0, size)), isBare, timeField(code->field)});
        } else if (picture.starts_with('"')) {
            const std::size_t end = std::min(picture.find('"', 1), picture.size());
            pieces_.push_back({nullptr, std::string(picture.substr(1, end - 1))});
            size = std::min(end + 1, picture.size());
        } else if (size > 0 && picture[0] != 'T' && std::isalpha(static_cast<unsigned char>(picture[0])) != 0) {
            throw RowFault{"has a format with the unknown code " + quote(picture) +
                           ". Write it as in 'DD/MM/YYYY HH24:MI:SS', with other letters in double quotes"};
        } else {
            pieces_.push_back({nullptr, std::string(picture.substr(0, size))});
        }
        picture.remove_prefix(size);
    }
}

std::string TimePicture::Piece::name(Integer number) const {
    std::string name(code->names[number - 1].substr(0, code->width));
    for (std::size_t at = 0; at < name.size(); ++at) {
        name[at] = std::isupper(text[std::min<std::size_t>(at, 1)]) != 0 ? static_cast<char>(std::toupper(name[at]))
                                                                         : name[at];
    }
    return name.append(isBare ? 0 : code->width - name.size(), ' ');
}

std::string TimePicture::print(Integer time) const {
    std::string text;
    for (const Piece& piece : pieces_) {
        const auto& [code, spelling, isBare, field] = piece;
        if (code == nullptr) {
            text += spelling;
            continue;
        }
        const Integer number = shown(*code, field(time));
        if (code->names.empty()) {
            const std::string figures = std::to_string(number);
            text.append(isBare && code->role != Code::Fraction ? 0 : code->width - figures.size(), '0').append(figures);
            continue;
        }
        text += piece.name(number);
    }
    return text;
}

Integer TimePicture::read(std::string_view text) const {
    std::array<std::optional<Integer>, Code::RoleCount> parts;
    const auto isMark = [](std::string_view some) {
        return some.size() == 1 && std::ispunct(static_cast<unsigned char>(some[0])) != 0;
    };
    for (const Piece& piece : pieces_) {
        text = trimmed(text);
        if (piece.code == nullptr) {
            const std::string_view wanted = trimmed(piece.text);
            const bool isThere = text.starts_with(wanted) || (isMark(wanted) && isMark(text.substr(0, 1)));
            text.remove_prefix(isThere ? wanted.size() : 0);
        } else if (!text.empty() || piece.code->role < Code::Hour) {
            // The time of day may be left off.
            const Integer number =
                piece.code->names.empty() ? takeFigures(*piece.code, text) : takeName(*piece.code, text);
            if (std::exchange(parts[piece.code->role], number).value_or(number) != number) {
                throw RowFault{"has two values for one code of its format, where minutes are MI and months MM"};
            }
        }
    }
    if (!trimmed(text).empty()) {
        failOnFit();
    }
    return assemble(parts);
}

} // namespace mw
