#include "core/db/server_database.h"

#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw {

bool hasNull(const Spool& rows, std::size_t column) {
    for (std::size_t page = 0; page < rows.pages(); ++page) {
        if (const Batch batch = rows.read(page);
            std::ranges::any_of(std::span(batch.columns[column], batch.rows), &Value::isNull)) {
            return true;
        }
    }
    return false;
}

void checkMatches(const Table& table, std::int64_t rows, std::int64_t matched) {
    if (matched != rows) {
        throw Failure(
            fmt::format("Changing {} of the table {} found {}. Look for a trigger or pre_sql that gets in "
                        "between, or for keys that the table compares in another way, as a case-blind collation does.",
                        counted(rows, "key"), quote(table.name), counted(matched, "row")));
    }
}

ServerDatabase::ServerDatabase(ConnectionSettings settings, Patience patience, Connect connect)
    : settings_(std::move(settings)), patience_(std::move(patience)), connect_(std::move(connect)) {}

void ServerDatabase::connect(const std::vector<std::string>& claimed) {
    if (failure_) {
        std::rethrow_exception(failure_);
    }
    try {
        link_ = connect_();
        configure();
        begin(claimed);
    } catch (...) {
        link_.reset();
        failure_ = std::current_exception();
        throw;
    }
}

Link& ServerDatabase::link() {
    if (!link_) {
        connect({});
    }
    return *link_;
}

void ServerDatabase::claim(const std::vector<std::string>& tables) {
    connect(tables);
}

void ServerDatabase::takeTurn(const std::string& table, const std::function<bool()>& tryLock) const {
    patience_.waitFor("another run to finish with " + table, tryLock);
}

std::vector<TableColumn> ServerDatabase::describe(const Statement& query) {
    return link().describe(query);
}

std::unique_ptr<Cursor> ServerDatabase::read(const Statement& query) {
    return link().read(query);
}

std::int64_t ServerDatabase::execute(const Statement& statement) {
    return link().execute(statement);
}

void ServerDatabase::insert(const Table& table, const RowSet& rows, const Progress& progress) {
    link().insert(fmt::format("{} ({})", table.sql, columnList(table, rows.columns)), table, rows, progress);
}

std::string ServerDatabase::keyEquals(const TableColumn& /*column*/, const std::string& stored,
                                      const std::string& staged) {
    return stored + " = " + staged;
}

ServerDatabase::Staged ServerDatabase::stage(const Table& table, const RowSet& rows, const Progress& progress) {
    Staged staged;
    std::vector<std::string> copies;
    std::vector<std::string> names;
    std::vector<std::string> conditions;
    for (std::size_t at = 0; at < rows.columns.size(); ++at) {
        const TableColumn& column = table.columns[rows.columns[at]];
        const std::string name = quoted(column.name);
        const std::string value = "s." + names.emplace_back(fmt::format("c{}", at));
        copies.push_back(name + " AS " + names.back());
        if (at >= rows.keyCount) {
            staged.assignments.emplace_back(name, value);
            continue;
        }
        // Allowing for nulls keeps the server from joining by hash or by index, so it is done only where there are
        // some.
        const std::string equal = keyEquals(column, "t." + name, value);
        const bool allowsNull = !column.notNull && hasNull(*rows.rows, at);
        conditions.push_back(allowsNull ? fmt::format("({} OR t.{} IS NULL AND {} IS NULL)", equal, name, value)
                                        : equal);
    }
    staged.match = joined(conditions, " AND ");
    staged.name = createStage(table, rows, joined(copies));
    link().insert(fmt::format("{} ({})", staged.name, joined(names)), table, rows, progress);
    return staged;
}

std::int64_t ServerDatabase::update(const Table& table, const RowSet& rows, const Progress& progress) {
    const auto [matched, changed] = updateFrom(table, rows, stage(table, rows, progress));
    checkMatches(table, rows.size(), matched);
    return changed;
}

void ServerDatabase::remove(const Table& table, const RowSet& rows, const Progress& progress) {
    checkMatches(table, rows.size(), deleteBy(table, stage(table, rows, progress)));
}

void ServerDatabase::commit() {
    link().execute("COMMIT");
}

} // namespace mw
