// The functions of expressions in SQL Server 2019.
#include "core/sql/dialects/functions.h"

#include <fmt/core.h>

namespace mw::sql {
namespace {

/// SQL Server gives up decimals where a result could outgrow 38 digits. So an operand gets a type that leaves room, and
/// one that would be rounded fails the statement, as a number that cannot be read.
std::string exact(const char* number, int precision, int scale) {
    return fmt::format(
        "CAST(CASE WHEN round({0}, {2}, 1) <> {0} THEN CAST(concat({0}, ' has more than {2} decimals') AS tinyint) "
        "ELSE {0} END AS decimal({1},{2}))",
        number, precision, scale);
}

/// By code point, in which a character is never two halves.
std::string whole(const char* text) {
    return fmt::format("CAST({} AS nvarchar(max)) COLLATE Latin1_General_100_CS_AS_SC", text);
}

std::string binary(const char* text) {
    return fmt::format("CAST({} AS nvarchar(max)) COLLATE Latin1_General_100_BIN2", text);
}

/// len leaves out spaces at the end.
std::string lengthOf(const char* text) {
    return fmt::format("(len({} + N'.') - 1)", whole(text));
}

std::string plainText(const std::string& text) {
    return text + " COLLATE DATABASE_DEFAULT";
}

} // namespace

Patterns sqlServerFunctions() {
    const std::string left = exact("{0}", 38, 16);
    const std::string right = exact("{1}", 38, 16);
    const std::string utf8 = "CAST(CAST({0} AS nvarchar(max)) COLLATE Latin1_General_100_BIN2_UTF8 AS varchar(max))";
    const std::string fill = "left(replicate(" + whole("{2}") + ", {1}), CASE WHEN {1} > " + lengthOf("{0}") +
                             " THEN {1} - " + lengthOf("{0}") + " ELSE 0 END)";
    const std::string cut = "left(" + whole("{0}") + ", {1})";
    // A binary collation counts the halves of a character beyond U+FFFF.
    const std::string upToMatch =
        "left(" + binary("{0}") + ", charindex(" + binary("{1}") + ", " + binary("{0}") + "))";
    const std::string withoutHalves = "CASE WHEN charindex(N'_', {1}) > 0 AND datalength(" + binary("{0}") +
                                      ") / 2 > " + lengthOf("{0}") +
                                      " THEN CAST(CAST(N'LIKE would take a character for two, in ' + left({0}, 100) AS "
                                      "int) AS nvarchar(max)) ELSE {0} END";
    Patterns patterns{
        {"among", "({2?})"},
        {"count({0})", "count_big({0})"},
        {"count distinct", "count_big(DISTINCT {0})"},
        {"count distinct:text", "count_big(DISTINCT CAST(CAST({0} AS nvarchar(max)) + N'.' AS varbinary(max)))"},
        {"sum", "sum(CAST({0} AS {type}))"},
        {"sum:plain decimal", "sum(" + left + ')'},
        {"sum:float",
         "!adds floats in any order, which changes their sum. CAST them to a decimal, or run the job locally."},

        {"sum of integers", "CAST({0} AS bigint) + {1}"},
        {"product of integers", "CAST({0} AS bigint) * {1}"},
        // A constant beyond 32 bits is a decimal, and would give a fraction.
        {"quotient of integers", "CAST({0} AS bigint) / CAST({1} AS bigint)"},
        {"plain +", left + " + " + right},
        {"plain -", left + " - " + right},
        {"plain *", exact("{0}", 19, 8) + " * " + exact("{1}", 18, 8)},
        {"long +", "CAST({0} AS {type}) + CAST({1} AS {type})"},
        {"long -", "CAST({0} AS {type}) - CAST({1} AS {type})"},
        {"long *", longProduct},
        // These types give a quotient of 17 decimals.
        {"/", "CAST(" + exact("{0}", 38, 23) + " / " + exact("{1}", 38, 6) + " AS decimal(38,16))"},
        {"div", "CAST(({0} - {0} % {1}) / {1} AS decimal(38,0))"},
        {"checked", "{0}"},
        {"is nan", "1 = 0"},
        {"as float", "CAST({0} AS float)"},
        {"sign", "CAST(sign({0}) AS bigint)"},
        {"sign:float", "sign({0})"},
        // round keeps the type of its argument, which has no room for 9.5 to become 10.
        {"round", "round({0} + 0, {1})"},
        {"trunc", "round({0}, {1}, 1)"},
        {"round freely", "round({0} + 0, {1})"},
        {"trunc freely", "round({0}, {1}, 1)"},
        {"round:float",
         "CASE WHEN abs({0} - round({0}, 0, 1)) = 0.5 THEN 2 * round({0} / 2, 0) ELSE round({0}, 0) END"},
        {"trunc:float", "round({0}, 0, 1)"},
        {"ceil", "ceiling({0})"},
        {"power is long", exactPower},
        {"exact power", exactPower},
        {"digits", exactPower},
        {"ln", "log({0})"},
        {"log", "log10({0})"},

        {"count of characters", "CAST({0} AS int)"},
        {"length", lengthOf("{0}")},
        {"octet_length", "datalength(" + utf8 + ')'},
        {"upper", plainText("upper(" + whole("{0}") + ')')},
        {"lower", plainText("lower(" + whole("{0}") + ')')},
        {"trim", "trim({0})"},
        {"ltrim", "ltrim({0})"},
        {"rtrim", "rtrim({0})"},
        {"left", plainText(cut)},
        {"right", plainText("right(" + whole("{0}") + ", {1})")},
        {"substr", plainText("substring(" + whole("{0}") + ", {1} + 1, 1000000000)")},
        {"lpad", plainText('(' + fill + " + " + cut + ')')},
        {"rpad", plainText('(' + cut + " + " + fill + ')')},
        {"concat_ws", "concat_ws({*}, NULL)"},
        {"replace", plainText("replace(" + binary("{0}") + ", " + binary("{1}") + ", " + binary("{2}") + ')')},
        {"starts_with", "CAST(left(" + binary("{0}") + ", datalength(" + binary("{1}") +
                            ") / 2) + N'.' AS varbinary(max)) = CAST(" + binary("{1}") + " + N'.' AS varbinary(max))"},
        {"ends_with", "CAST(right(" + binary("{0}") + ", datalength(" + binary("{1}") +
                          ") / 2) + N'.' AS varbinary(max)) = CAST(" + binary("{1}") + " + N'.' AS varbinary(max))"},
        {"strpos",
         "CASE WHEN datalength({1}) = 0 AND {0} IS NOT NULL THEN 1 ELSE " + lengthOf(upToMatch.c_str()) + " END"},
        {"repeat", plainText("replicate(" + whole("{0}") + ", {1})")},
        {"reverse", plainText("reverse(" + whole("{0}") + ')')},
        {"like", binary(withoutHalves.c_str()) + R"( LIKE replace({1}, N'[', N'\[') ESCAPE N'\')"},
        {"like any", fixedLike},

        {"is endless", "1 = 0"},
        {"the microsecond", "datepart(second, {0}) * 1000000 + datepart(microsecond, {0})"},
        // The calendar starts on a Monday, whatever DATEFIRST says.
        {"the isodow", "datediff(day, CAST('0001-01-01' AS date), {0}) % 7 + 1"},
        {"the isoyear", "year(dateadd(day, 3 - datediff(day, CAST('0001-01-01' AS date), {0}) % 7, {0}))"},
        {"seconds", "CAST({0} AS decimal(19,0)) * 0.000001"},
        {"microseconds", "CAST(CAST({0} AS decimal(25,6)) * 1000000 AS decimal(31,0))"},
        {"days between", "datediff_big(day, {0}, {1})"},
        {"microseconds between", "datediff_big(microsecond, {0}, {1})"},
        {"add months", "dateadd(month, {1}, {0})"},
        {"add days", "dateadd(day, {1}, {0})"},
        // dateadd takes no count beyond 32 bits.
        {"add microseconds",
         "dateadd(microsecond, CAST({1} AS bigint) % 60000000, dateadd(minute, CAST({1} AS bigint) / 60000000 % 1440, "
         "dateadd(day, CAST({1} AS bigint) / 60000000 / 1440, {0})))"},
        {"first of month", "datefromparts({0}, {1}, 1)"},
        {"last_day", "eomonth({0})"},
    };
    for (const auto& [name, code] :
         {std::pair{"md5", "MD5"}, {"sha1", "SHA1"}, {"sha256", "SHA2_256"}, {"sha512", "SHA2_512"}}) {
        patterns[name] = fmt::format("lower(convert(varchar(128), hashbytes('{}', {}), 2))", code, utf8);
    }
    for (const std::string unit :
         {"year", "quarter", "month", "week", "day", "hour", "minute", "second", "millisecond"}) {
        const std::string code = unit == "week" ? "iso_week" : unit;
        patterns["the " + unit] = "datepart(" + code + ", {0})";
    }
    const std::string origin = "CAST('0001-01-01' AS date)";
    for (const char* unit : {"year", "quarter", "month", "day"}) {
        patterns[fmt::format("start of {}", unit)] =
            fmt::format("CAST(dateadd({0}, datediff({0}, {1}, {{0}}), {1}) AS {{type}})", unit, origin);
    }
    patterns["start of week"] =
        fmt::format("CAST(dateadd(day, datediff(day, {0}, {{0}}) / 7 * 7, {0}) AS {{type}})", origin);
    for (const char* unit : {"hour", "minute", "second", "millisecond"}) {
        patterns[fmt::format("start of {}", unit)] = fmt::format(
            "dateadd({0}, datediff({0}, CAST({{0}} AS date), {{0}}), CAST(CAST({{0}} AS date) AS {{type}}))", unit);
    }
    patterns["the doy"] = "datepart(dayofyear, {0})";
    return patterns;
}

} // namespace mw::sql
