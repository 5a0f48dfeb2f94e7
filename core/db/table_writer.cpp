#include "core/db/table_writer.h"

#include "core/base/text.h"
#include "core/db/journal.h"
#include "core/db/server_database.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw {
namespace {

std::string definitionOf(Database& database, const TableColumn& column) {
    return fmt::format("{} {}{}", database.quoted(column.name), column.declared, column.notNull ? " NOT NULL" : "");
}

std::string quotedList(Database& database, std::vector<std::string> names) {
    std::ranges::transform(names, names.begin(), [&](const std::string& name) { return database.quoted(name); });
    return joined(names);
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

/// Where the database does not say which key is there twice, it is looked for.
std::string repeatedKey(Database& database, const Table& table, const TableIndex& index) {
    if (!index.isUnique || index.columns.empty()) {
        return {};
    }
    std::vector<std::string> parts;
    for (const std::string& column : index.columns) {
        parts.push_back(database.quoted(column) + " IS NOT NULL");
    }
    const Batch found = database
                            .read(fmt::format("SELECT {0} FROM {1} WHERE {2} GROUP BY {0} HAVING count(*) > 1",
                                              quotedList(database, index.columns), table.sql, joined(parts, " AND ")))
                            ->fetch(1);
    for (std::size_t at = 0; found.rows > 0 && at < parts.size(); ++at) {
        parts[at] = printable(index.columns[at]) + ' ' + quote(found.columns[at][0].text());
    }
    return found.rows > 0 ? " The key " + joined(parts) + " is there more than once." : "";
}

void rebuild(Database& database, const Table& table, const IndexRebuild& index) {
    try {
        database.execute(index.create);
    } catch (const Failure& failure) {
        throw Failure(fmt::format("The index {} cannot be made again. {}{} Correct the rows, or the index.",
                                  quote(index.index.name), failure.what(), repeatedKey(database, table, index.index)),
                      "rebuild_indexes");
    }
}

void applyPushed(Database& database, const Table& table, const PushedChange& change) {
    for (const PushedChange::Step& step : change.steps) {
        if (Journal* journal = database.journal()) {
            journal->change(table.name, step.sql);
            continue;
        }
        std::int64_t found = 0;
        try {
            found = database.applyStep(table, step);
        } catch (const Failure& failure) {
            Fault fault = failure.fault();
            fault.message.insert(0, fmt::format("The table {} was not changed. ", quote(table.name)));
            throw Failure(std::move(fault));
        }
        checkMatches(table, step.matches.value_or(found), found);
    }
}

} // namespace

std::string definitionOf(Database& database, const Table& table) {
    std::vector<std::string> parts;
    for (const TableColumn& column : table.columns) {
        parts.push_back(definitionOf(database, column));
    }
    for (const TableIndex& index : database.hasUniqueKeys() ? table.indexes : std::vector<TableIndex>()) {
        parts.push_back(
            fmt::format("{} ({})", index.isPrimary ? "PRIMARY KEY" : "UNIQUE", quotedList(database, index.columns)));
    }
    return joined(parts);
}

void defineTable(Database& database, const TableChange& change) {
    const Table& table = change.table;
    if (!table.exists) {
        database.define(fmt::format("CREATE TABLE {} ({})", table.sql, definitionOf(database, table)),
                        "DROP TABLE " + table.sql);
    }
    for (const TableColumn& column : std::span(table.columns).last(change.addedColumns)) {
        database.define(fmt::format("ALTER TABLE {} ADD {}", table.sql, definitionOf(database, column)),
                        fmt::format("ALTER TABLE {} DROP COLUMN {}", table.sql, database.quoted(column.name)));
    }
}

std::pair<std::int64_t, std::int64_t> applyChange(Database& database, const TableChange& change,
                                                  const Database::Progress& progress) {
    const Table& table = change.table;
    runAll(database, change.before, "pre_sql");
    for (const IndexRebuild& index : change.rebuilds) {
        database.execute(index.drop);
    }
    const std::int64_t deleted = change.empties ? database.execute("DELETE FROM " + table.sql) : change.deletes.size();
    if (change.deletes.size() > 0) {
        database.remove(table, change.deletes, progress);
    }
    std::int64_t updated = 0;
    for (const RowSet& rows : change.updates) {
        updated += rows.size() > 0 ? database.update(table, rows, progress) : 0;
    }
    for (const RowSet& rows : change.inserts) {
        if (rows.size() > 0) {
            database.insert(table, rows, progress);
        }
    }
    if (change.pushed) {
        applyPushed(database, table, *change.pushed);
    }
    for (const IndexRebuild& index : change.rebuilds) {
        rebuild(database, table, index);
    }
    runAll(database, change.after, "post_sql");
    return change.pushed ? std::pair{change.pushed->updated, change.pushed->deleted} : std::pair{updated, deleted};
}

} // namespace mw
