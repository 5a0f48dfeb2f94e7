// Lengths of time, and moving a time by one. Months are kept apart, since they differ in length.
#pragma once

#include "core/values/value.h"

#include <chrono>

namespace mw {

struct Interval {
    std::int64_t months = 0;
    std::int64_t micros = 0;

    /// These throw a RowFault for what is no interval, or one longer than the calendar.
    static Interval parse(std::string_view text);
    static Interval of(Int128 months, Int128 micros);
    /// One of the unit, by its name: "day", "hours".
    static Interval unit(std::string_view name);

    static Interval from(Value value) { return {static_cast<std::int64_t>(value.number() >> 64), value.integer()}; }
    Value value() const {
        return Value::number(static_cast<Int128>(months) << 64 | static_cast<std::uint64_t>(micros));
    }

    Interval times(Int128 factor) const { return of(months * factor, micros * factor); }
    Interval plus(Interval other) const { return of(months + other.months, micros + other.micros); }
    /// For comparing, with a month as 30 days.
    std::int64_t length() const;
};

/// A unit's name in the singular and in lower case, for any of its usual spellings. Others come back as they are.
std::string unitName(std::string_view name);

/// Throws a RowFault for infinity.
std::chrono::year_month_day dateOf(std::int64_t time);
std::int64_t timeOfDay(std::int64_t time);
/// These throw a RowFault outside the years 1 to 9999.
std::int64_t inCalendar(Int128 time);
std::int64_t startOfDay(std::int64_t year, std::int64_t month, std::int64_t day);
/// A day that the month lacks becomes its last. Infinity stays what it is.
std::int64_t shifted(std::int64_t time, Interval by);

} // namespace mw
