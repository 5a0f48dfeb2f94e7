#include "core/db/postgres/postgres_catalogue.h"

#include "core/base/text.h"
#include "core/db/postgres/postgres_types.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw {
namespace {

using Fill = TableColumn::Fill;

constexpr const char* relations = "FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace "
                                  "WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f')";

Statement asText(const std::string& text) {
    return Statement("CAST(") << textValue(text) << " AS text)";
}

std::string schemaFor(Database& database, const std::string& schema) {
    const auto found = database.rowsOf(
        schema.empty() ? Statement("SELECT CAST(current_schema() AS text)")
                       : (Statement("SELECT CAST(nspname AS text) FROM pg_namespace WHERE lower(nspname) = lower(")
                              .append(asText(schema))
                          << ") ORDER BY nspname <> ")
                             .append(asText(schema)));
    if (found.empty() || !found[0][0]) {
        failJob(schema.empty() ? "The user's search_path has no schema. Give the table as schema.table."
                               : fmt::format("There is no schema {}. Create it, or correct the name.", quote(schema)));
    }
    return *found[0][0];
}

void readColumns(Database& database, Table& table) {
    // A domain counts as the type that it is built on.
    const Statement query = Statement(R"(
        WITH RECURSIVE typed AS (
            SELECT attnum, atttypid id, atttypmod modifier FROM pg_attribute WHERE attnum > 0 AND NOT attisdropped AND attrelid = )")
                                .append(regclass(table))
                                .append(R"(
            UNION ALL SELECT attnum, typbasetype, typtypmod FROM typed JOIN pg_type t ON t.oid = id WHERE typtype = 'd')
        SELECT CAST(attname AS text), format_type(id, modifier), CAST(id < 16384 AS int), CAST(attnotnull AS int),
               pg_get_expr(adbin, adrelid), CAST(attidentity <> '' AS int), CAST(attgenerated <> '' AS int),
               (SELECT CAST(NOT collisdeterministic AS int) FROM pg_collation WHERE oid = attcollation)
        FROM typed JOIN pg_type t ON t.oid = id AND typtype <> 'd' JOIN pg_attribute USING (attnum)
             LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum
        WHERE attrelid = )")
                                .append(regclass(table))
                            << " ORDER BY attnum";
    for (const auto& row : database.rowsOf(query)) {
        TableColumn& column = table.columns.emplace_back(postgresColumn(*row[0], *row[1], row[2] == "1"));
        column.notNull = row[3] == "1";
        column.hasLooseCollation = row[7] == "1";
        column.defaultSql = row[4].value_or("");
        const bool counts =
            (row[5] == "1" || column.defaultSql.starts_with("nextval(")) && column.type.kind == Kind::Integer;
        column.fill = row[6] == "1"                ? Fill::Computed
                      : counts                     ? Fill::Counter
                      : !row[4]                    ? Fill::Null
                      : isConstantDefault(*row[4]) ? Fill::Constant
                                                   : Fill::Other;
    }
}

void readIndexes(Database& database, Table& table) {
    const Statement query = Statement(R"(
        SELECT CAST(relname AS text), CAST(indisunique AS int), CAST(indisprimary AS int),
               CAST(indpred IS NULL AND indexprs IS NULL AND amname IN ('btree', 'hash') AS int), CAST(attname AS text)
        FROM pg_index JOIN pg_class c ON c.oid = indexrelid JOIN pg_am m ON m.oid = relam
             CROSS JOIN generate_series(0, indnkeyatts - 1) place
             LEFT JOIN pg_attribute ON attrelid = indrelid AND attnum = indkey[place]
        WHERE indisvalid AND indrelid = )")
                                .append(regclass(table))
                            << " ORDER BY relname, place";
    for (const auto& row : database.rowsOf(query)) {
        if (table.indexes.empty() || table.indexes.back().name != row[0]) {
            table.indexes.push_back({.name = *row[0], .isUnique = row[1] == "1", .isPrimary = row[2] == "1"});
        }
        if (row[3] == "1") {
            table.indexes.back().columns.push_back(*row[4]);
        }
    }
}

} // namespace

Statement regclass(const Table& table) {
    return Statement("CAST(").append(asText(table.sql)) << " AS regclass)";
}

void checkPostgresName(const std::string& name) {
    constexpr std::size_t longest = 63;
    if (name.size() > longest) {
        failJob(fmt::format("PostgreSQL would cut the name {} to {} bytes. Give a shorter one.", quote(name), longest));
    }
}

std::vector<std::string> postgresTableNames(Database& database) {
    const auto spelt = [](const std::string& part) {
        return part.find_first_of(".\"") == std::string::npos ? part : quotedWith('"', part);
    };
    std::vector<std::string> names;
    for (const auto& row : database.rowsOf(fmt::format(
             "SELECT CASE WHEN NOT pg_table_is_visible(c.oid) THEN CAST(nspname AS text) END, CAST(relname AS text) {} "
             "AND nspname <> 'information_schema' AND left(nspname, 3) <> 'pg_' AND NOT relispartition "
             "ORDER BY 1 NULLS FIRST, lower(relname)",
             relations))) {
        names.push_back((row[0] ? spelt(*row[0]) + '.' : "") + spelt(*row[1]));
    }
    return names;
}

Table findPostgresTable(Database& database, const std::string& name) {
    const auto [schema, bare] = splitTableName(name);
    checkPostgresName(bare);
    Statement query =
        Statement(fmt::format("SELECT CAST(nspname AS text), CAST(relname AS text), CAST(relkind AS text) {} "
                              "AND lower(relname) = lower(",
                              relations))
            .append(asText(bare));
    const std::string home = schema.empty() ? "" : schemaFor(database, schema);
    query.append(schema.empty() ? Statement(") AND pg_table_is_visible(c.oid)")
                                : Statement(") AND nspname = ").append(asText(home)));
    auto found = database.rowsOf(query);
    for (const std::string& best : {bare, folded(bare)}) {
        if (const auto exact = std::ranges::find_if(found, [&](const auto& row) { return row[1] == best; });
            exact != found.end()) {
            found = {*exact};
        }
    }
    if (found.size() > 1) {
        failJob(fmt::format("{} could be {} or {}. Give its exact letter case.", quote(name), quote(*found[0][1]),
                            quote(*found[1][1])));
    }
    Table table{.name = name, .exists = !found.empty()};
    table.schemaPrefix = quotedWith('"', table.exists     ? *found[0][0]
                                         : schema.empty() ? schemaFor(database, "")
                                                          : home) +
                         '.';
    table.sql = table.schemaPrefix + quotedWith('"', table.exists ? *found[0][1] : bare);
    if (table.exists && found[0][2] != "r" && found[0][2] != "p") {
        table.whyUnwritable = found[0][2] == "f"
                                  ? "is a foreign table, which cannot be locked. Connect to its own server"
                                  : viewIsUnwritable;
    }
    return table;
}

void describePostgresTable(Database& database, Table& table) {
    readColumns(database, table);
    readIndexes(database, table);
    if (table.whyUnwritable.empty()) {
        // A table that has not been analysed has only its size to go by.
        const auto size = database.rowsOf(
            Statement(
                "SELECT CAST(CASE WHEN reltuples > 0 THEN reltuples ELSE pg_relation_size(oid) / 100 END AS bigint) "
                "FROM pg_class WHERE oid = ")
                .append(regclass(table)));
        table.rowEstimate = std::stoll(*size[0][0]);
    }
    for (const TableColumn& column : table.columns) {
        if (column.fill == Fill::Counter) {
            const auto given = database.rowsOf(
                (Statement(
                     "SELECT CASE WHEN has_sequence_privilege(s, 'SELECT, USAGE') THEN pg_sequence_last_value(s) END "
                     "FROM CAST(pg_get_serial_sequence(")
                     .append(asText(table.sql))
                 << ", ")
                    .append(asText(column.name))
                << ") AS regclass) s");
            table.counter = std::max<std::int64_t>(table.counter, std::stoll(given[0][0].value_or("0")));
        }
    }
}

std::vector<IndexRebuild> postgresIndexRebuilds(Database& database, const Table& table) {
    // An index stays if a constraint needs it, or if its definition would not bring back all that is set on it.
    const Statement query = Statement(R"(
        SELECT CAST(relname AS text), pg_get_indexdef(indexrelid) FROM pg_index JOIN pg_class c ON c.oid = indexrelid
        WHERE indisvalid AND relkind = 'i' AND NOT (relispartition OR indisclustered OR indisreplident) AND reltablespace = 0
              AND obj_description(indexrelid, 'pg_class') IS NULL AND NOT EXISTS (SELECT FROM pg_constraint WHERE conindid = indexrelid)
              AND indrelid = )")
                                .append(regclass(table));
    std::vector<IndexRebuild> rebuilds;
    for (const auto& row : database.rowsOf(query)) {
        rebuilds.push_back({{*row[0]}, "DROP INDEX " + table.schemaPrefix + quotedWith('"', *row[0]), *row[1]});
    }
    return rebuilds;
}

} // namespace mw
