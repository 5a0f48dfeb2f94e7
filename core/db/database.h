// One open connection, inside one transaction. Every call may throw a Failure or Stopped.
#pragma once

#include "core/db/table_change.h"

#include <chrono>
#include <stop_token>

namespace mw {

class Journal;
class Workshop;

/// How a long wait is announced and cut short.
struct Patience {
    std::stop_token stop;
    std::function<void(const std::string&)> onWait;

    /// Asks again and again until it holds. `what` finishes the sentence "Waiting for ...".
    void waitFor(const std::string& what, const std::function<bool()>& isDone) const;
};

/// A connection's settings, with its parameters filled in. What the job leaves out is empty.
struct ConnectionSettings {
    std::string name;
    std::string driver;
    /// For SQLite the file's full path; for ODBC a data source's name or a connection string.
    std::string database;
    std::string host;
    std::string port;
    std::string user;
    /// disable, prefer, require, verify-ca or verify-full.
    std::string tls;
    /// Full paths.
    std::string tlsCa;
    std::string tlsCert;
    std::string tlsKey;
    std::chrono::seconds connectTimeout{};
    std::chrono::seconds lockTimeout{};
    /// Absent to leave it to the driver.
    std::optional<std::string> password;
    /// The driver may send a password that is not tied to a server, as one in an option file is not.
    bool allowsLoosePasswords = true;
};

class Cursor {
public:
    virtual ~Cursor() = default;
    /// Every value as text that the column's type reads exactly: a timestamptz with its offset, a char(n) without its
    /// padding, binary as \x and hexadecimal digits. No rows means the end. A batch stays near a megabyte.
    virtual Batch fetch(std::size_t mostRows) = 0;
};

/// It connects when it is first used, and starts read-only, with one snapshot for all its reading. A run then calls
/// `claim`, reads, and calls `beginWrites`, `define`, the writing calls, `prepareCommit` and `commit`, in that order.
/// What is not committed is undone when it is destroyed.
class Database {
public:
    /// Is told of each further batch of rows that has been written.
    using Progress = std::function<void(std::size_t rows)>;

    virtual ~Database() = default;

    virtual std::string version() = 0;
    virtual SqlSyntax syntax() = 0;
    virtual std::string quoted(std::string_view name) = 0;
    /// The column that it would create for such values.
    virtual TableColumn columnFor(const Field& field, bool isKey) = 0;
    /// A condition that holds for every value of the column from `since` on, and perhaps for others.
    virtual Statement atOrAfter(const std::string& columnSql, const TableColumn& column, const Parameter& since);
    /// A row is stored wherever there is room, so inserting rows out of their primary key's order costs nothing.
    virtual bool storesInHeaps() const { return false; }
    virtual bool hasUniqueKeys() const { return true; }
    /// Whether a second cursor can be read while one is open.
    virtual bool interleavesCursors() const { return false; }

    /// Throws if the database is one that a run would create, and so has nothing to read.
    virtual void failIfMissing() const {}
    /// Those outside the default schema as schema.table.
    virtual std::vector<std::string> tableNames() = 0;
    /// An exact match of the name wins over one in another letter case. One that is not there has no columns.
    virtual Table table(const std::string& name) = 0;
    /// The columns of a query, without running it.
    virtual std::vector<TableColumn> describe(const Statement& query) = 0;
    virtual std::unique_ptr<Cursor> read(const Statement& query) = 0;
    /// Differs once the table has been dropped and made again, but not when it is emptied. With `forWriting`, the
    /// transaction may put something in place to tell by.
    virtual std::string incarnation(const Table& table, bool forWriting) = 0;
    /// About what the sequence would give next, without drawing it. Throws if there is no such sequence.
    virtual std::int64_t peek(const std::string& sequence);
    /// Throws if the indexes could not be restored after a failure.
    virtual std::vector<IndexRebuild> rebuildableIndexes(const Table& table);

    /// Waits for other runs that write these tables, which may not exist yet, and locks them. Comes before any other
    /// call.
    virtual void claim(const std::vector<std::string>& tables) = 0;
    /// Allowed after `claim`, while no cursor is open.
    virtual std::vector<std::int64_t> draw(const std::string& sequence, std::size_t count);
    virtual void beginWrites() {}
    /// Runs CREATE or ALTER. Where a rollback does not take that back, `undo` does, unless it is empty.
    virtual void define(const std::string& sql, const std::string& undo);
    /// Creates a table that is never taken back, and that another run may be creating at this moment.
    virtual void defineShared(const std::string& tableSql, const std::string& definition);
    /// Returns how many rows it changed. An analyst's statement that would end the transaction is refused.
    virtual std::int64_t execute(const Statement& statement) = 0;
    /// As `execute`.
    virtual std::int64_t applyStep(const Table& /*table*/, const PushedChange::Step& step) { return execute(step.sql); }
    /// Writes generated columns as given, and leaves their counters ahead of them.
    virtual void insert(const Table& table, const RowSet& rows, const Progress& progress) = 0;
    /// Each row must find exactly one stored row; so too in `remove`. Returns how many really changed, which is
    /// fewer only where the database spells a value in its own way.
    virtual std::int64_t update(const Table& table, const RowSet& rows, const Progress& progress) = 0;
    virtual void remove(const Table& table, const RowSet& rows, const Progress& progress) = 0;
    /// Meets now whatever would make the commit fail.
    virtual void prepareCommit() {}
    virtual void commit() = 0;

    /// Null if a job cannot run inside this kind of database. The first call may start what `Workshop` needs.
    virtual Workshop* workshop() { return nullptr; }
    /// Null where there are transactions. Otherwise tables change only by SQL that is pushed down.
    virtual Journal* journal() { return nullptr; }

    /// All the rows of a small result; absent for null.
    std::vector<std::vector<std::optional<std::string>>> rowsOf(const Statement& query);
    /// Quoted, with commas between.
    std::string columnList(const Table& table, std::span<const std::size_t> columns);
};

/// The parts of schema.table, each of which may stand in double quotes, backticks or square brackets. The schema is
/// empty if there is none.
std::pair<std::string, std::string> splitTableName(std::string_view name);
/// Throws the fault of a server that does not answer, or does not let the user in.
[[noreturn]] void failUnreachable(const ConnectionSettings& settings, const std::string& reason);
/// Throws the fault of a lock that outlasts the connection's lock_timeout.
[[noreturn]] void failLocked(const ConnectionSettings& settings);
[[noreturn]] void failOnWritingQuery();
[[noreturn]] void failOnMissingSequence(const std::string& sequence);
/// Throws the fault of an analyst's statement that would start or end a transaction.
[[noreturn]] void failOnTransactionControl();
/// Between two of `mark`, with each one inside it doubled.
std::string quotedWith(char mark, std::string_view text);
/// The bytes of a binary value, which travels as \x and hexadecimal digits. Absent for any other text.
std::optional<std::string> fromHexSpelling(std::string_view text);
/// Throws the fault of a row, in a batch of `rows`, that the table has refused.
[[noreturn]] void failOnRow(const Table& table, const RowSet& rows, const Batch& batch, std::size_t row,
                            const std::string& reason);
/// One row of a RowSet's batch, for a message.
std::string describeRow(const Table& table, std::span<const std::size_t> columns, const Batch& batch, std::size_t row);

} // namespace mw
