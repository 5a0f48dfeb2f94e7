// The functions of expressions in Trino.
#include "core/sql/dialects/functions.h"

#include <fmt/core.h>

namespace mw::sql {
namespace {

/// Trino gives up decimals where a result could outgrow 38 digits, so plain decimals are worked out in ways that are
/// exact or fail.
std::string exact(const std::string& number) {
    return fmt::format("CAST(IF(round({0}, 16) <> {0}, fail('A number needs more than 16 decimals. Round it, or CAST "
                       "its parts to a type such as decimal(18,6)'), {0}) AS decimal(38,16))",
                       number);
}

/// `body` sees the two arguments as a and b.
std::string withBoth(const std::string& first, const std::string& second, const std::string& body) {
    return fmt::format("zip_with(ARRAY[{}], ARRAY[{}], (a, b) -> {})[1]", first, second, body);
}

Patterns plainArithmetic() {
    const std::string left = exact("{0}");
    const std::string right = exact("{1}");
    const auto whole = [](const char* name) { return fmt::format("CAST(truncate({}) AS decimal(20,0))", name); };
    const auto fraction = [](const char* name) { return fmt::format("CAST({} % 1 AS decimal(16,16))", name); };
    const auto term = [](const std::string& one, const std::string& other) {
        return fmt::format("CAST({} * {} AS decimal(38,16))", one, other);
    };
    const auto units = [](const std::string& number) {
        return fmt::format("CAST(replace(CAST({} AS varchar), '.') AS decimal(38,0))", number);
    };
    const auto quotient = [](const std::string& dividend, const char* type) {
        return fmt::format("CAST(({0} - {0} % b) / b AS {1})", dividend, type);
    };
    // Long division, eight and then nine digits at a time.
    const std::string decimals = fmt::format(
        "CAST(CAST({} * 1000000000 + {} AS decimal(17,0)) * DECIMAL '0.00000000000000001' AS decimal(17,16))",
        quotient("a % b * 100000000", "bigint"), quotient("a % b * 100000000 % b * 1000000000", "bigint"));
    return {{"plain +", left + " + " + right},
            {"plain -", left + " - " + right},
            {"plain *", withBoth(left, right,
                                 term(whole("a"), whole("b")) + " + " + term(whole("a"), fraction("b")) + " + " +
                                     term(fraction("a"), whole("b")) + " + " +
                                     exact('(' + fraction("a") + " * " + fraction("b") + ')'))},
            {"/", withBoth(units(left), units(right), quotient("a", "decimal(21,0)") + " + " + decimals)},
            {"div", withBoth(units(left), units(right), quotient("a", "decimal(22,0)"))}};
}

} // namespace

Patterns trinoFunctions() {
    const std::string small = "CAST({1} AS integer)";
    const std::string longest =
        "!finds the first match of a regular expression with a choice or a repeated group, and not "
        "the longest. Write the pattern without them, or run the job locally.";
    Patterns patterns{
        {"among", "{0} IN ({1})"},
        {"among:float", "({2?})"},
        {"sum", "CAST(sum(CAST({0} AS {type})) AS {type})"},
        {"sum:plain decimal", "sum(" + exact("{0}") + ')'},
        {"sum:float", "sum({0} ORDER BY {1})"},

        {"sum of integers", "CAST({0} AS bigint) + {1}"},
        {"product of integers", "CAST({0} AS bigint) * {1}"},
        {"quotient of integers", "{0} / {1}"},
        {"long +", "CAST({0} AS {type}) + CAST({1} AS {type})"},
        {"long -", "CAST({0} AS {type}) - CAST({1} AS {type})"},
        {"long *", longProduct},
        {"checked", "IF(is_infinite({0}) AND is_finite({1}) AND is_finite({2}), "
                    "fail('A result is too large for the type float'), {0})"},
        {"is nan", "is_nan({0})"},
        {"as float", "CAST(CAST({0} AS varchar) AS double)"},
        {"float as decimal",
         "CAST(transform(ARRAY[regexp_replace(format('%.40f', CAST(format('%.14e', {0}) AS double)), "
         R"('0+$')], v -> IF(regexp_like(v, '\.\d\d\d\d\d\d\d\d\d\d\d\d\d\d\d\d\d'), )"
         "fail('The number ' || v || ' needs more than 16 decimals. Round it'), v))[1] AS decimal(38,16))"},
        {"sign", "CAST(sign({0}) AS bigint)"},
        {"sign:float", "IF(is_nan({0}), 0e0, sign({0}))"},
        {"round", "round({0}, " + small + ')'},
        {"trunc", "truncate({0}, " + small + ')'},
        {"round freely", "round({0}, " + small + ')'},
        {"trunc freely", "truncate({0}, " + small + ')'},
        {"round:float", "IF(abs({0} - truncate({0})) = 0.5e0, 2 * round({0} / 2), round({0}))"},
        {"trunc:float", "truncate({0})"},
        {"ceil", "ceiling({0})"},
        {"power is long", exactPower},
        {"exact power", exactPower},
        {"digits", exactPower},
        {"ln", "ln({0})"},
        {"log", "log10({0})"},

        {"count of characters", "CAST({0} AS bigint)"},
        {"length", "length({0})"},
        {"octet_length", "length(to_utf8({0}))"},
        {"upper", "upper({0})"},
        {"lower", "lower({0})"},
        {"initcap",
         R"(regexp_replace({0}, U&'([\005Cp\007BL}\005Cp\007BN}]+)', w -> upper(substr(w[1], 1, 1)) || lower(substr(w[1], 2))))"},
        {"trim", "trim({0}, ' ')"},
        {"ltrim", "ltrim({0}, ' ')"},
        {"rtrim", "rtrim({0}, ' ')"},
        {"trim characters", "trim({0}, {1})"},
        {"ltrim characters", "ltrim({0}, {1})"},
        {"rtrim characters", "rtrim({0}, {1})"},
        {"left", "substr({0}, 1, {1})"},
        {"right", "substr({0}, greatest(length({0}) - {1}, 0) + 1)"},
        {"substr", "substr({0}, {1} + 1)"},
        {"lpad", "lpad({0}, {1}, {2})"},
        {"rpad", "rpad({0}, {1}, {2})"},
        {"concat_ws", "concat_ws({*})"},
        {"replace", "IF({1} = '' AND {2} IS NOT NULL, {0}, replace({0}, {1}, {2}))"},
        {"translate", "translate({0}, {1}, {2})"},
        {"split_part", "IF({0} IS NOT NULL AND {1} IS NOT NULL, "
                       "coalesce(element_at(IF({1} = '', ARRAY[{0}], split({0}, {1})), {2}), ''))"},
        {"strpos", "strpos({0}, {1})"},
        {"starts_with", "starts_with({0}, {1})"},
        {"ends_with", "starts_with(reverse({0}), reverse({1}))"},
        {"repeat", "IF({0} = '' AND {1} IS NOT NULL, '', rpad('', length({0}) * {1}, {0}))"},
        {"reverse", "reverse({0})"},
        {"normalize", "normalize({0}, NFC)"},
        {"ascii", "IF({0} = '', 0, codepoint(CAST(substr({0}, 1, 1) AS varchar(1))))"},
        {"chr", "chr({0})"},
        {"is_spaces",
         R"(regexp_like({0}, '\A[\t-\r \u0085\u00A0\u1680\u2000-\u200A\u2028\u2029\u202F\u205F\u3000]+\z'))"},
        {"like", R"({0} LIKE {1} ESCAPE '\')"},
        {"like any", fixedLike},
        {"regexp_like", "regexp_like({0}, '(?s)' || {2})"},
        {"regexp_replace", "regexp_replace({0}, '(?s)' || {2}, {4})"},
        {"regexp_substr", "regexp_extract({0}, '(?s)' || {2}, {3})"},
        {"regexp_count", "cardinality(regexp_extract_all({0}, '(?s)' || {2}))"},
        {"regexp_replace longest", longest},
        {"regexp_substr longest", longest},
        {"regexp_count longest", longest},

        {"is endless", "FALSE"},
        {"seconds", "CAST({0} AS decimal(19,0)) * DECIMAL '0.000001'"},
        {"microseconds", "CAST(CAST({0} AS decimal(25,6)) * 1000000 AS decimal(31,0))"},
        {"days between", "date_diff('day', {0}, {1})"},
        {"add months", "date_add('month', {1}, {0})"},
        {"add days", "date_add('day', {1}, {0})"},
        {"first of month", "date_add('month', ({0} - 2000) * 12 + {1} - 1, DATE '2000-01-01')"},
        {"last_day", "last_day_of_month(CAST({0} AS date))"},
        {"in zone", "CAST(at_timezone({0}, {1}) AS {type})"},
        {"from zone",
         "!takes a time that the clocks repeat as summer time, where Mapwright takes standard time. Do without "
         "AT TIME ZONE on a timestamp, or run the job locally."},
    };
    // Its functions on times count milliseconds at the finest.
    const auto belowSecond = [](const char* time) {
        return fmt::format("CAST(substr(CAST(CAST({} AS timestamp(6)) AS varchar), 21, 6) AS bigint)", time);
    };
    patterns["the microsecond"] = "second({0}) * 1000000 + " + belowSecond("{0}");
    patterns["microseconds between"] =
        "date_diff('second', date_trunc('second', {0}), date_trunc('second', {1})) * 1000000 + " + belowSecond("{1}") +
        " - " + belowSecond("{0}");
    const std::string micros = '(' + belowSecond("{0}") + " + {1})";
    const std::string rest = "(" + micros + " % 1000000 + 1000000) % 1000000";
    patterns["add microseconds"] =
        "CAST(substr(CAST(CAST(date_add('second', (" + micros + " - " + rest +
        ") / 1000000, date_trunc('second', {0})) AS timestamp(6)) AS varchar), 1, 20) || lpad(CAST(" + rest +
        " AS varchar), 6, '0') AS {type})";
    for (const char* hash : {"md5", "sha1", "sha256", "sha512"}) {
        patterns[hash] = fmt::format("lower(to_hex({}(to_utf8({{0}}))))", hash);
    }
    for (const char* field : {"year", "quarter", "month", "week", "day", "hour", "minute", "doy"}) {
        patterns[fmt::format("the {}", field)] = fmt::format("{}({{0}})", field);
    }
    patterns["the isodow"] = "day_of_week({0})";
    patterns["the isoyear"] = "year_of_week({0})";
    for (const char* unit : {"year", "quarter", "month", "week", "day", "hour", "minute", "second", "millisecond"}) {
        patterns[fmt::format("start of {}", unit)] = fmt::format("date_trunc('{}', {{0}})", unit);
    }
    return patterns + plainArithmetic();
}

} // namespace mw::sql
