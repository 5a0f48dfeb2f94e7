#include "core/db/mysql/mysql_database.h"

#include "core/base/text.h"
#include "core/db/mysql/mysql_catalogue.h"
#include "core/db/mysql/mysql_link.h"
#include "core/db/mysql/mysql_types.h"
#include "core/db/server_database.h"

#include <QUuid>

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <ranges>

namespace mw {
namespace {

using Connector = std::function<std::unique_ptr<Link>(const std::stop_token&)>;

bool opensWith(const Statement& statement, std::initializer_list<std::string_view> words) {
    return std::ranges::count(words, statement.opening.substr(0, statement.opening.find(' '))) > 0;
}

/// In an XA transaction the server refuses whatever would commit it, such as DDL. Returns the transaction's name.
std::string startTransaction(Link& link, bool writes) {
    std::string name = "'mapwright " + QUuid::createUuid().toString(QUuid::Id128).toStdString() + '\'';
    link.execute(fmt::format("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ {}", writes ? "WRITE" : "ONLY"));
    link.execute("XA START " + name);
    return name;
}

std::string sameBytes(const std::string& left, const std::string& right) {
    return fmt::format("CAST({} AS binary) <=> CAST({} AS binary)", left, right);
}

/// A transaction here cannot be read-only for a while, nor outlive DDL, so a run has three sessions: `link()` writes,
/// `reader_` runs the queries, and `keeper_` holds the turns, draws numbers, and does and undoes the DDL.
class MysqlDatabase : public ServerDatabase {
public:
    MysqlDatabase(const ConnectionSettings& settings, const Patience& patience, Connector connect)
        : ServerDatabase(settings, patience, [this] { return connect_(stop_); }), connect_(std::move(connect)),
          stop_(patience.stop) {}

    ~MysqlDatabase() override {
        if (undos_.empty()) {
            return;
        }
        reader_.reset();
        // The writer may have been stopped, or be lost, so it cannot be asked to roll back.
        attempt("KILL CONNECTION " + writerId_);
        attempt(fmt::format("SET lock_wait_timeout = {}", std::max<std::int64_t>(lockSeconds(), 60)));
        for (const std::string& undo : undos_ | std::views::reverse) {
            attempt(undo);
        }
    }

    std::string version() override {
        const char* product = isMariaDb() ? "MariaDB " : "MySQL ";
        return product + version_.substr(0, version_.find('-'));
    }
    SqlSyntax syntax() override { return {.backticks = true, .backslashes = true}; }
    std::string quoted(std::string_view name) override { return quotedWith('`', name); }
    TableColumn columnFor(const Field& field, bool isKey) override { return mysqlColumnFor(field, isKey, isMariaDb()); }

    std::vector<std::string> tableNames() override { return mysqlTableNames(*this); }
    Table table(const std::string& name) override { return describeMysqlTable(*this, name, isMariaDb()); }
    std::string incarnation(const Table& table, bool /*forWriting*/) override {
        return mysqlIncarnation(*this, table, isMariaDb());
    }

    std::vector<TableColumn> describe(const Statement& query) override {
        std::vector<TableColumn> columns;
        if (!opensWith(query, {"insert", "update", "delete", "replace", "call"})) {
            columns = reader().describe(query);
        }
        if (columns.empty()) {
            failOnWritingQuery();
        }
        return columns;
    }

    /// InnoDB cannot lock a whole table without reading it all, so a run locks what it reads of the tables that it
    /// writes: the rows, and the gaps where it found none.
    std::unique_ptr<Cursor> read(const Statement& query) override {
        const auto isRead = [&](const std::string& table) {
            return query.pieces[0].find(" FROM " + table) != std::string::npos;
        };
        if (reader_ && !query.isUsers && std::ranges::any_of(claimed_, isRead)) {
            return link().read(Statement(query) << " FOR UPDATE");
        }
        return reader().read(query);
    }

    std::int64_t peek(const std::string& sequence) override {
        return isMariaDb() ? std::stoll(*rowsOf("SELECT next_not_cached_value FROM " +
                                                findMysqlSequence(*this, sequence))[0][0])
                           : Database::peek(sequence);
    }

    std::vector<std::int64_t> draw(const std::string& sequence, std::size_t count) override {
        const std::string name = findMysqlSequence(*this, sequence);
        std::vector<std::int64_t> numbers;
        while (numbers.size() < count) {
            throwIfStopped(stop_);
            const std::vector<std::string> calls(std::min<std::size_t>(count - numbers.size(), 1000),
                                                 "NEXTVAL(" + name + ')');
            const Batch row = keeper_->read("SELECT " + joined(calls))->fetch(2);
            for (const Column column : row.columns) {
                numbers.push_back(std::stoll(std::string(column[0].text())));
            }
        }
        return numbers;
    }

    void beginWrites() override { reader_.reset(); }

    void define(const std::string& sql, const std::string& undo) override {
        if (!sql.starts_with("CREATE")) {
            // The writer's locks on the table would keep ALTER waiting.
            if (hasWritten_) {
                throw Failure("A table cannot be altered once the load has begun to write. Alter it beforehand.");
            }
            link().execute("XA END " + transaction_);
            link().execute("XA ROLLBACK " + transaction_);
            transaction_ = startTransaction(link(), true);
        }
        keeper_->execute(sql);
        if (!undo.empty()) {
            undos_.push_back(undo);
        }
    }

    void defineShared(const std::string& tableSql, const std::string& definition) override {
        keeper_->execute(fmt::format("CREATE TABLE IF NOT EXISTS {} ({})", tableSql, definition));
    }

    std::int64_t execute(const Statement& statement) override {
        if (opensWith(statement, {"begin", "start", "commit", "rollback", "savepoint", "release", "xa"})) {
            failOnTransactionControl();
        }
        hasWritten_ = true;
        const std::int64_t matched = link().execute(statement);
        if (statement.isUsers) {
            // It may have changed how the rows that follow are read.
            configure(link());
        }
        return matched;
    }

    void insert(const Table& table, const RowSet& rows, const Progress& progress) override {
        hasWritten_ = true;
        ServerDatabase::insert(table, rows, progress);
    }

    /// If the keeper has been lost, so has the turn.
    void prepareCommit() override { keeper_->execute("DO 0"); }

    void commit() override {
        link().execute("XA END " + transaction_);
        // A commit whose answer is lost may have happened, and its tables must then stay.
        undos_.clear();
        link().execute("XA COMMIT " + transaction_ + " ONE PHASE");
    }

private:
    Link& reader() { return reader_ ? *reader_ : link(); }
    std::int64_t lockSeconds() const { return std::clamp<std::int64_t>(settings().lockTimeout.count(), 1, 2'000'000); }

    bool isMariaDb() {
        link();
        return version_.find("MariaDB") != std::string::npos;
    }

    void attempt(const std::string& sql) noexcept {
        try {
            keeper_->execute(sql);
        } catch (const std::exception&) {
            // What stays is a table without rows or a column without values, which the next run will use.
            return;
        }
    }

    void configure(Link& session) const {
        // The long waits are for a session that idles, or whose rows are not fetched, while the rest of the job works.
        session.execute(fmt::format(
            "SET NAMES utf8mb4, time_zone = '+00:00', sql_mode = 'STRICT_ALL_TABLES,ERROR_FOR_DIVISION_BY_ZERO,"
            "NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION', default_storage_engine = InnoDB, sql_safe_updates = 0, "
            "autocommit = 1, sql_select_limit = 18446744073709551615, group_concat_max_len = 1073741824, "
            "wait_timeout = 2000000, net_write_timeout = 2000000, lock_wait_timeout = {0}, "
            "innodb_lock_wait_timeout = {0} /*M!100517 , explicit_defaults_for_timestamp = 1 */ "
            "/*!80003 , information_schema_stats_expiry = 0 */",
            lockSeconds()));
    }

    void configure() override {
        configure(link());
        const auto row = rowsOf("SELECT VERSION(), CONNECTION_ID()")[0];
        version_ = *row[0];
        writerId_ = *row[1];
    }

    std::unique_ptr<Link> openSession(const std::stop_token& stop) const {
        std::unique_ptr<Link> session = connect_(stop);
        configure(*session);
        return session;
    }

    bool tryLock(const std::string& name) {
        const Batch answer =
            keeper_->read(Statement("SELECT GET_LOCK(SHA2(") << textValue("mapwright " + name) << ", 224), 0) <=> 1")
                ->fetch(2);
        return answer.columns[0][0].text() == "1";
    }

    void begin(const std::vector<std::string>& claimed) override {
        if (!claimed.empty()) {
            // It must still work after a stop, to undo.
            keeper_ = openSession({});
            std::map<std::string, std::string> names;
            for (const std::string& name : claimed) {
                names[folded(findMysqlTable(*this, name).sql)] = name;
            }
            for (const auto& entry : names) {
                takeTurn(entry.second, [&] { return tryLock(entry.first); });
            }
            for (const std::string& name : claimed) {
                claimed_.push_back(findMysqlTable(*this, name).sql);
            }
            reader_ = openSession(stop_);
            startTransaction(*reader_, false);
        }
        transaction_ = startTransaction(link(), !claimed.empty());
    }

    /// Case-blind and space-blind collations find too much, but only they can use the index.
    std::string keyEquals(const TableColumn& column, const std::string& stored, const std::string& staged) override {
        return fmt::format("{} = {}{}", stored, staged,
                           column.type.isTextual() ? " AND " + sameBytes(stored, staged) : "");
    }

    std::string createStage(const Table& table, const RowSet& rows, const std::string& columns) override {
        hasWritten_ = true;
        std::vector<std::string> keys;
        std::vector<std::string> parts;
        for (std::size_t at = 0; at < rows.keyCount; ++at) {
            const TableColumn& column = table.columns[rows.columns[at]];
            keys.push_back(column.name);
            if (const auto part = mysqlIndexPrefix(column); part && parts.size() < 4) {
                parts.push_back(fmt::format("c{}{}", at, *part));
            }
        }
        // Without an index on one side, each staged row would be compared with each stored one.
        isTargetIndexed_ = table.isIndexedBy(keys);
        std::string name = table.schemaPrefix + stageName();
        link().execute(fmt::format("CREATE TEMPORARY TABLE {} {} AS SELECT {} FROM {} LIMIT 0", name,
                                   isTargetIndexed_ || parts.empty() ? "" : "(KEY (" + joined(parts) + "))", columns,
                                   table.sql));
        return name;
    }

    /// The planner knows nothing about a table that has just been filled, so it is told which to go through.
    std::string join(const Table& table, const Staged& staged) const {
        return isTargetIndexed_ ? fmt::format("{} s STRAIGHT_JOIN {} t ON {}", staged.name, table.sql, staged.match)
                                : fmt::format("{} t STRAIGHT_JOIN {} s ON {}", table.sql, staged.name, staged.match);
    }

    std::pair<std::int64_t, std::int64_t> updateFrom(const Table& table, const RowSet& rows,
                                                     const Staged& staged) override {
        std::vector<std::string> assignments;
        std::vector<std::string> sameness;
        for (const auto& [column, value] : staged.assignments) {
            assignments.push_back(fmt::format("t.{} = {}", column, value));
            sameness.push_back(fmt::format("{} AND t.{} <=> {}", sameBytes("t." + column, value), column, value));
        }
        const bool mayBeRespelt = std::ranges::any_of(rows.columns, [&](std::size_t column) {
            return !table.columns[column].native.empty() && !table.columns[column].normalise;
        });
        const std::int64_t unchanged =
            mayBeRespelt ? std::stoll(*rowsOf(fmt::format("SELECT count(*) FROM {} WHERE {} FOR UPDATE",
                                                          join(table, staged), joined(sameness, " AND ")))[0][0])
                         : 0;
        const std::int64_t matched =
            link().execute(fmt::format("UPDATE {} SET {}", join(table, staged), joined(assignments)));
        return {matched, matched - unchanged};
    }

    std::int64_t deleteBy(const Table& table, const Staged& staged) override {
        // The server looks for the alias in the current database, and there may be none.
        if (!rowsOf("SELECT DATABASE()")[0][0]) {
            link().execute("USE " + table.schemaPrefix.substr(0, table.schemaPrefix.size() - 1));
        }
        return link().execute("DELETE t FROM " + join(table, staged));
    }

    Connector connect_;
    std::stop_token stop_;
    std::unique_ptr<Link> keeper_;
    std::unique_ptr<Link> reader_;
    std::string version_;
    std::string writerId_;
    std::string transaction_;
    std::vector<std::string> claimed_;
    std::vector<std::string> undos_;
    bool hasWritten_ = false;
    /// Of the rows that were staged last.
    bool isTargetIndexed_ = false;
};

} // namespace

std::unique_ptr<Database> openMysql(const ConnectionSettings& settings, const Patience& patience) {
    return openMysql(settings, patience,
                     [settings](const std::stop_token& stop) { return connectMysql(settings, stop); });
}

std::unique_ptr<Database> openMysql(const ConnectionSettings& settings, const Patience& patience, Connector connect) {
    return std::make_unique<MysqlDatabase>(settings, patience, std::move(connect));
}

} // namespace mw
