#include "core/expr/interval.h"

#include "core/base/text.h"
#include "core/expr/term.h"
#include "core/values/read_number.h"
#include "core/values/read_time.h"

#include <QRegularExpression>

#include <map>

namespace mw {
namespace {

using namespace std::chrono;

constexpr std::int64_t lastYear = 9999;
constexpr std::int64_t daysPerMonth = 30;

[[noreturn]] void failOnCalendar() {
    throw RowFault{"lies outside the years 1 to 9999"};
}

/// So many units, where the count has up to six decimals.
Interval countOf(const QString& count, Interval unit) {
    const QStringList parts = count.split('.');
    const Int128 millionths = (parts[0] + parts.value(1).leftJustified(6, '0')).toLongLong();
    if (unit.months * millionths % microsPerSecond != 0) {
        throw RowFault{"has part of a month. Give it in days"};
    }
    return Interval::of(unit.months * millionths / microsPerSecond, unit.micros * millionths / microsPerSecond);
}

} // namespace

std::string unitName(std::string_view name) {
    static const std::map<std::string, std::string> synonyms{
        {"y", "year"},        {"yy", "year"},  {"yyyy", "year"}, {"yr", "year"},    {"qq", "quarter"},
        {"mon", "month"},     {"mm", "month"}, {"w", "week"},    {"wk", "week"},    {"d", "day"},
        {"dd", "day"},        {"h", "hour"},   {"hh", "hour"},   {"hr", "hour"},    {"mi", "minute"},
        {"min", "minute"},    {"s", "second"}, {"ss", "second"}, {"sec", "second"}, {"ms", "millisecond"},
        {"us", "microsecond"}};
    std::string key = nameKey(name);
    if (key.size() > 2 && key.ends_with('s')) {
        key.pop_back();
    }
    return synonyms.contains(key) ? synonyms.at(key) : key;
}

Interval Interval::unit(std::string_view name) {
    static const std::map<std::string, Interval> units{{"year", {12}},
                                                       {"quarter", {3}},
                                                       {"month", {1}},
                                                       {"week", {0, 7 * microsPerDay}},
                                                       {"day", {0, microsPerDay}},
                                                       {"hour", {0, 3600 * microsPerSecond}},
                                                       {"minute", {0, 60 * microsPerSecond}},
                                                       {"second", {0, microsPerSecond}},
                                                       {"millisecond", {0, 1000}},
                                                       {"microsecond", {0, 1}}};
    const auto found = units.find(unitName(name));
    if (found == units.end()) {
        throw RowFault{"has the unknown unit " + quote(name) +
                       ". Use year, quarter, month, week, day, hour, minute, second, millisecond or microsecond"};
    }
    return found->second;
}

Interval Interval::of(Int128 months, Int128 micros) {
    constexpr Int128 mostYears = 2 * lastYear;
    const auto exceeds = [](Int128 number, Int128 most) { return number < -most || number > most; };
    if (exceeds(months, mostYears * 12) || exceeds(micros, mostYears * 366 * microsPerDay)) {
        throw RowFault{"is longer than the calendar"};
    }
    return {static_cast<std::int64_t>(months), static_cast<std::int64_t>(micros)};
}

Interval Interval::parse(std::string_view text) {
    static const QRegularExpression part(
        R"(\G\s*(?:([-+]?)(\d{1,9}):([0-5]?\d)(?::([0-5]?\d(?:\.\d{1,6})?))?|([-+]?\d{1,12}(?:\.\d{1,6})?)\s*([a-zA-Z]+))\s*)");
    const QString given = QString::fromUtf8(text);
    Interval total;
    qsizetype end = 0;
    for (const QRegularExpressionMatch& match : part.globalMatch(given)) {
        if (match.hasCaptured(5)) {
            total = total.plus(countOf(match.captured(5), unit(match.captured(6).toStdString())));
        }
        for (int at = 2; at <= 4 && match.hasCaptured(at); ++at) {
            total = total.plus(countOf(match.captured(1) + match.captured(at), unit(at == 2   ? "h"
                                                                                    : at == 3 ? "mi"
                                                                                              : "s")));
        }
        end = match.capturedEnd();
    }
    if (end == 0 || end != given.size()) {
        throw RowFault{"is not an interval, such as '3 days' or '1 year 2 months 04:30'"};
    }
    return total;
}

std::int64_t Interval::length() const {
    return months * daysPerMonth * microsPerDay + micros;
}

year_month_day dateOf(std::int64_t time) {
    return sys_days(floor<days>(microseconds(inCalendar(time))));
}

std::int64_t timeOfDay(std::int64_t time) {
    return (inCalendar(time) - earliestTime) % microsPerDay;
}

std::int64_t inCalendar(Int128 time) {
    constexpr std::int64_t end = sys_days(year(lastYear + 1) / 1 / 1).time_since_epoch().count() * microsPerDay;
    if (time < earliestTime || time >= end) {
        failOnCalendar();
    }
    return static_cast<std::int64_t>(time);
}

std::int64_t startOfDay(std::int64_t yearNumber, std::int64_t monthNumber, std::int64_t dayNumber) {
    if (yearNumber < 1 || yearNumber > lastYear) {
        failOnCalendar();
    }
    const year_month_day date{year(static_cast<int>(yearNumber)),
                              month(static_cast<unsigned>(std::clamp<std::int64_t>(monthNumber, 0, 13))),
                              day(static_cast<unsigned>(std::clamp<std::int64_t>(dayNumber, 0, 32)))};
    if (!date.ok()) {
        throw RowFault{"is not a day of the calendar"};
    }
    return sys_days(date).time_since_epoch().count() * microsPerDay;
}

std::int64_t shifted(std::int64_t time, Interval by) {
    if (std::abs(time) >= infiniteTime) {
        return time;
    }
    if (by.months != 0) {
        const year_month_day date = dateOf(time);
        const year_month month = date.year() / date.month() + months(by.months);
        time = timeOfDay(time) + startOfDay(static_cast<int>(month.year()), static_cast<unsigned>(month.month()),
                                            static_cast<unsigned>(std::min(date.day(), (month / last).day())));
    }
    return inCalendar(static_cast<Int128>(time) + by.micros);
}

} // namespace mw
