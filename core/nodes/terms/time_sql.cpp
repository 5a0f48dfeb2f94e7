// Times and intervals as SQL. Databases' own intervals differ too much, so one is two integers: months and
// microseconds.
#include "core/expr/functions/time_fields.h"
#include "core/expr/interval.h"
#include "core/nodes/terms/sql_call.h"
#include "core/values/read_time.h"

namespace mw {

using namespace sql;

namespace {

constexpr const char* beyondCalendar = "lies outside the years 1 to 9999";
constexpr std::int64_t lastYear = 9999;
constexpr std::int64_t calendarDays = 3'652'059;
constexpr std::int64_t microsPerMinute = 60 * microsPerSecond;
constexpr std::int64_t microsPerHour = 60 * microsPerMinute;

Expr isEndless(const Expr& time) {
    return time.isLiteral() ? truth(time->value->ends_with("infinity")) : test("is endless", {time});
}

Expr asTimestamp(const Expr& time) {
    return time.type() == dateType ? widened(time, timestampType) : time;
}

Expr startOf(const std::string& day, Type type) {
    return literal(type == dateType ? day : day + (type == timestampType ? " 00:00:00" : " 00:00:00+00"), type);
}

Expr microsBetween(const Expr& from, const Expr& to) {
    return call("microseconds between", integerType, {asTimestamp(from), asTimestamp(to)});
}

Expr daysBetween(const Expr& from, const Expr& to) {
    const auto dayOf = [](const Expr& time) {
        return time.type() == dateType ? time : call("day of", dateType, {time});
    };
    return call("days between", integerType, {dayOf(from), dayOf(to)});
}

/// These count from the calendar's start, but months from a year before it.
Expr monthNumber(const Expr& time) {
    return plus(plus(times(fieldSql("year", time), 12), fieldSql("month", time)), -1);
}

Expr dayNumber(const Expr& time) {
    return daysBetween(startOf("0001-01-01", dateType), time);
}

Expr microNumber(const Expr& time) {
    return microsBetween(startOf("0001-01-01", asTimestamp(time).type()), time);
}

struct Step {
    const char* pattern;
    Expr (*numberOf)(const Expr&);
    std::int64_t least;
    std::int64_t most;
};

constexpr Step byMonths{"add months", monthNumber, 12, lastYear * 12 + 11};
constexpr Step byDays{"add days", dayNumber, 0, calendarDays - 1};
constexpr Step byMicros{"add microseconds", microNumber, 0, calendarDays* microsPerDay - 1};

Expr later(const SqlCall& call, const Expr& given, const Step& step, const Expr& count) {
    if (integerIn(count) == 0) {
        return given;
    }
    const Expr time = call.kept(given);
    const Expr by = call.kept(count);
    const Expr isWithin = call.unless(
        iif(isEndless(time), false, isOutside(plus(step.numberOf(time), by), step.least, step.most)), beyondCalendar);
    return iif(isWithin, sql::call(step.pattern, time.type(), {time, by}));
}

Expr shifted(const SqlCall& call, const Expr& time, const Expr& months, const Expr& micros) {
    const Expr moved = later(call, widened(time, call.type()), byMonths, months);
    return integerIn(remainder(micros, microsPerDay)) == 0 ? later(call, moved, byDays, quotient(micros, microsPerDay))
                                                           : later(call, moved, byMicros, micros);
}

/// The number, unless so many of the unit are longer than an interval may be.
Expr countOf(const SqlCall& call, const Expr& count, Interval unit) {
    const std::int64_t most =
        unit.months != 0 ? 2 * lastYear * 12 / unit.months : 2 * lastYear * 366 * microsPerDay / unit.micros;
    const Expr kept = call.kept(count);
    const Expr isShort = call.unless(isOutside(kept, -most, most), "is longer than the calendar");
    return call.kept(iif(isShort, widened(kept, integerType)));
}

Expr unitsLater(const SqlCall& call, const Expr& time, Interval unit, const Expr& given, int sign = 1) {
    const Expr count = countOf(call, given, unit);
    const Expr start = widened(time, call.type());
    const Expr moved = unit.months != 0 ? later(call, start, byMonths, times(count, sign * unit.months))
                       : unit.micros % microsPerDay == 0
                           ? later(call, start, byDays, times(count, sign * unit.micros / microsPerDay))
                           : later(call, start, byMicros, times(count, sign * unit.micros));
    return count.isAlwaysNull() ? null(call.type()) : moved;
}

Expr boundedInterval(const SqlCall& call, const Expr& months, const Expr& micros) {
    const Expr whole = countOf(call, months, {1});
    return call.interval(whole, iif(isKnown(whole), countOf(call, micros, {0, 1})));
}

Expr scaledInterval(const SqlCall& call) {
    const std::size_t span = call.typeOf(0) == intervalType ? 0 : 1;
    const Expr& factor = call[1 - span];
    const auto scaled = [&](const Expr& count) {
        const Type type = factor.type() == integerType ? wideIntegerType : factor.type();
        return integerIn(count) == 0
                   ? 0
                   : call.kept(sql::call("{0} * {1}", type, {widened(count, wideIntegerType), factor}));
    };
    const Expr months = scaled(call.months(span));
    const Expr isWhole = call.unless(differ(roundedSql(months, 0), months), "gives part of a month. Use days");
    return iif(isWhole && isKnown(factor), boundedInterval(call, months, roundedSql(scaled(call[span]), 0)));
}

Expr seconds(const Expr& micros) {
    return call("seconds", freeDecimalType, {micros});
}

Expr partOfInterval(const SqlCall& call, const std::string& field) {
    const Expr months = call.months(1);
    const Expr& micros = call[1];
    if (field == "epoch") {
        return seconds(plus(lengthSql(months, micros), times(quotient(months, 12), 21 * microsPerDay / 4)));
    }
    if (field == "year" || field == "month") {
        return iif(isKnown(micros), (field == "year" ? quotient : remainder)(months, 12));
    }
    if (field != "day" && field != "hour" && field != "minute" && field != "second") {
        call.refuseJob("asks for a field that an interval lacks. Correct it");
    }
    return field == "day"      ? quotient(micros, microsPerDay)
           : field == "hour"   ? remainder(quotient(micros, microsPerHour), 24)
           : field == "minute" ? remainder(quotient(micros, microsPerMinute), 60)
                               : seconds(remainder(micros, microsPerMinute));
}

Expr part(const SqlCall& call) {
    const std::string field = unitName(call.fixed(0, "field"));
    if (call.typeOf(1) == intervalType) {
        return partOfInterval(call, field);
    }
    const Expr time = finiteSql(call, call[1]);
    return field == "epoch"    ? seconds(microsBetween(startOf("1970-01-01", asTimestamp(time).type()), time))
           : field == "second" ? seconds(fieldSql("microsecond", time))
                               : fieldSql(field, time);
}

Expr truncated(const SqlCall& call) {
    const std::string unit = unitName(call.fixed(0, "unit"));
    return unit == "microsecond" ? asTimestamp(call[1])
                                 : sql::call("start of " + unit, call.type(), {asTimestamp(call[1])});
}

Expr difference(const SqlCall& call) {
    const Interval unit = Interval::unit(call.fixed(0, "unit"));
    const Expr from = finiteSql(call, call[1]);
    const Expr to = finiteSql(call, call[2]);
    const auto numberOf = [&](const Expr& time) {
        return unit.months != 0                  ? quotient(monthNumber(time), unit.months)
               : unit.micros % microsPerDay == 0 ? quotient(dayNumber(time), unit.micros / microsPerDay)
                                                 : quotient(microNumber(time), unit.micros);
    };
    return unit.micros == microsPerDay ? daysBetween(from, to) : numberOf(to) - numberOf(from);
}

Expr age(const SqlCall& call) {
    const Expr time = call.kept(asTimestamp(finiteSql(call, call[0])));
    const Expr since = call.kept(asTimestamp(finiteSql(call, call[1])));
    const Expr isBackward = time < since;
    const Expr start = call.kept(iif(isBackward, time, since));
    const Expr end = call.kept(iif(isBackward, since, time));
    const auto intoMonth = [](const Expr& one) {
        return microsBetween(sql::call("start of month", one.type(), {one}), one);
    };
    const Expr rest = call.kept(intoMonth(end) - intoMonth(start));
    const Expr borrowed = times(fieldSql("day", sql::call("last_day", dateType, {start})), microsPerDay);
    const Expr sign = iif(isBackward, -1, 1);
    return call.interval(sign * (monthNumber(end) - monthNumber(start) - iif(rest < 0, 1, 0)),
                         sign * (rest + iif(rest < 0, borrowed, 0)));
}

Expr madeTimestamp(const SqlCall& call) {
    const Expr day = call.kept(widened(dateSql(call, call[0], call[1], call[2]), timestampType));
    const Expr micros = call.kept(sql::call("microseconds", freeDecimalType, {call[5]}));
    const Expr isTime =
        call.unless(isOutside(call[3], 0, 23) || isOutside(call[4], 0, 59) || isOutside(micros, 0, microsPerMinute),
                    "is not a time of day");
    const Expr clock = plus(times(call[3], microsPerHour), times(call[4], microsPerMinute));
    return isTime.isAlways(false) ? null(timestampType)
                                  : microsLaterSql(call, day, iif(isTime, plus(clock, widened(micros, integerType))));
}

Expr inZone(const SqlCall& call) {
    const Expr time = asTimestamp(call[1]);
    const Expr moved = call.kept(sql::call(time.type() == timestampType ? "from zone" : "in zone", call.type(),
                                           {time, zoneName(call.fixed(0, "zone"))}));
    const Expr isBeyond = iif(isEndless(time), false, isOutside(fieldSql("year", moved), 1, lastYear));
    return iif(call.unless(isBeyond, beyondCalendar), moved);
}

} // namespace

Expr lengthSql(const Expr& months, const Expr& micros) {
    return plus(times(months, Interval{1}.length()), micros);
}

Expr fieldSql(const std::string& field, const Expr& time) {
    if (field == "dow") {
        return remainder(fieldSql("isodow", time), 7);
    }
    if (field == "decade" || field == "century") {
        return field == "decade" ? quotient(fieldSql("year", time), 10)
                                 : quotient(plus(fieldSql("year", time), 99), 100);
    }
    if (field == "second") {
        return quotient(fieldSql("microsecond", time), microsPerSecond);
    }
    const bool isOfClock = field == "hour" || field == "minute" || field == "microsecond";
    return call("the " + field, integerType, {isOfClock ? asTimestamp(time) : time});
}

Expr finiteSql(const SqlCall& call, const Expr& time) {
    return call.kept(iif(call.unless(isEndless(time), beyondCalendar), time));
}

Expr dateSql(const SqlCall& call, const Expr& year, const Expr& month, const Expr& day) {
    constexpr const char* noSuchDay = "is not a day of the calendar";
    const Expr isYear = call.unless(isOutside(year, 1, lastYear), beyondCalendar);
    const Expr isMonth = call.unless(isOutside(month, 1, 12), noSuchDay);
    const Expr first = call.kept(iif(isYear && isMonth, sql::call("first of month", dateType, {year, month})));
    const Expr isDay =
        call.unless(isBelow(day, 1) || day > fieldSql("day", sql::call("last_day", dateType, {first})), noSuchDay);
    return iif(isDay, sql::call(byDays.pattern, dateType, {first, day - 1}));
}

Expr microsLaterSql(const SqlCall& call, const Expr& time, const Expr& micros) {
    return later(call, time, byMicros, micros);
}

Expr timeArithmeticSql(const SqlCall& call) {
    const int sign = call.name() == "+" ? 1 : -1;
    if (call.size() == 1) {
        return call.interval(times(call.months(0), sign), times(call[0], sign));
    }
    if (call.name() == "*") {
        return scaledInterval(call);
    }
    if (call.typeOf(0).isTime() && call.typeOf(1).isTime()) {
        const Expr to = finiteSql(call, call[0]);
        return (call.type() == intervalType ? microsBetween : daysBetween)(finiteSql(call, call[1]), to);
    }
    if (call.type() == intervalType) {
        return boundedInterval(call, plus(call.months(0), times(call.months(1), sign)),
                               plus(call[0], times(call[1], sign)));
    }
    const std::size_t by = call.typeOf(0).isTime() ? 1 : 0;
    return call.typeOf(by) == intervalType
               ? shifted(call, call[1 - by], times(call.months(by), sign), times(call[by], sign))
               : unitsLater(call, call[1 - by], {0, microsPerDay}, call[by], sign);
}

SqlFunctions timeSql() {
    return {
        {"date_part", part},
        {"date_trunc", truncated},
        {"dateadd",
         [](const SqlCall& call) { return unitsLater(call, call[2], Interval::unit(call.fixed(0, "unit")), call[1]); }},
        {"datediff", difference},
        {"age", age},
        {"add_months", [](const SqlCall& call) { return unitsLater(call, call[0], {1}, call[1]); }},
        {"last_day", [](const SqlCall& call) { return sql::call("last_day", dateType, {finiteSql(call, call[0])}); }},
        {"make_date", [](const SqlCall& call) { return dateSql(call, call[0], call[1], call[2]); }},
        {"make_timestamp", madeTimestamp},
        {"timezone", inZone}};
}

} // namespace mw
