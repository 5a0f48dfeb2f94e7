// The functions of expressions in PostgreSQL.
#include "core/sql/dialects/functions.h"

#include <fmt/core.h>

namespace mw::sql {

Patterns postgresqlFunctions() {
    Patterns patterns{
        {"fence", "\nOFFSET 0"},
        {"among", "{0} IN ({1})"},

        {"sum", "CAST(sum({0}) AS {type})"},
        {"sum:float", "sum({0} ORDER BY {1})"},

        // A stored integer may be narrower than bigint, and so is a constant.
        {"sum of integers", "CAST({0} AS bigint) + {1}"},
        {"product of integers", "CAST({0} AS bigint) * {1}"},
        {"quotient of integers", "{0} / {1}"},
        {"plain +", "{0} + {1}"},
        {"plain -", "{0} - {1}"},
        {"plain *", "{0} * {1}"},
        {"long +", "{0} + {1}"},
        {"long -", "{0} - {1}"},
        {"long *", "{0} * {1}"},
        {"coarse *", "{0} * {1}"},
        // The operator picks a scale of its own, and rounding that again could go wrong.
        {"/", "trim_scale(round(div({0} * 1e17, {1}) * 1e-17, 16))"},
        {"div", "div({0}, {1})"},
        {"checked", "{0}"},
        {"is nan", "{0} = 'NaN'"},
        {"float as decimal", "CAST({0} AS numeric)"},
        {"sign", "CAST(sign(CAST({0} AS numeric)) AS bigint)"},
        {"sign:float", "sign({0})"},
        {"round", "round({0}, CAST({1} AS integer))"},
        {"trunc", "trunc({0}, CAST({1} AS integer))"},
        {"round:float", "round({0})"},
        {"trunc:float", "trunc({0})"},
        {"round freely", "round({0}, CAST(CASE WHEN {1} > scale({0}) THEN scale({0}) ELSE {1} END AS integer))"},
        {"trunc freely", "trunc({0}, CAST(CASE WHEN {1} > scale({0}) THEN scale({0}) ELSE {1} END AS integer))"},
        {"floor", "floor({0})"},
        {"ceil", "ceil({0})"},
        {"power", "power({0}, {1})"},
        {"power is long", "greatest(min_scale({0}), log(greatest(abs(CAST({0} AS numeric)), 1))) * {1} > {2}"},
        {"exact power", "trim_scale(power(round({0}, CAST(min_scale({0}) * {1} AS integer)), {1}))"},
        {"digits", "length(translate(CAST({0} AS text), '-.', ''))"},
        {"sqrt", "sqrt({0})"},
        {"exp", "exp({0})"},
        {"ln", "ln({0})"},
        {"log", "log({0})"},
        {"log to base", "CAST(log(round(CAST(CAST({0} AS text) AS numeric), 350), CAST(CAST({1} AS text) AS numeric)) "
                        "AS double precision)"},
        {"number picture", "to_char({0}, {1})"},

        {"count of characters", "CAST({0} AS integer)"},
        {"length", "length({0})"},
        {"octet_length", "octet_length(convert_to({0}, 'UTF8'))"},
        {"upper", "pg_temp.mw_capitals({0})"},
        {"lower", "pg_temp.mw_small({0})"},
        {"initcap", "pg_temp.mw_initials({0})"},
        {"trim", "btrim({0})"},
        {"ltrim", "ltrim({0})"},
        {"rtrim", "rtrim({0})"},
        {"trim characters", "btrim({0}, {1})"},
        {"ltrim characters", "ltrim({0}, {1})"},
        {"rtrim characters", "rtrim({0}, {1})"},
        {"left", "left({0}, {1})"},
        {"right", "right({0}, {1})"},
        {"substr", "substr({0}, {1} + 1)"},
        {"lpad", "lpad({0}, {1}, {2})"},
        {"rpad", "rpad({0}, {1}, {2})"},
        {"concat_ws", "concat_ws({*})"},
        {"replace", "replace({0}, {1}, {2})"},
        {"translate", "translate({0}, {1}, {2})"},
        {"split_part", "split_part({0}, {1}, {2})"},
        {"strpos", R"(strpos({0} COLLATE "C", {1}))"},
        {"starts_with", R"(starts_with({0} COLLATE "C", {1}))"},
        {"ends_with", R"(right({0}, length({1})) COLLATE "C" = {1})"},
        {"repeat", "repeat({0}, {1})"},
        {"reverse", "reverse({0})"},
        {"normalize", "normalize({0}, NFC)"},
        {"ascii", "ascii({0})"},
        {"chr", "chr(CAST({0} AS integer))"},
        {"is_spaces",
         R"({0} COLLATE "C" ~ '^[\t-\r \u0085\u00A0\u1680\u2000-\u200A\u2028\u2029\u202F\u205F\u3000]+$')"},
        {"md5", "md5({0})"},
        {"sha1", "!has no SHA-1 of its own. Use sha256 or md5, or run the job locally."},
        {"sha256", "encode(sha256(convert_to({0}, 'UTF8')), 'hex')"},
        {"sha512", "encode(sha512(convert_to({0}, 'UTF8')), 'hex')"},

        {"is endless", "NOT isfinite({0})"},
        {"the microsecond", "CAST(extract(microseconds FROM {0}) AS bigint)"},
        {"seconds", "trim_scale({0} * 0.000001)"},
        {"microseconds", "round({0} * 1e6)"},
        {"days between", "CAST({1} - {0} AS bigint)"},
        {"microseconds between", "CAST(extract(epoch FROM {1} - {0}) * 1000000 AS bigint)"},
        {"add months", "CAST({0} + {1} * INTERVAL '1 month' AS {type})"},
        {"add days", "{0} + {1} * INTERVAL '1 day'"},
        {"add days:date", "{0} + CAST({1} AS integer)"},
        // An interval is multiplied as a float, which holds whole seconds exactly.
        {"add microseconds", "{0} + {1} / 1000000 * INTERVAL '1 second' + {1} % 1000000 * INTERVAL '1 microsecond'"},
        {"first of month", "make_date(CAST({0} AS integer), CAST({1} AS integer), 1)"},
        {"last_day", "CAST(date_trunc('month', CAST({0} AS timestamp)) + INTERVAL '1 month -1 day' AS date)"},
        {"in zone", "{0} AT TIME ZONE {1}"},
        {"from zone", "{0} AT TIME ZONE {1}"},
    };
    for (const char* field :
         {"year", "quarter", "month", "week", "day", "hour", "minute", "isodow", "doy", "isoyear"}) {
        patterns[fmt::format("the {}", field)] = fmt::format("CAST(extract({} FROM {{0}}) AS bigint)", field);
    }
    for (const char* unit : {"year", "quarter", "month", "week", "day", "hour", "minute", "second", "millisecond"}) {
        patterns[fmt::format("start of {}", unit)] = fmt::format("date_trunc('{}', {{0}})", unit);
    }
    return patterns;
}

} // namespace mw::sql
