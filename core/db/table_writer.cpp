#include "core/db/table_writer.h"

#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw {
namespace {

std::string definitionOf(Database& database, const TableColumn& column) {
    return fmt::format("{} {}{}", database.quoted(column.name), column.declared, column.notNull ? " NOT NULL" : "");
}

void create(Database& database, const Table& table) {
    std::vector<std::string> parts;
    parts.reserve(table.columns.size() + table.indexes.size());
    for (const TableColumn& column : table.columns) {
        parts.push_back(definitionOf(database, column));
    }
    for (const TableIndex& index : table.indexes) {
        std::vector<std::string> names(index.columns.size());
        std::ranges::transform(index.columns, names.begin(),
                               [&](const std::string& name) { return database.quoted(name); });
        parts.push_back(fmt::format("{} ({})", index.isPrimary ? "PRIMARY KEY" : "UNIQUE", joined(names)));
    }
    database.execute(fmt::format("CREATE TABLE {} ({})", table.sql, joined(parts)));
}

void runAll(Database& database, const std::vector<Statement>& statements, const char* setting) {
    for (const Statement& statement : statements) {
        try {
            database.execute(statement);
        } catch (const Failure& failure) {
            throw Failure(fmt::format("{} failed. {}", quote(statement.text("?", false)), failure.what()), setting);
        }
    }
}

} // namespace

std::int64_t applyChange(Database& database, const TableChange& change, const Database::Progress& progress) {
    const Table& table = change.table;
    if (!table.exists) {
        create(database, table);
    }
    for (const TableColumn& column : std::span(table.columns).last(change.addedColumns)) {
        database.execute(fmt::format("ALTER TABLE {} ADD {}", table.sql, definitionOf(database, column)));
    }
    runAll(database, change.before, "pre_sql");
    const std::int64_t emptied = change.empties ? database.execute("DELETE FROM " + table.sql) : 0;
    if (change.deletes.size() > 0) {
        database.remove(table, change.deletes, progress);
    }
    if (change.updates.size() > 0) {
        database.update(table, change.updates, progress);
    }
    if (change.inserts.size() > 0) {
        database.insert(table, change.inserts, progress);
    }
    runAll(database, change.after, "post_sql");
    return emptied;
}

} // namespace mw
