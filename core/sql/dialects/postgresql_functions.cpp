// The functions of expressions in PostgreSQL.
#include "core/sql/dialects/functions.h"

#include <QString>

#include <fmt/core.h>

namespace mw::sql {
namespace {

/// Letter for letter, and whatever the server's locale.
std::string letterRoutine(const char* name, const char* forAscii, char32_t (*change)(char32_t)) {
    const auto [from, to] = letterTable(change);
    return fmt::format("CREATE OR REPLACE FUNCTION pg_temp.{0}(given text) RETURNS text LANGUAGE sql IMMUTABLE RETURN\n"
                       "    CASE WHEN octet_length(given) = length(given) THEN {1}(given COLLATE \"C\")\n"
                       "         ELSE translate({1}(given COLLATE \"C\"), '{2}', '{3}') END COLLATE \"default\"",
                       name, forAscii, from, to);
}

/// The characters, as they stand between the brackets of a regular expression.
std::string rangesOf(bool (*isMember)(char32_t)) {
    std::u32string ranges;
    for (char32_t letter = 1; letter <= QChar::LastValidCodePoint; ++letter) {
        if (isMember(letter) && (!isMember(letter - 1) || !isMember(letter + 1))) {
            ranges.append(isMember(letter - 1) ? U"-" : U"").append(1, letter);
        }
    }
    return QString::fromStdU32String(ranges).toStdString();
}

std::string categoryRoutine() {
    return fmt::format(
        "CREATE OR REPLACE FUNCTION pg_temp.mw_category(code text) RETURNS text LANGUAGE sql IMMUTABLE RETURN\n"
        "    CASE code WHEN 'L' THEN '{}'\n    WHEN 'N' THEN '{}'\n    WHEN 'Lu' THEN '{}'\n    WHEN 'Ll' THEN '{}' "
        "END",
        rangesOf(QChar::isLetter), rangesOf(QChar::isNumber), rangesOf(QChar::isUpper), rangesOf(QChar::isLower));
}

constexpr const char* initialsRoutine =
    R"(CREATE OR REPLACE FUNCTION pg_temp.mw_initials(given text) RETURNS text LANGUAGE sql IMMUTABLE STRICT RETURN
    CASE WHEN octet_length(given) = length(given) THEN initcap(given COLLATE "C") COLLATE "default" ELSE (
        SELECT string_agg(CASE WHEN substr(' ' || given, place, 1) COLLATE "C"
                                    ~ ('[' || pg_temp.mw_category('L') || pg_temp.mw_category('N') || ']')
                               THEN pg_temp.mw_small(substr(given, place, 1))
                               ELSE pg_temp.mw_capitals(substr(given, place, 1)) END, '' ORDER BY place)
        FROM generate_series(1, length(given)) place) COLLATE "default" END)";

} // namespace

Statements postgresqlRoutines(std::string_view statement) {
    static const std::map<std::string_view, std::string (*)()> routines{
        {"pg_temp.mw_capitals(", [] { return letterRoutine("mw_capitals", "upper", QChar::toUpper); }},
        {"pg_temp.mw_category(", categoryRoutine},
        {"pg_temp.mw_folded(", [] { return letterRoutine("mw_folded", "lower", QChar::toCaseFolded); }},
        {"pg_temp.mw_small(", [] { return letterRoutine("mw_small", "lower", QChar::toLower); }}};
    const bool hasInitials = statement.find("pg_temp.mw_initials(") != std::string_view::npos;
    Statements needed;
    for (const auto& [name, define] : routines) {
        if (statement.find(name) != std::string_view::npos ||
            (hasInitials && std::string_view(initialsRoutine).find(name) != std::string_view::npos)) {
            needed.push_back(define());
        }
    }
    return needed + (hasInitials ? Statements{initialsRoutine} : Statements());
}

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
        {"ceil", "ceil({0})"},
        {"power is long", "greatest(min_scale({0}), log(greatest(abs(CAST({0} AS numeric)), 1))) * {1} > {2}"},
        {"exact power", "trim_scale(power(round({0}, CAST(min_scale({0}) * {1} AS integer)), {1}))"},
        {"digits", "length(translate(CAST({0} AS text), '-.', ''))"},
        {"ln", "ln({0})"},
        {"log", "log({0})"},
        {"log to base", "CAST(log(round(CAST(CAST({0} AS text) AS numeric), 350), CAST(CAST({1} AS text) AS numeric)) "
                        "AS double precision)"},
        {"as float", "CAST({0} AS {type})"},
        {"to_char of a number", "to_char({0}, {1})"},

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
        {"like", R"({0} COLLATE "C" LIKE {1})"},
        {"like any", R"({0} COLLATE "C" LIKE {1} ESCAPE {2})"},
        {"unicode category", "pg_temp.mw_category({0})"},
        {"regexp_like", R"({0} COLLATE "C" ~ {1})"},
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
    for (const std::string kind : {"", " longest"}) {
        patterns["regexp_count" + kind] = R"(regexp_count({0} COLLATE "C", {1}))";
        patterns["regexp_replace" + kind] = R"(regexp_replace({0} COLLATE "C", {1}, {3}, {5}) COLLATE "default")";
        patterns["regexp_substr" + kind] = R"(regexp_substr({0} COLLATE "C", {1}, 1, 1, '', {3}) COLLATE "default")";
        patterns["regexp_substr further" + kind] =
            R"(regexp_substr({0} COLLATE "C", {1}, CAST({4} AS integer), CAST({5} AS integer), '', {3}) COLLATE "default")";
    }
    return patterns;
}

} // namespace mw::sql
