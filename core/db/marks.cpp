#include "core/db/marks.h"

#include "core/db/table_names.h"
#include "core/db/table_writer.h"

#include <set>

namespace mw {
namespace {

constexpr const char* marksName = "mapwright_marks";

Statement rowOf(Database& database, const Table& table, const std::string& sourceKey) {
    return Statement(" FROM " + table.schemaPrefix + database.quoted(marksName) + " WHERE " +
                     database.quoted("target_table") + " = ")
           << textValue(nameAsGiven(table).name) << " AND " << database.quoted("source_key") << " = "
           << textValue(sourceKey);
}

Table findMarks(Database& database, const Table& table) {
    return database.table(table.schemaPrefix + marksName);
}

} // namespace

std::optional<std::string> readMark(Database& database, const Table& table, const std::string& sourceKey) {
    if (!table.exists || !findMarks(database, table).exists) {
        return std::nullopt;
    }
    const auto rows =
        database.rowsOf(Statement("SELECT " + database.quoted("mark") + ", " + database.quoted("incarnation"))
                            .append(rowOf(database, table, sourceKey)));
    return !rows.empty() && rows[0][1].value_or("") == database.incarnation(table, false) ? rows[0][0] : std::nullopt;
}

void defineMarks(const std::vector<Mark>& marks) {
    std::set<std::pair<const Database*, std::string>> seen;
    for (const Mark& mark : marks) {
        Database& database = *mark.database;
        if (!seen.emplace(&database, mark.table.schemaPrefix).second) {
            continue;
        }
        if (Table table = findMarks(database, mark.table); !table.exists) {
            table.indexes = {{.columns = {"target_table", "source_key"}, .isUnique = true, .isPrimary = true}};
            for (const char* name : {"target_table", "source_key", "source", "mark", "incarnation"}) {
                const bool isKey = table.columns.size() < table.indexes[0].columns.size();
                table.columns.emplace_back(database.columnFor({name, {Kind::Text}}, isKey)).notNull = isKey;
            }
            database.defineShared(table.sql, definitionOf(database, table));
        }
    }
}

void writeMark(const Mark& mark) {
    Database& database = *mark.database;
    // In InnoDB, deleting a row that is not there locks the gap where another run may want to put its own.
    if (const Statement row = rowOf(database, mark.table, mark.sourceKey);
        !database.rowsOf(Statement("SELECT 1").append(row)).empty()) {
        database.execute(Statement("DELETE").append(row));
    }
    if (mark.value) {
        const std::string incarnation = database.incarnation(mark.table, true);
        database.execute(Statement("INSERT INTO " + mark.table.schemaPrefix + database.quoted(marksName) + " VALUES (")
                         << textValue(nameAsGiven(mark.table).name) << ", " << textValue(mark.sourceKey) << ", "
                         << textValue(mark.source) << ", " << textValue(*mark.value) << ", " << textValue(incarnation)
                         << ")");
    }
}

} // namespace mw
