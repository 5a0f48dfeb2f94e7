#include "core/expr/functions/time_fields.h"

#include "core/base/text.h"
#include "core/expr/interval.h"
#include "core/expr/term.h"

#include <map>

namespace mw {
namespace {

using namespace std::chrono;
using Integer = std::int64_t;

Integer yearOf(Integer time) {
    return static_cast<int>(dateOf(time).year());
}

Integer monthOf(Integer time) {
    return static_cast<unsigned>(dateOf(time).month());
}

Integer weekdayOf(Integer time) {
    return weekday(dateOf(time)).iso_encoding();
}

Integer dayOfYear(Integer time) {
    const year_month_day date = dateOf(time);
    return (sys_days(date) - sys_days(date.year() / 1 / 1)).count() + 1;
}

/// A week belongs to the year that has its Thursday.
Integer thursdayOf(Integer time) {
    return time + (4 - weekdayOf(time)) * microsPerDay;
}

} // namespace

TimeField timeField(std::string_view name) {
    static const std::map<std::string, TimeField> fields{
        {"year", yearOf},
        {"quarter", [](Integer time) { return (monthOf(time) + 2) / 3; }},
        {"month", monthOf},
        {"day", [](Integer time) -> Integer { return static_cast<unsigned>(dateOf(time).day()); }},
        {"hour", [](Integer time) { return timeOfDay(time) / microsPerSecond / 3600; }},
        {"minute", [](Integer time) { return timeOfDay(time) / microsPerSecond / 60 % 60; }},
        {"second", [](Integer time) { return timeOfDay(time) / microsPerSecond % 60; }},
        {"microsecond", [](Integer time) { return timeOfDay(time) % (60 * microsPerSecond); }},
        {"dow", [](Integer time) { return weekdayOf(time) % 7; }},
        {"isodow", weekdayOf},
        {"doy", dayOfYear},
        {"week", [](Integer time) { return (dayOfYear(thursdayOf(time)) + 6) / 7; }},
        {"isoyear", [](Integer time) { return yearOf(thursdayOf(time)); }},
        {"decade", [](Integer time) { return yearOf(time) / 10; }},
        {"century", [](Integer time) { return (yearOf(time) + 99) / 100; }}};
    const auto found = fields.find(unitName(name));
    if (found == fields.end()) {
        throw RowFault{
            "has the unknown field " + quote(name) +
            ". Use year, quarter, month, week, day, hour, minute, second, dow, isodow, doy, isoyear or epoch"};
    }
    return found->second;
}

} // namespace mw
