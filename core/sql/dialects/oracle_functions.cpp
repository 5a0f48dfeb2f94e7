// The functions of expressions in Oracle.
#include "core/sql/dialects/functions.h"

#include <fmt/core.h>

namespace mw::sql {
namespace {

/// Empty text would be null here, so it fails the statement, as a number that cannot be read.
std::string neverEmpty(const char* text, const char* areKnown = "{0} IS NOT NULL") {
    return fmt::format(
        "coalesce({}, CASE WHEN {} THEN to_char(to_number('Oracle has no empty text, from ' || {{0}})) END)", text,
        areKnown);
}

} // namespace

Patterns oracleFunctions() {
    const char* bothKnown = "{0} IS NOT NULL AND {1!}";
    const char* allKnown = "{0} IS NOT NULL AND {1!} AND {2!}";
    Patterns patterns{
        {"among", "({2?})"},
        {"sum", "sum({0})"},
        {"sum:float",
         "!adds floats in any order, which changes their sum. CAST them to a decimal, or run the job locally."},

        {"sum of integers", "{0} + {1}"},
        {"product of integers", "{0} * {1}"},
        {"quotient of integers", "trunc({0} / {1})"},
        {"/", "round({0} / {1}, 16)"},
        {"div", "({0} - mod({0}, {1})) / {1}"},
        {"checked", "CASE WHEN {0} IS INFINITE AND {1} IS NOT INFINITE AND {2} IS NOT INFINITE "
                    "THEN to_binary_double('Too large for the type float: ' || {1}) ELSE {0} END"},
        {"is nan", "{0} IS NAN"},
        {"as float", "to_binary_double({0})"},
        {"sign", "sign({0})"},
        {"sign:float", "CASE WHEN {0} = 0 OR {0} IS NAN THEN 0d ELSE to_binary_double(sign({0})) END"},
        {"round", "round({0}, {1})"},
        {"trunc", "trunc({0}, {1})"},
        {"round freely", "round({0}, {1})"},
        {"trunc freely", "trunc({0}, {1})"},
        {"round:float", "CASE WHEN abs({0} - trunc({0})) = 0.5d THEN 2 * round({0} / 2) ELSE round({0}) END"},
        {"trunc:float", "trunc({0})"},
        {"ceil", "ceil({0})"},
        {"power is long", exactPower},
        {"exact power", exactPower},
        {"digits", exactPower},
        {"ln", "ln({0})"},
        {"log", "log(10, {0})"},

        {"count of characters", "{0}"},
        {"length", "length({0})"},
        {"octet_length", "utl_raw.length(utl_i18n.string_to_raw({0}, 'AL32UTF8'))"},
        {"upper", "upper({0})"},
        {"lower", "lower({0})"},
        {"initcap", "initcap({0})"},
        {"trim", neverEmpty("trim({0})")},
        {"ltrim", neverEmpty("ltrim({0})")},
        {"rtrim", neverEmpty("rtrim({0})")},
        {"trim characters", neverEmpty("ltrim(rtrim({0}, {1}), {1})", bothKnown)},
        {"ltrim characters", neverEmpty("ltrim({0}, {1})", bothKnown)},
        {"rtrim characters", neverEmpty("rtrim({0}, {1})", bothKnown)},
        {"left", neverEmpty("substr({0}, 1, {1})", bothKnown)},
        {"right", neverEmpty("substr({0}, greatest(length({0}) - {1}, 0) + 1)", bothKnown)},
        {"substr", neverEmpty("substr({0}, {1} + 1)", bothKnown)},
        {"lpad", neverEmpty("substr(rpad({2}, {1} * 2, {2}), 1, {1} - length({0})) || "
                            "CASE WHEN {2} IS NOT NULL THEN substr({0}, 1, {1}) END",
                            allKnown)},
        {"rpad", neverEmpty("CASE WHEN {2} IS NOT NULL THEN substr({0} || rpad({2}, {1} * 2, {2}), 1, "
                            "{1} * sign(length({0}))) END",
                            allKnown)},
        {"replace", neverEmpty("CASE WHEN {1!} AND {2!} THEN replace({0}, {1}, {2}) END", allKnown)},
        // An empty list of characters would make the result null.
        {"translate",
         neverEmpty("CASE WHEN {1!} AND {2!} THEN translate({0}, chr(0) || {1}, chr(0) || {2}) END", allKnown)},
        {"strpos", "instr({0}, {1})"},
        {"starts_with", "instr({0}, {1}) = 1"},
        {"ends_with", "instr(substr({0}, greatest(length({0}) - length({1}), 0) + 1), {1}) = 1"},
        {"like", R"({0} LIKE {1} ESCAPE '\')"},
        {"like any", fixedLike},

        {"is endless", "1 = 0"},
        {"the hour", "extract(hour FROM {0})"},
        {"the minute", "extract(minute FROM {0})"},
        {"the microsecond", "extract(second FROM {0}) * 1000000"},
        {"the isodow", "trunc(CAST({0} AS date)) - trunc(CAST({0} AS date), 'IW') + 1"},
        {"seconds", "{0} / 1000000"},
        {"microseconds", "round({0} * 1000000)"},
        {"days between", "{1} - {0}"},
        {"microseconds between", "(((extract(day FROM {1} - {0}) * 24 + extract(hour FROM {1} - {0})) * 60 + "
                                 "extract(minute FROM {1} - {0})) * 60 + extract(second FROM {1} - {0})) * 1000000"},
        // add_months takes a month's last day to the last of another, however long that is.
        {"add months:date",
         "least(add_months({0}, {1}), add_months(trunc({0}, 'MM'), {1}) + extract(day FROM {0}) - 1)"},
        {"add months",
         "{0} + numtodsinterval(least(add_months(trunc(CAST({0} AS date)), {1}), add_months(trunc(CAST({0} AS date), "
         "'MM'), {1}) + extract(day FROM {0}) - 1) - trunc(CAST({0} AS date)), 'DAY')"},
        {"add days:date", "{0} + {1}"},
        {"add days", "{0} + numtodsinterval({1}, 'DAY')"},
        {"add microseconds", "{0} + numtodsinterval(trunc({1} / 86400000000), 'DAY') + "
                             "numtodsinterval(mod({1}, 86400000000) / 1000000, 'SECOND')"},
        {"first of month", "add_months(DATE '2000-01-01', ({0} - 2000) * 12 + {1} - 1)"},
        {"last_day", "last_day(trunc(CAST({0} AS date)))"},
        {"start of second", "{0} - numtodsinterval(mod(extract(second FROM {0}), 1), 'SECOND')"},
        {"in zone", "CAST({0} AT TIME ZONE {1} AS timestamp)"},
    };
    for (const auto& [name, code] :
         {std::pair{"sha1", "SHA1"}, {"sha256", "SHA256"}, {"sha512", "SHA512"}, {"md5", "MD5"}}) {
        patterns[name] = fmt::format("CASE WHEN {{0}} IS NOT NULL THEN lower(rawtohex(standard_hash("
                                     "utl_i18n.string_to_raw({{0}}, 'AL32UTF8'), '{}'))) END",
                                     code);
    }
    for (const char* field : {"year", "month", "day"}) {
        patterns[fmt::format("the {}", field)] = fmt::format("extract({} FROM {{0}})", field);
    }
    for (const auto& [field, code] : {std::pair{"quarter", "Q"}, {"week", "IW"}, {"isoyear", "IYYY"}, {"doy", "DDD"}}) {
        patterns[fmt::format("the {}", field)] = fmt::format("to_number(to_char({{0}}, '{}'))", code);
    }
    for (const auto& [unit, code] : {std::pair{"year", "YYYY"},
                                     {"quarter", "Q"},
                                     {"month", "MM"},
                                     {"week", "IW"},
                                     {"day", "DD"},
                                     {"hour", "HH24"},
                                     {"minute", "MI"}}) {
        patterns[fmt::format("start of {}", unit)] = fmt::format("CAST(trunc({{0}}, '{}') AS {{type}})", code);
    }
    return patterns;
}

} // namespace mw::sql
