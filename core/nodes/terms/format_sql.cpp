// The functions that print and read by a format, as SQL. A database's own codes forgive other things, so a time is put
// together from its fields, and taken apart by a regular expression.
#include "core/base/text.h"
#include "core/expr/functions/time_picture.h"
#include "core/nodes/terms/regex_sql.h"
#include "core/nodes/terms/sql_call.h"
#include "core/values/plain_decimal.h"
#include "core/values/read_number.h"
#include "core/values/read_time.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace mw {

using namespace sql;

namespace {

using Code = TimePicture::Code;

constexpr int microDigits = 6;

Expr shownSql(const Code& code, const Expr& time) {
    const Expr field = fieldSql(code.field, time);
    switch (code.role) {
    case Code::Hour12:
        return plus(remainder(plus(field, 11), 12), 1);
    case Code::Half:
        return plus(quotient(field, 12), 1);
    case Code::Fraction:
        return quotient(remainder(field, microsPerSecond),
                        static_cast<std::int64_t>(powerOfTen(microDigits - static_cast<int>(code.width))));
    default:
        return code.letters == "yy"   ? remainder(field, 100)
               : code.letters == "d"  ? plus(field, 1)
               : code.letters == "ww" ? quotient(plus(field, 6), 7)
                                      : field;
    }
}

Expr printedTime(const SqlCall& call) {
    const TimePicture picture(call.fixed(1, "format"));
    const Expr time = finiteSql(call, call[0]);
    Exprs parts;
    for (const TimePicture::Piece& piece : picture.pieces()) {
        if (piece.code == nullptr) {
            parts.emplace_back(piece.text);
            continue;
        }
        const Expr shown = shownSql(*piece.code, time);
        if (piece.code->names.empty()) {
            const bool isPadded = piece.code->width > 1 && (!piece.isBare || piece.code->role == Code::Fraction);
            parts.push_back(isPadded
                                ? sql::call("lpad", textType, {asText(shown), static_cast<int>(piece.code->width), "0"})
                                : asText(shown));
            continue;
        }
        const Expr place = call.kept(shown);
        Exprs branches;
        for (int at = 1; at <= std::ssize(piece.code->names); ++at) {
            branches.insert(branches.end(), {place == at, piece.name(at)});
        }
        parts.push_back(cases(branches));
    }
    return iif(isKnown(time), concat(parts));
}

Expr printedNumber(const SqlCall& call) {
    std::string picture = call.fixed(1, "format");
    std::ranges::replace(picture, 'G', ',');
    std::ranges::replace(picture, 'D', '.');
    const std::size_t point = std::min(picture.find('.'), picture.size());
    const auto wholeDigits = std::ranges::count_if(picture.substr(0, point), isDigit);
    const Expr rounded =
        call.kept(roundedSql(call[0], static_cast<int>(std::ranges::count_if(picture.substr(point), isDigit))));
    const Expr bound = literal('1' + std::string(wholeDigits, '0'), freeDecimalType);
    const Expr fits = call.unless(rounded >= bound || rounded <= sql::call("-{0}", freeDecimalType, {bound}),
                                  "has more digits than its format");
    return iif(fits, sql::call("to_char of a number", textType, {rounded, picture}));
}

/// Reads as TimePicture::read does. Nothing in its pattern can match in two ways.
class TimeReader {
public:
    explicit TimeReader(const SqlCall& call) : call_(call) {
        const TimePicture picture(call.fixed(1, "format"));
        std::vector<const Code*> groups;
        std::string pattern;
        for (const TimePicture::Piece& piece : picture.pieces()) {
            pattern += blanks + (piece.code != nullptr ? patternOf(*groups.emplace_back(piece.code))
                                                       : patternOf(trimmed(piece.text)));
        }
        const auto spelt = [&](const char* start, const char* end) {
            std::string whole = start + pattern + blanks + '\0';
            for (std::size_t at = 0; (at = whole.find('\0')) != std::string::npos;) {
                whole.replace(at, 1, end);
            }
            return Expr(whole);
        };
        const Exprs subject{call[0], spelt("^", "$"), spelt("\\A", "\\z")};
        fits_ = call.unless(!test("regexp_like", subject), "does not fit its format");
        for (int group = 1; const Code* code : groups) {
            if (parts_[code->role].isGiven() || code->role == Code::Nothing) {
                call.refuseJob("needs a format without weeks or quarters, in which no field stands twice. Correct it");
            }
            parts_[code->role] =
                call.kept(valueOf(*code, sql::call("regexp_substr", textType, subject + Exprs{group++})));
        }
        if (!parts_[Code::Year].isGiven()) {
            call.refuseJob("needs a format with a year. Correct it");
        }
    }

    /// As a timestamp; null for text that does not fit.
    Expr time() {
        const Expr month = part(Code::Month, 1, 12);
        const Expr day = part(Code::Day, 1, 31);
        const Expr date = call_.kept(dateSql(call_, parts_[Code::Year], month, day));
        Expr days = 0;
        if (parts_[Code::DayOfYear].isGiven()) {
            const Expr december = sql::call("first of month", dateType, {fieldSql("year", date), 12});
            fits_ = fits_ && call_.unless(parts_[Code::DayOfYear] > fieldSql("doy", december) + 30, noSuchTime);
            days = plus(part(Code::DayOfYear, 1, 366), -1);
        }
        Expr hour = parts_[Code::Hour12].isGiven() ? remainder(part(Code::Hour12, 1, 12), 12) : part(Code::Hour, 0, 23);
        if (const Expr& hour12 = parts_[Code::Hour12]; hour12.isGiven()) {
            hour =
                iif(isKnown(hour12), plus(hour, times(plus(part(Code::Half, 1, 2), -1), 12)), part(Code::Hour, 0, 23));
        }
        const Expr minutes = plus(times(plus(times(days, 24), hour), 60), part(Code::Minute, 0, 59));
        const Expr seconds = plus(times(minutes, 60), part(Code::Second, 0, 59));
        const Expr micros = plus(times(seconds, microsPerSecond), part(Code::Fraction, 0, microsPerSecond));
        return iif(fits_, microsLaterSql(call_, widened(date, timestampType), micros));
    }

private:
    static constexpr const char* noSuchTime = "is not a time of the calendar";
    static inline const std::string blanks = "[ \\t\u00A0]*(?![ \\t\u00A0])";

    static std::string patternOf(std::string_view wanted) {
        const bool isMark = wanted.size() == 1 && std::ispunct(static_cast<unsigned char>(wanted[0])) != 0;
        return wanted.empty() ? "" : fmt::format("(?:{0}|(?!{0}))", isMark ? R"([!-/:-@\[-`\{-~])" : regexOf(wanted));
    }

    /// A zero byte stands for the end of the text, where the time of day may be left off.
    static std::string patternOf(const Code& code) {
        std::vector<std::string> choices;
        for (const std::string_view name : code.names) {
            choices.emplace_back();
            for (const char letter : name.substr(0, code.width)) {
                choices.back() += fmt::format("[{}{}]", letter, static_cast<char>(std::toupper(letter)));
            }
        }
        if (code.names.empty()) {
            choices.push_back(fmt::format("[0-9]{{{}}}", code.width));
        }
        if (code.names.empty() && code.role != Code::Year && code.width > 1) {
            choices.push_back(fmt::format("[0-9]{{1,{}}}(?![0-9])", code.width - 1));
        }
        const std::string group = '(' + joined(choices, "|") + ')';
        return code.role < Code::Hour ? group : "(?:" + group + '|' + '\0' + ')';
    }

    Expr valueOf(const Code& code, const Expr& text) const {
        if (!code.names.empty()) {
            const Expr name = call_.kept(sql::call("lower", textType, {call_.kept(text)}));
            Exprs branches;
            for (int at = 0; at < std::ssize(code.names); ++at) {
                branches.insert(branches.end(), {name == std::string(code.names[at].substr(0, code.width)), at + 1});
            }
            return cases(branches);
        }
        const Expr figures = code.role == Code::Fraction ? sql::call("rpad", textType, {text, microDigits, "0"}) : text;
        const Expr value = call_.kept(sql::call("read", integerType, {null(integerType), figures}));
        constexpr int pivot = 70;
        return code.letters == "yy" ? value + iif(value < pivot, 2000, 1900) : value;
    }

    Expr part(Code::Role role, int least, int most) {
        if (!parts_[role].isGiven()) {
            return least;
        }
        const Expr value = coalesce({parts_[role], least});
        fits_ = fits_ && call_.unless(isOutside(value, least, most), noSuchTime);
        return value;
    }

    const SqlCall& call_;
    std::array<Expr, Code::RoleCount> parts_;
    Expr fits_;
};

Expr toTimestamp(const SqlCall& call) {
    if (call.size() == 2) {
        return widened(TimeReader(call).time(), call.type());
    }
    constexpr std::int64_t endOfCalendar = 253'402'300'800 * microsPerSecond;
    const Expr micros = call.kept(sql::call("microseconds", freeDecimalType, {call[0]}));
    const Expr isWithin =
        call.unless(isOutside(micros, earliestTime, endOfCalendar - 1), "lies outside the years 1 to 9999");
    return iif(isWithin, sql::call("add microseconds", call.type(),
                                   {literal("1970-01-01 00:00:00+00", call.type()), widened(micros, integerType)}));
}

Expr toNumber(const SqlCall& call) {
    const Expr isGrouped = test("matches", {call[0], "^-?[1-9][0-9]{0,2}(,[0-9]{3})+([.][0-9]+)?$"});
    const Expr text = call.kept(iif(isGrouped, sql::call("replace", textType, {call[0], ",", ""}), call[0]));
    const auto [value, isUnreadable] = readSql(call, text, {{}, textType}, decimalAsWritten);
    return iif(call.unless(isUnreadable, whyUnreadable("x", call.type())), value);
}

Expr isReadable(const SqlCall& call) {
    const bool isNumber = call.name() == "is_number";
    const Field& field = call.term().arguments[0]->field;
    if (!field.type.isTextual()) {
        return iif(isKnown(call[0]), isNumber ? field.type.isNumber() : field.type.isTime());
    }
    if (call.size() == 2) {
        const SqlCall attempt = call.attempt();
        return iif(isKnown(call[0]), isKnown(TimeReader(attempt).time()));
    }
    const auto [value, isUnreadable] = readSql(call, call[0], field, isNumber ? decimalAsWritten : timestampType);
    // Asking first lets a spelling that SQL cannot judge fail the run.
    return cases({isNull(call[0]), null(booleanType), isUnreadable, false, isKnown(value)});
}

} // namespace

SqlFunctions formatSql() {
    return {{"to_char",
             [](const SqlCall& call) { return call.typeOf(0).isTime() ? printedTime(call) : printedNumber(call); }},
            {"to_date", [](const SqlCall& call) { return sql::call("day of", dateType, {TimeReader(call).time()}); }},
            {"to_timestamp", toTimestamp},
            {"to_number", toNumber},
            {"is_number", isReadable},
            {"is_date", isReadable}};
}

} // namespace mw
