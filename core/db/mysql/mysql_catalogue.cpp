#include "core/db/mysql/mysql_catalogue.h"

#include "core/base/text.h"
#include "core/db/mysql/mysql_types.h"
#include "core/values/read_number.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw {
namespace {

using Fill = TableColumn::Fill;

struct Location {
    std::string schema;
    std::string name;
    bool exists = false;

    /// With both as constants, the server opens only that table.
    Statement select(std::string_view what) const {
        return Statement(fmt::format("SELECT {} WHERE table_schema = ", what))
               << textValue(schema) << " AND table_name = " << textValue(name);
    }
};

/// Compared here, since the catalogue's collation also ignores accents.
std::optional<std::string> meant(Database& database, const Statement& names, const std::string& name) {
    std::vector<std::string> found;
    for (const auto& row : database.rowsOf(names)) {
        if (row[0] == name) {
            return name;
        }
        if (folded(*row[0]) == folded(name)) {
            found.push_back(*row[0]);
        }
    }
    if (found.size() > 1) {
        failJob(fmt::format("{} could be {} or {}. Give its exact letter case.", quote(name), quote(found[0]),
                            quote(found[1])));
    }
    return found.empty() ? std::nullopt : std::optional(found[0]);
}

Location locate(Database& database, const std::string& name) {
    const auto [given, bare] = splitTableName(name);
    const auto schema = given.empty() ? database.rowsOf("SELECT DATABASE()")[0][0]
                                      : meant(database, "SELECT schema_name FROM information_schema.schemata", given);
    if (!schema) {
        failJob(given.empty() ? "The connection names no database. Give it one, or give the table as database.table."
                              : fmt::format("There is no schema {}. Create it, or correct the name.", quote(given)));
    }
    const auto found =
        meant(database,
              Statement("SELECT table_name FROM information_schema.tables WHERE table_schema = ") << textValue(*schema),
              bare);
    return {*schema, found.value_or(bare), found.has_value()};
}

Table tableAt(Database& database, const Location& location, const std::string& name) {
    Table table{.name = name, .exists = location.exists, .schemaPrefix = database.quoted(location.schema) + '.'};
    table.sql = table.schemaPrefix + database.quoted(location.name);
    if (!table.exists) {
        return table;
    }
    for (const auto& row : database.rowsOf(location.select(
             "table_type, engine, (SELECT transactions FROM information_schema.engines e WHERE e.engine = t.engine), "
             "table_rows, auto_increment - 1 FROM information_schema.tables t"))) {
        if (row[0]->ends_with("VIEW")) {
            table.whyUnwritable = viewIsUnwritable;
        } else if (row[0] == "SEQUENCE") {
            table.whyUnwritable = "is a sequence. Choose a table";
        } else if (row[2] != "YES") {
            table.whyUnwritable =
                fmt::format("is kept by {}, which cannot take a failed load back. Convert it to InnoDB",
                            row[1].value_or("an engine"));
        }
        table.rowEstimate = row[3] ? std::optional(std::stoll(*row[3])) : std::nullopt;
        table.counter = std::strtoll(row[4].value_or("0").c_str(), nullptr, 10);
    }
    return table;
}

/// MariaDB gives a default as SQL. MySQL gives a constant bare, and says in `extra` when it is none.
void setFill(TableColumn& column, const std::optional<std::string>& given, const std::string& extra, bool isMariaDb) {
    const auto says = [&](const char* words) { return extra.find(words) != std::string::npos; };
    if (says("VIRTUAL GENERATED") || says("STORED GENERATED")) {
        column.fill = Fill::Computed;
    } else if (says("auto_increment")) {
        column.fill = column.type.kind == Kind::Integer ? Fill::Counter : Fill::Other;
    } else if (given && !(isMariaDb && given == "NULL")) {
        const bool isPlain = column.native.empty() && column.type.kind != Kind::TimestampTz &&
                             given->find('\\') == std::string::npos && !given->starts_with("b'") &&
                             (!column.type.isTime() || given->find("-00") == std::string::npos);
        const bool isConstant = isMariaDb
                                    ? looksLikeNumber(*given) || (given->starts_with('\'') && given->ends_with('\''))
                                    : !says("DEFAULT_GENERATED");
        column.fill = isPlain && isConstant ? Fill::Constant : Fill::Other;
        column.defaultSql = isMariaDb || !isConstant ? *given : quotedWith('\'', *given);
    }
}

void readColumns(Database& database, const Location& location, Table& table, bool isMariaDb) {
    for (const auto& row :
         database.rowsOf(location.select("column_name, CAST(column_type AS char), is_nullable, CAST(column_default AS "
                                         "char), extra, character_set_name FROM information_schema.columns")
                         << " ORDER BY ordinal_position")) {
        TableColumn& column = table.columns.emplace_back(mysqlColumn(*row[0], *row[1]));
        column.notNull = row[2] == "NO";
        setFill(column, row[3], row[4].value_or(""), isMariaDb);
        // To compare a column with a character that its own set lacks is an error.
        column.isSearchable = column.isSearchable && row[5].value_or("utf8mb4") == "utf8mb4";
    }
}

void readIndexes(Database& database, const Location& location, Table& table) {
    bool isUsable = false;
    for (const auto& row : database.rowsOf(
             location.select("index_name, non_unique, index_type, column_name FROM information_schema.statistics")
             << " ORDER BY index_name, seq_in_index")) {
        if (table.indexes.empty() || table.indexes.back().name != row[0]) {
            table.indexes.push_back({.name = *row[0], .isUnique = row[1] == "0", .isPrimary = row[0] == "PRIMARY"});
            isUsable = row[2] == "BTREE";
        }
        isUsable = isUsable && row[3];
        if (isUsable) {
            table.indexes.back().columns.push_back(*row[3]);
        } else {
            table.indexes.back().columns.clear();
        }
    }
}

} // namespace

std::vector<std::string> mysqlTableNames(Database& database) {
    const auto spelt = [](const std::string& part) {
        return part.find_first_of(".\"") == std::string::npos ? part : quotedWith('"', part);
    };
    std::vector<std::string> names;
    for (const auto& row : database.rowsOf(
             "SELECT NULLIF(table_schema, DATABASE()), table_name FROM information_schema.tables "
             "WHERE table_type <> 'SEQUENCE' AND table_schema NOT IN ('information_schema', 'performance_schema', "
             "'mysql', 'sys') ORDER BY 1, lower(table_name)")) {
        names.push_back((row[0] ? spelt(*row[0]) + '.' : "") + spelt(*row[1]));
    }
    return names;
}

Table findMysqlTable(Database& database, const std::string& name) {
    return tableAt(database, locate(database, name), name);
}

Table describeMysqlTable(Database& database, const std::string& name, bool isMariaDb) {
    const Location location = locate(database, name);
    Table table = tableAt(database, location, name);
    if (table.exists) {
        readColumns(database, location, table, isMariaDb);
        readIndexes(database, location, table);
    }
    return table;
}

std::string findMysqlSequence(Database& database, const std::string& name) {
    const Location location = locate(database, name);
    if (database.rowsOf(location.select("1 FROM information_schema.tables") << " AND table_type = 'SEQUENCE'")
            .empty()) {
        failOnMissingSequence(name);
    }
    return database.quoted(location.schema) + '.' + database.quoted(location.name);
}

std::string mysqlIncarnation(Database& database, const Table& table, bool isMariaDb) {
    const Location location = locate(database, table.name);
    // InnoDB's own number tells two tables of the same second apart, but only to a user with the PROCESS privilege.
    try {
        const auto found = database.rowsOf(
            Statement(fmt::format("SELECT table_id FROM information_schema.{} WHERE CAST(name AS binary) = CAST(",
                                  isMariaDb ? "innodb_sys_tables" : "innodb_tables"))
            << textValue(location.schema + '/' + location.name) << " AS binary)");
        if (!found.empty()) {
            return *found[0][0];
        }
    } catch (const Failure& failure) {
        if (failure.fault().kind != Fault::Kind::Run) {
            throw;
        }
    }
    const auto made = database.rowsOf(location.select("CAST(create_time AS char) FROM information_schema.tables"));
    return made.empty() ? "" : made[0][0].value_or("");
}

} // namespace mw
