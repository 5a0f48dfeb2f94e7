// Trino, with tables in Iceberg. It has no temporary tables and no transactions, and works a CTE out at each use.
#include "core/sql/dialects/dialects.h"
#include "core/sql/dialects/functions.h"

#include <QChar>

#include <fmt/core.h>

#include <array>

namespace mw::sql {
namespace {

constexpr std::string_view reserved =
    " all alter and array as between both by case cast constraint create cross cube current_catalog current_date"
    " current_path current_role current_schema current_time current_timestamp current_user deallocate delete describe"
    " distinct drop else end escape except execute exists extract false fetch final for from full group grouping groups"
    " having in inner insert intersect interval into is join json_array json_exists json_object json_query json_table"
    " json_value lateral leading left like limit listagg localtime localtimestamp natural normalize not null offset on"
    " or order outer prepare range recursive right rollup row rows running select skip table then trailing trim true"
    " uescape union unnest using values when where window with ";

/// Java prints some floats with more digits than they need, but none below 1e16 where the exponent is left out.
constexpr const char* floatAsText =
    R"(transform(ARRAY[{0} + 0e0], v -> CASE WHEN v IS NULL OR NOT is_finite(v) THEN CAST(v AS varchar) )"
    R"(WHEN v = 0 OR abs(v) >= 1e-4 AND abs(v) < 1e16 THEN regexp_replace(format('%.20f', v), '\.?0*$') )"
    R"(ELSE regexp_replace(filter(ARRAY[format('%.14e', v), format('%.15e', v), format('%.16e', v)], )"
    R"(e -> CAST(e AS double) = v)[1], '\.?0*e', 'e') END)[1])";

/// lower() and then the few small letters that fold further. İ does not fold, so it is kept out of the way.
std::string foldedPattern() {
    const auto [from, to] = letterTable(
        [](char32_t letter) { return QChar::toLower(letter) == letter ? QChar::toCaseFolded(letter) : letter; });
    return fmt::format("CASE WHEN length({{0}}) = length(to_utf8({{0}})) THEN lower({{0}}) ELSE "
                       "translate(lower(replace({{0}}, 'İ', chr(65535))), chr(65535) || '{}', 'İ{}') END",
                       from, to);
}

Patterns patterns() {
    const std::string clock = "CAST(CAST({0} AS timestamp(6)) AS varchar)";
    const std::string utcClock = "CAST(CAST({0} AT TIME ZONE 'UTC' AS timestamp(6)) AS varchar)";
    const auto cut = [](const std::string& text, const char* zone) {
        return "CAST(rpad(substr(" + text + ", 1, 27 - length(CAST({1} AS varchar))), 26, '0')" + zone + " AS {type})";
    };
    const std::string shortest = R"(regexp_replace(CAST({0} AS varchar), '(\.[0-9]*[1-9])0+$|\.0+$', '$1'))";
    const std::string tooFine =
        " ELSE CAST(fail('The number ' || CAST({0} AS varchar) || ' needs more than 16 decimals. "
        "Give its column a type such as decimal(38,20)') AS {type}) END";
    return {
        // To Trino NaN is neither equal to, nor less or greater than anything. To Mapwright it is the greatest float.
        {"equal:float", "({0} = {1} OR is_nan({0}) AND is_nan({1}))"},
        {"unequal:float", "({0} <> {1} AND NOT (is_nan({0}) AND is_nan({1})))"},
        {"less:float", "(NOT ({0} >= {1} OR is_nan({0}) AND {1} IS NOT NULL))"},
        {"at most:float", "({0} <= {1} OR is_nan({1}) AND {0} IS NOT NULL)"},
        {"greater:float", "(NOT ({0} <= {1} OR is_nan({1}) AND {0} IS NOT NULL))"},
        {"at least:float", "({0} >= {1} OR is_nan({0}) AND {1} IS NOT NULL)"},
        {"max:float", "max_by({0}, CASE WHEN {0} IS NOT NULL THEN ROW(is_nan({0}), IF(is_nan({0}), 0, {0})) END)"},
        {"not finite", "NOT is_finite({0})"},
        {"fits single", "(NOT is_finite({0}) OR CAST(CAST(CAST({0} AS real) AS varchar) AS double) = {0})"},

        // A plain decimal has whatever size Trino works out for it, and 16 decimals where it needs a type.
        {"cast to plain", "CAST({0} AS decimal(19,0))"},
        {"cast to plain:decimal", "{0}"},
        {"shortest", "{0}"},
        {"exact decimal",
         "CASE WHEN {0} IS NULL OR CAST(CAST({0} AS {type}) AS double) = {0} THEN CAST({0} AS {type})" + tooFine},
        {"read:plain decimal",
         "CASE WHEN length(rtrim(split_part({1} || '.', '.', 2), '0')) > 16 THEN CAST(fail('The number ' "
         "|| {1} || ' has more than 16 decimals. Give its column a type such as decimal(38,20)') "
         "AS {type}) ELSE CAST({1} AS {type}) END"},
        {"text:plain decimal", shortest},
        {"given out:plain decimal", shortest},

        {"text:float", floatAsText},
        {"text:boolean", "CAST({0} AS varchar)"},
        {"text:timestamp", "regexp_replace(" + clock + R"(, '\.?0*$'))"},
        {"text:timestamptz", "regexp_replace(" + utcClock + R"(, '\.?0*$') || '+00')"},
        {"read:date", "CAST(substr({1}, 1, 10) AS date)"},
        {"read:timestamp", "CAST(replace({1}, 'T', ' ') AS {type})"},
        {"read:timestamptz", "CAST(replace(replace({1}, 'T', ' '), 'Z', '+00') AS {type}) AT TIME ZONE 'UTC'"},
        {"fraction cut", cut(clock, "")},
        {"fraction cut:timestamptz", cut(utcClock, " || ' UTC'")},
        {"end of day", "CAST(CAST(CAST({0} AS date) AS varchar) || ' 23:59:59.999999' AS {type})"},
        {"days later", "date_add('day', {1}, {0})"},

        // Narrower types would overflow sooner, and Iceberg has no column for some of them.
        {"stored:integer", "CAST({0} AS bigint)"},
        {"stored:timestamp", "CAST({0} AS {type})"},
        {"stored:timestamptz", "CAST({0} AS {type}) AT TIME ZONE 'UTC'"},
        {"stored padded", "rtrim(CAST({0} AS varchar), ' ')"},
        {"stored single", "CAST(CAST({0} AS varchar) AS double)"},
        {"stored finer",
         "CASE WHEN CAST({0} AS {type}) <> {0} THEN CAST(fail('The time ' || CAST({0} AS varchar) || ' has "
         "digits beyond the microsecond. Cut them off in a query') AS {type}) ELSE CAST({0} AS {type}) END"},
        {"stored nested", "!cannot pass an array, a map or a row through a job that runs inside it. Leave that column "
                          "out, or read it in a query as json_format(CAST(column AS json))."},

        // $ would also match before a line break at the end.
        {"matches", "regexp_like(replace({0}, chr(10), '#'), {1})"},
        {"plain", "regexp_like(replace({1}, chr(10), '#'), {2})"},
        {"unordered neighbours", "ORDER BY 1"},
        {"count where", "count_if({0?})"},
        {"characters", "length({0})"},
        {"bytes", "length(to_utf8({0}))"},
        {"without padding", "rtrim({0}, ' ')"},
        {"without spaces", "trim({0}, ' ')"},
        {"trimmed", R"(trim({0}, U&' \0009\00A0'))"},
        {"without breaks", R"(translate({0}, U&'\000A\000D\0009\000B', ''))"},
        {"folded", foldedPattern()},
        {"capitals", "upper({0})"},
        {"hash", "lower(to_hex(md5(to_utf8({0}))))"},
        {"as uuid", "regexp_replace(lower({0}), '(........)(....)(....)(....)(.+)', '$1-$2-$3-$4-$5')"},
        {"as bytes", R"(CASE WHEN regexp_like({0}, '\A\\x([0-9a-fA-F][0-9a-fA-F])*\z') THEN lower({0}) )"
                     R"(ELSE '\x' || lower(to_hex(to_utf8({0}))) END)"},
        {"fail", "CAST(fail({0}) AS {type})"},
    };
}

class Trino : public Dialect {
public:
    Trino()
        : Dialect({.name = "trino", .title = "Trino", .hasTransactions = false, .longestName = 128, .mostStages = 40},
                  patterns() + trinoFunctions(), reserved) {}

    std::string typeName(Type type) const override {
        static constexpr std::array names{"varchar",        "varchar",      "bigint",
                                          "decimal(38,16)", "double",       "boolean",
                                          "date",           "timestamp(6)", "timestamp(6) with time zone"};
        return type.precision > 0 ? type.name() : names[static_cast<std::size_t>(type.kind)];
    }

    std::string literal(const std::string& value, Type type) const override {
        return type.isFreeDecimal()      ? "DECIMAL " + quotedText('\'', value)
               : type.kind == Kind::Date ? "DATE " + quotedText('\'', value)
                                         : Dialect::literal(value, type);
    }

    Statements prepareSession() const override { return {"SET TIME ZONE 'UTC'"}; }
    std::string workTable(const std::string& name) const override { return name; }

    Statements createWork(const std::string& table, const std::string& columns) const override {
        return {fmt::format("CREATE TABLE {} ({})", table, columns)};
    }

    Statements keep(const std::string& table, const Printed& query) const override {
        return {fmt::format("CREATE TABLE {} AS\n{}", table, query.whole())};
    }

    std::string merge(const PrintedWrite& write) const override {
        if (write.empties) {
            return replace(write);
        }
        return write.actions.size() == 1 && write.actions[0].kind == PrintedWrite::Insert
                   ? apply(write, write.actions[0])
                   : Dialect::merge(write);
    }

private:
    /// A MERGE deletes only what it matches, so each of the table's files joins the new rows as a row of nulls.
    std::string replace(PrintedWrite write) const {
        write.changes =
            fmt::format("(\n    SELECT f.mw_file, c.* FROM (SELECT DISTINCT \"$path\" AS mw_file FROM {0}) f "
                        "LEFT JOIN {1} c ON FALSE\n    UNION ALL SELECT NULL, c.* FROM {1} c\n)",
                        write.table, write.changes);
        write.match = R"(t."$path" = s.mw_file)";
        write.actions.insert(write.actions.begin(), {PrintedWrite::Delete});
        return Dialect::merge(write);
    }
};

} // namespace

const Dialect& trino() {
    static const Trino dialect;
    return dialect;
}

} // namespace mw::sql
