// Functions on dates, times and time zones.
#include "core/base/text.h"
#include "core/expr/functions/arithmetic.h"
#include "core/expr/functions/time_fields.h"
#include "core/expr/term_builder.h"
#include "core/job/parameters.h"
#include "core/values/plain_decimal.h"
#include "core/values/read_time.h"

#include <QTimeZone>

#include <cctz/time_zone.h>

namespace mw {
namespace {

constexpr Type microsAsSeconds{Kind::Decimal, Type::maxPrecision, 6};

struct Unit {
    static constexpr bool isPrepared = true;
    explicit Unit(Text name) : one(Interval::unit(name)) {}

    /// How many have begun since the calendar did, which was on a Monday.
    Integer numberOf(Integer time) const {
        if (one.months == 0) {
            return (inCalendar(time) - earliestTime) / one.micros;
        }
        const auto date = dateOf(time);
        return (static_cast<int>(date.year()) * 12 + static_cast<int>(static_cast<unsigned>(date.month())) - 1) /
               one.months;
    }

    Integer startOf(Integer time) const {
        if (std::abs(time) >= infiniteTime) {
            return time;
        }
        const Integer number = numberOf(time);
        return one.months == 0 ? earliestTime + number * one.micros
                               : startOfDay(number * one.months / 12, number * one.months % 12 + 1, 1);
    }

    Interval one;
};

struct Part {
    static constexpr bool isPrepared = true;
    explicit Part(Text given)
        : name(unitName(given)), isEpoch(name == "epoch"), isSecond(name == "second"),
          field(isEpoch ? nullptr : timeField(isSecond ? "microsecond" : given)) {}

    std::string name;
    bool isEpoch;
    bool isSecond;
    TimeField field;
};

Value seconds(Int128 micros, Room room) {
    return shortestDecimal(exact::convert({Value::number(micros), microsAsSeconds}, room));
}

Value extract(const Part& part, Integer time, Room room) {
    const Integer number = part.isEpoch ? inCalendar(time) : part.field(time);
    return part.isEpoch || part.isSecond ? seconds(number, room) : Value::number(number);
}

Value extract(const Part& part, Interval span, Room room) {
    if (part.isEpoch) {
        // A year has 365.25 days, where twelve months have 360.
        return seconds(span.length() + span.months / 12 * (21 * microsPerDay / 4), room);
    }
    if (part.name == "year" || part.name == "month") {
        return Value::number(part.name == "year" ? span.months / 12 : span.months % 12);
    }
    if (part.name == "day") {
        return Value::number(span.micros / microsPerDay);
    }
    if (!part.isSecond && part.name != "hour" && part.name != "minute") {
        throw RowFault{"asks for a field that an interval lacks"};
    }
    const Integer size = part.field(std::abs(span.micros) % microsPerDay) * (span.micros < 0 ? -1 : 1);
    return part.isSecond ? seconds(size, room) : Value::number(size);
}

Type typeOfPart(const Terms& arguments) {
    if (!arguments[0]->constant || arguments[0]->isNull()) {
        throw RowFault{"needs a constant for its field, such as 'year'"};
    }
    const Part part(arguments[0]->constant->text());
    return {part.isEpoch || part.isSecond ? Kind::Decimal : Kind::Integer};
}

/// A date stays one if whole days or months are added.
Type typeOfAdded(const Terms& arguments) {
    const Term& unit = *arguments[0];
    const bool isDays = unit.constant && !unit.isNull() && Unit(unit.constant->text()).one.micros % microsPerDay == 0;
    return isDays ? arguments[2]->type() : asTimestamp<2>(arguments);
}

/// A day that is borrowed comes from the earlier time's month.
Interval age(Integer time, Integer since) {
    if (time < since) {
        return age(since, time).times(-1);
    }
    const auto sinceMonth = dateOf(since).year() / dateOf(since).month();
    const Integer months = (dateOf(time).year() / dateOf(time).month() - sinceMonth).count();
    const Unit month("month");
    const Integer rest = (time - month.startOf(time)) - (since - month.startOf(since));
    const auto daysInMonth = static_cast<unsigned>((sinceMonth / std::chrono::last).day());
    return rest < 0 ? Interval{months - 1, rest + daysInMonth * microsPerDay} : Interval{months, rest};
}

class Zone {
public:
    static constexpr bool isPrepared = true;

    explicit Zone(Text given) {
        const std::string name = zoneName(given);
        const auto isPlain = [](unsigned char letter) {
            return std::isalnum(letter) != 0 || Text("/_+-").find(static_cast<char>(letter)) != Text::npos;
        };
        // The name becomes a path. Without a slash it is an abbreviation or an offset, whose meanings differ by tool.
        const bool isPlace = std::ranges::all_of(name, isPlain) && name.find('/') != Text::npos && name[0] != '/';
        if (!sameName(name, "utc") && !sameName(name, "gmt") && !(isPlace && cctz::load_time_zone(name, &zone_))) {
            throw RowFault{"has the unknown time zone " + quote(given) + ". Name it as in 'Europe/Oslo', or 'UTC'"};
        }
    }

    /// From an instant to the zone's clock, or the other way. A time that the clocks skip or repeat is standard time.
    Integer convert(Time time) const {
        const Integer micros = time.value.integer();
        if (std::abs(micros) >= infiniteTime) {
            return micros;
        }
        const Integer whole = (micros - earliestTime) / microsPerSecond + earliestTime / microsPerSecond;
        if (time.type.kind == Kind::TimestampTz) {
            const cctz::time_point<cctz::seconds> instant{cctz::seconds(whole)};
            return inCalendar(micros + zone_.lookup(instant).offset * microsPerSecond);
        }
        const auto date = dateOf(micros);
        const auto found = zone_.lookup(
            cctz::civil_second(static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                               static_cast<unsigned>(date.day()), 0, 0, timeOfDay(micros) / microsPerSecond));
        const auto instant = std::max(found.pre, found.post).time_since_epoch().count();
        return inCalendar(micros + (instant - whole) * microsPerSecond);
    }

private:
    cctz::time_zone zone_;
};

Type typeInZone(const Terms& arguments) {
    return {arguments[1]->type().kind == Kind::TimestampTz ? Kind::Timestamp : Kind::TimestampTz};
}

Integer makeTime(Integer day, Integer hour, Integer minute, Exact second, Arena& arena) {
    const Int128 micros =
        exact::round(second, microsAsSeconds.scale, Rounding::Nearest, {microsAsSeconds, arena}).number();
    if (hour < 0 || hour > 23 || minute < 0 || minute > 59 || micros < 0 || micros > 60 * microsPerSecond) {
        throw RowFault{"is not a time of day"};
    }
    return inCalendar(day + (hour * 60 + minute) * 60 * microsPerSecond + micros);
}

template <Kind Result>
TermPtr clock(TermBuilder& builder, Terms& /*none*/) {
    return builder.cast(builder.parameter(runTimeName), {{Result}});
}

TermPtr truncateInZone(TermBuilder& builder, Terms& arguments) {
    const TermPtr local = builder.call("timezone", {arguments[2], builder.cast(arguments[1], {{Kind::TimestampTz}})});
    return builder.call("timezone", {arguments[2], builder.call("date_trunc", {arguments[0], local})});
}

template <const std::string_view& Name>
TermPtr fieldOf(TermBuilder& builder, Terms& arguments) {
    return builder.call("date_part", {builder.text(Name), arguments[0]});
}

constexpr std::string_view yearName = "year";
constexpr std::string_view monthName = "month";
constexpr std::string_view dayName = "day";

} // namespace

std::string zoneName(Text given) {
    const QByteArray iana = QTimeZone::windowsIdToDefaultIanaId(QByteArrayView(given).toByteArray());
    return iana.isEmpty() ? std::string(given) : iana.toStdString();
}

std::vector<Function> timeFunctions() {
    return {
        {{"now", "current_timestamp"},
         "",
         "The parameter run_time, as a timestamptz.",
         {},
         {0, 0, clock<Kind::TimestampTz>}},
        {{"localtimestamp", "getdate", "getutcdate", "sysdate"},
         "",
         "The parameter run_time: a timestamp in UTC.",
         {},
         {0, 0, clock<Kind::Timestamp>}},
        {{"current_date"}, "", "The day of run_time, in UTC.", {}, {0, 0, clock<Kind::Date>}},
        {{"date_part", "extract", "datepart"},
         "field, time",
         "The year, quarter, month, week (ISO), day, hour, minute, second, dow (Sunday is 0), isodow, doy, isoyear, "
         "decade, century or epoch.",
         {scalar([](const Part& part, Time time, Room room) { return extract(part, time.value.integer(), room); },
                 typeOfPart),
          scalar([](const Part& part, Span span, Room room) { return extract(part, Interval::from(span.value), room); },
                 typeOfPart)}},
        {{"year"}, "time", "Its year.", {}, {1, 1, fieldOf<yearName>}},
        {{"month"}, "time", "Its month, from 1 to 12.", {}, {1, 1, fieldOf<monthName>}},
        {{"day"}, "time", "Its day of the month.", {}, {1, 1, fieldOf<dayName>}},
        {{"date_trunc"},
         "unit, time[, zone]",
         "The start of its year, quarter, month, week (Monday), day, hour, minute or second; of a timestamptz, in UTC "
         "or that zone.",
         {scalar([](const Unit& unit, Time time) { return unit.startOf(time.value.integer()); }, asTimestamp<1>)},
         {3, 3, truncateInZone}},
        {{"dateadd"},
         "unit, count, time",
         "The time that many units later.",
         {scalar([](const Unit& unit, Integer count,
                    Time time) { return shifted(time.value.integer(), unit.one.times(count)); },
                 typeOfAdded)}},
        {{"datediff"},
         "unit, from, to",
         "How many starts of that unit lie after the first time and not after the second.",
         {scalar([](const Unit& unit, Time from, Time to) {
             return unit.numberOf(to.value.integer()) - unit.numberOf(from.value.integer());
         })}},
        {{"age"},
         "time, since",
         "The interval between them in years, months and days, as for extract(year FROM age(now, born)).",
         {scalar([](Time time, Time since) { return age(time.value.integer(), since.value.integer()).value(); },
                 differenceOfTimes)}},
        {{"add_months"},
         "time, count",
         "That many months later. A day that the month lacks becomes its last.",
         {scalar([](Time time, Integer count) { return shifted(time.value.integer(), Interval::of(count, 0)); },
                 asArgument<0>)}},
        {{"last_day", "eomonth"},
         "time",
         "The last day of its month.",
         {scalar(
             [](Time time) {
                 const auto date = dateOf(time.value.integer());
                 return std::chrono::sys_days(date.year() / date.month() / std::chrono::last)
                            .time_since_epoch()
                            .count() *
                        microsPerDay;
             },
             gives<Kind::Date>)}},
        {{"make_date"},
         "year, month, day",
         "That date.",
         {scalar([](Integer year, Integer month, Integer day) { return startOfDay(year, month, day); },
                 gives<Kind::Date>)}},
        {{"make_timestamp"},
         "year, month, day, hour, minute, second",
         "That timestamp.",
         {scalar([](Integer year, Integer month, Integer day, Integer hour, Integer minute, Exact second,
                    Room room) { return makeTime(startOfDay(year, month, day), hour, minute, second, room.arena); },
                 gives<Kind::Timestamp>)}},
        {{"timezone"},
         "zone, time",
         "As time AT TIME ZONE zone: a timestamptz as that zone's clocks show it, or the instant that a timestamp is "
         "there.",
         {scalar([](const Zone& zone, Time time) { return zone.convert(time); }, typeInZone)}},
    };
}

} // namespace mw
