#include "core/db/database.h"

#include "core/base/text.h"
#include "core/values/print.h"

#include <QByteArray>

#include <fmt/core.h>

#include <thread>

namespace mw {

void Patience::waitFor(const std::string& what, const std::function<bool()>& isDone) const {
    constexpr int attemptsPerSecond = 50;
    for (int attempts = 0; !isDone(); attempts = std::min(attempts, attemptsPerSecond) + 1) {
        throwIfStopped(stop);
        if (attempts == attemptsPerSecond && onWait) {
            onWait("Waiting for " + printable(what) + ".");
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(1000 / attemptsPerSecond));
    }
}

Statement Database::atOrAfter(const std::string& columnSql, const TableColumn& column, const Parameter& since) {
    // A column that `types` reads as something else has another order in the database.
    return column.type.kind == since.type.kind ? Statement(columnSql + " >= ") << since : Statement("1 = 1");
}

std::int64_t Database::peek(const std::string& /*sequence*/) {
    failJob("This kind of database has no sequences. Remove the setting, and keys count up from the table's greatest.",
            "sequence");
}

std::vector<std::int64_t> Database::draw(const std::string& sequence, std::size_t /*count*/) {
    return {Database::peek(sequence)};
}

std::vector<IndexRebuild> Database::rebuildableIndexes(const Table& /*table*/) {
    failJob("This kind of database could not restore the indexes if the load failed. Turn rebuild_indexes off.",
            "rebuild_indexes");
}

void Database::defineShared(const std::string& tableSql, const std::string& definition) {
    define(fmt::format("CREATE TABLE {} ({})", tableSql, definition), {});
}

void Database::define(const std::string& sql, const std::string& /*undo*/) {
    execute(sql);
}

std::vector<std::vector<std::optional<std::string>>> Database::rowsOf(const Statement& query) {
    constexpr std::size_t batchRows = 256;
    std::vector<std::vector<std::optional<std::string>>> rows;
    const auto cursor = read(query);
    for (Batch batch = cursor->fetch(batchRows); batch.rows > 0; batch = cursor->fetch(batchRows)) {
        for (std::size_t row = 0; row < batch.rows; ++row) {
            auto& cells = rows.emplace_back();
            for (const Column column : batch.columns) {
                cells.push_back(column[row].isNull() ? std::nullopt : std::optional<std::string>(column[row].text()));
            }
        }
    }
    return rows;
}

std::string Database::columnList(const Table& table, std::span<const std::size_t> columns) {
    std::vector<std::string> names;
    for (const std::size_t column : columns) {
        names.push_back(quoted(table.columns[column].name));
    }
    return joined(names);
}

std::pair<std::string, std::string> splitTableName(std::string_view name) {
    std::pair<std::string, std::string> parts;
    bool inQuotes = false;
    char mark = '"';
    for (std::size_t at = 0; at < name.size(); ++at) {
        if (inQuotes && name.substr(at).starts_with(std::string(2, mark))) {
            parts.second += name[at++];
        } else if (inQuotes ? name[at] == mark
                            : parts.second.empty() && (name[at] == '"' || name[at] == '`' || name[at] == '[')) {
            inQuotes = !inQuotes;
            mark = name[at] == '[' ? ']' : name[at];
        } else if (name[at] == '.' && !inQuotes && parts.first.empty()) {
            std::swap(parts.first, parts.second);
        } else {
            parts.second += name[at];
        }
    }
    return parts;
}

void failUnreachable(const ConnectionSettings& settings, const std::string& reason) {
    throw Failure(Fault{
        .kind = Fault::Kind::Unreachable,
        .message = fmt::format("Cannot reach {}: {}. Check the connection's settings and password, and that "
                               "the server is up.",
                               quote(settings.name), printable(reason.substr(0, reason.find_last_not_of('.') + 1))),
        .setting = "connection",
        .connection = settings.name});
}

void failLocked(const ConnectionSettings& settings) {
    throw Failure(fmt::format("A table on {} is locked by another program, and still was after {}. Let that program "
                              "commit, and try again; or raise the connection's lock_timeout.",
                              quote(settings.name), counted(settings.lockTimeout.count(), "second")),
                  "connection");
}

void failOnWritingQuery() {
    failJob("A query must give rows and change nothing. Write a SELECT.");
}

void failOnMissingSequence(const std::string& sequence) {
    failJob(fmt::format("There is no sequence {}. Create it, or correct the name.", quote(sequence)), "sequence");
}

void failOnTransactionControl() {
    failJob("A statement may not start or end a transaction, or attach a database: the load is one transaction. Remove "
            "it.");
}

std::string quotedWith(char mark, std::string_view text) {
    std::string result(1, mark);
    for (const char letter : text) {
        result.append(letter == mark ? 2 : 1, letter);
    }
    return result + mark;
}

std::optional<std::string> fromHexSpelling(std::string_view text) {
    if (!text.starts_with("\\x") || text.size() % 2 != 0 ||
        text.find_first_not_of("0123456789abcdefABCDEF", 2) != std::string_view::npos) {
        return std::nullopt;
    }
    return QByteArray::fromHex(QByteArrayView(text.substr(2)).toByteArray()).toStdString();
}

void failOnRow(const Table& table, const RowSet& rows, const Batch& batch, std::size_t row, const std::string& reason) {
    throw Failure(fmt::format("{}The table {} refused the row {}. {} Correct the row, or the table.",
                              batch.origin(row).prefix(), quote(table.name),
                              describeRow(table, rows.columns, batch, row), reason));
}

std::string describeRow(const Table& table, std::span<const std::size_t> columns, const Batch& batch, std::size_t row) {
    std::vector<std::string> names;
    std::vector<Type> types;
    std::vector<Value> values;
    for (std::size_t at = 0; at < columns.size(); ++at) {
        names.push_back(table.columns[columns[at]].name);
        types.push_back(table.columns[columns[at]].type);
        values.push_back(batch.columns[at][row]);
    }
    return describeValues(names, types, values);
}

} // namespace mw
