// PostgreSQL 15 and later, which has MERGE.
#include "core/sql/dialects/dialects.h"
#include "core/sql/dialects/functions.h"

#include <fmt/core.h>

#include <array>

namespace mw::sql {
namespace {

constexpr std::string_view reserved =
    " all analyse analyze and any array as asc asymmetric authorization between bigint binary bit boolean both case "
    "cast"
    " char character check coalesce collate collation column concurrently constraint create cross current_catalog"
    " current_date current_role current_schema current_time current_timestamp current_user dec decimal default"
    " deferrable desc distinct do else end except exists extract false fetch float for foreign freeze from full grant"
    " greatest group grouping having ilike in initially inner inout int integer intersect interval into is isnull join"
    " json lateral leading least left like limit localtime localtimestamp national natural nchar none normalize not"
    " notnull null nullif numeric offset on only or order out outer over overlaps overlay placing position precision"
    " primary real recursive references returning right row rows range groups select session_user set setof similar"
    " smallint some substring symmetric system_user table tablesample then time timestamp to trailing treat trim true"
    " union unique user using values varchar variadic verbose when where window with ";

Patterns patterns() {
    return {
        // A deterministic collation tells all different texts apart, but orders them its own way.
        {"less:text", R"({0} COLLATE "C" < {1})"},
        {"at most:text", R"({0} COLLATE "C" <= {1})"},
        {"greater:text", R"({0} COLLATE "C" > {1})"},
        {"at least:text", R"({0} COLLATE "C" >= {1})"},
        {"min:text", R"(min({0} COLLATE "C"))"},
        {"max:text", R"(max({0} COLLATE "C"))"},
        {"min:boolean", "bool_and({0})"},
        {"max:boolean", "bool_or({0})"},
        {"sort key:text", R"({0} COLLATE "C")"},
        {"partition key:text", R"({0} COLLATE "C")"},
        {"shared step", "NOT MATERIALIZED "},
        {"is true", "{0} IS TRUE"},
        {"cast:boolean", "CAST(CAST({0} AS integer) AS {type})"},
        {"cast to plain:boolean", "CAST(CAST({0} AS integer) AS {type})"},
        {"text:boolean", "CAST({0} AS text)"},
        // The server turns to an exponent at 1e15, and Mapwright at 1e16.
        {"text:float", "CASE WHEN abs({0}) >= 1e15 AND abs({0}) < 1e16 THEN CAST(CAST(CAST({0} AS text) AS numeric) AS "
                       "text) ELSE CAST({0} + 0 AS text) END"},
        {"exact decimal", "CAST(CAST({0} AS text) AS numeric)"},
        {"shortest", "trim_scale({0})"},
        {"stored as text", R"(CAST({0} AS text) COLLATE "default")"},
        {"stored padded", R"(CAST({0} AS text) COLLATE "default")"},
        {"stored single", "CAST(CAST({0} AS text) AS double precision)"},
        {"fits single", "CASE WHEN abs({0}) BETWEEN 1.2e-38 AND 3.4e38 THEN CAST(CAST(CAST({0} AS real) AS text) AS "
                        "double precision) = {0} ELSE {0} IN (0, 'NaN', 'Infinity', '-Infinity') END"},
        {"fraction cut", "{0} - mod(CAST(extract(microseconds FROM {0}) AS integer), {1}) * INTERVAL '1 microsecond'"},
        {"end of day", "{0} + INTERVAL '23:59:59.999999'"},
        {"days later", "{0} + {1} * INTERVAL '1 day'"},
        {"days later:date", "{0} + {1}"},
        {"matches", R"({0} COLLATE "C" ~ {1})"},
        {"plain", R"({1} COLLATE "C" ~ {2})"},
        {"is foreign", "(isfinite({0}) AND {0} NOT BETWEEN '0001-01-01' AND '9999-12-31 23:59:59.999999')"},
        {"is foreign:decimal", "{0} IN ('NaN', 'Infinity', '-Infinity')"},
        {"not finite", "{0} IN ('NaN', 'Infinity', '-Infinity')"},
        {"trimmed", R"(btrim({0}, E' \t\u00A0'))"},
        {"without breaks", R"(translate({0}, E'\n\r\t\x0B', ''))"},
        {"folded", "pg_temp.mw_folded({0})"},
        {"capitals", "pg_temp.mw_capitals({0})"},
        {"hash", "md5({0})"},
        {"as uuid", "CAST(CAST({0} AS uuid) AS text)"},
        {"as bytes", R"(CAST(CASE WHEN {0} ~ '^\\x([0-9a-fA-F][0-9a-fA-F])*$' THEN CAST({0} AS bytea) ELSE )"
                     "convert_to({0}, 'UTF8') END AS text)"},
        {"lag({0}, {1})", "lag({0}, CAST({1} AS integer))"},
        {"draw", "nextval((SELECT coalesce(to_regclass({0}), to_regclass(lower({0})))))"},
        {"fail", "CAST(pg_temp.mw_fail({0}) AS {type})"},
    };
}

class Postgresql : public Dialect {
public:
    Postgresql()
        : Dialect({.name = "postgresql", .title = "PostgreSQL", .framesEverything = true},
                  patterns() + postgresqlFunctions(), reserved) {}

    std::string typeName(Type type) const override {
        static constexpr std::array names{"text",    "text", "bigint",    "numeric",    "double precision",
                                          "boolean", "date", "timestamp", "timestamptz"};
        return type.precision > 0 ? fmt::format("numeric({},{})", type.precision, type.scale)
                                  : names[static_cast<std::size_t>(type.kind)];
    }

    Statements routinesFor(std::string_view statement) const override {
        Statements routines = postgresqlRoutines(statement);
        if (statement.find("pg_temp.mw_fail(") != std::string_view::npos) {
            routines.emplace_back(
                "CREATE OR REPLACE FUNCTION pg_temp.mw_fail(message text) RETURNS text LANGUAGE plpgsql "
                "AS\n    $$ BEGIN RAISE EXCEPTION '%', message; END $$");
        }
        return routines;
    }

    Statements prepareSession() const override {
        return {"SET LOCAL TimeZone = 'UTC'",
                "SET LOCAL DateStyle = 'ISO, YMD'",
                "SET LOCAL extra_float_digits = 3",
                "SET LOCAL bytea_output = 'hex'",
                "SET LOCAL standard_conforming_strings = on",
                "SET LOCAL jit = off",
                "SET LOCAL default_statistics_target = 10",
                "SET LOCAL work_mem = '256MB'",
                "SET LOCAL temp_buffers = '512MB'"};
    }

    std::string workTable(const std::string& name) const override { return "pg_temp." + name; }

    Statements createWork(const std::string& table, const std::string& columns) const override {
        return {table.starts_with(workTable({}))
                    ? fmt::format("CREATE TEMP TABLE {} ({}) ON COMMIT DROP", table, columns)
                    : fmt::format("CREATE UNLOGGED TABLE {} ({})", table, columns)};
    }

    Statements keep(const std::string& table, const Printed& query) const override {
        return {fmt::format("CREATE TEMP TABLE {} ON COMMIT DROP AS\n{}", table, query.whole())};
    }

    Statements afterFilling(const std::string& table) const override { return {"ANALYZE " + table}; }

    /// A counter only ever moves forward, since a rollback does not take it back.
    Statements afterInserting(const PrintedWrite& write) const override {
        Statements statements;
        for (const std::string& column : write.counters) {
            statements.push_back(fmt::format(
                "SELECT setval(s, top)\nFROM CAST(pg_get_serial_sequence({}, {}) AS regclass) s JOIN pg_sequence ON "
                "seqrelid = s,\n     (SELECT max({}) AS top FROM {}) t\nWHERE seqincrement > 0 AND top > "
                "coalesce(pg_sequence_last_value(s), seqstart - 1)",
                quotedText('\'', write.table), quotedText('\'', column), quoted(column), write.table));
        }
        return statements;
    }

private:
    std::string overriding(const PrintedWrite& write) const override {
        return write.counters.empty() ? "" : " OVERRIDING SYSTEM VALUE";
    }
};

} // namespace

const Dialect& postgresql() {
    static const Postgresql dialect;
    return dialect;
}

} // namespace mw::sql
