// One open connection, inside one transaction. Every call may throw a Failure or Stopped.
#pragma once

#include "core/db/table_change.h"

#include <stop_token>

namespace mw {

/// How a long wait is announced and cut short.
struct Patience {
    std::stop_token stop;
    std::function<void(const std::string&)> onWait;
};

class Cursor {
public:
    virtual ~Cursor() = default;
    /// Every value as text. No rows means the end.
    virtual Batch fetch(std::size_t mostRows) = 0;
};

/// It starts read-only. What is not committed is rolled back when it is destroyed.
class Database {
public:
    /// Is told of each further batch of rows that has been written.
    using Progress = std::function<void(std::size_t rows)>;

    virtual ~Database() = default;

    virtual SqlSyntax syntax() const = 0;
    virtual std::string quoted(std::string_view name) const = 0;
    /// The column that it would create for such values.
    virtual TableColumn columnFor(const Field& field) const = 0;

    /// Throws if the database is one that a run would create, and so has nothing to read.
    virtual void failIfMissing() const {}
    virtual std::vector<std::string> tableNames() = 0;
    /// One that is not there has no columns.
    virtual Table table(const std::string& name) = 0;
    /// The columns of a query, without running it.
    virtual std::vector<TableColumn> describe(const Statement& query) = 0;
    virtual std::unique_ptr<Cursor> read(const Statement& query) = 0;

    /// Waits for other runs that write these tables, and lets this one write. It comes before any other call.
    virtual void claim(const std::vector<std::string>& tables) = 0;
    /// Returns how many rows it changed.
    virtual std::int64_t execute(const Statement& statement) = 0;
    virtual void insert(const Table& table, const RowSet& rows, const Progress& progress) = 0;
    /// Each row must find exactly one stored row; so too in `remove`.
    virtual void update(const Table& table, const RowSet& rows, const Progress& progress) = 0;
    virtual void remove(const Table& table, const RowSet& rows, const Progress& progress) = 0;
    virtual void commit() = 0;

    /// All the rows of a small result; absent for null.
    std::vector<std::vector<std::optional<std::string>>> rowsOf(const Statement& query);
    /// Quoted, with commas between.
    std::string columnList(const Table& table, std::span<const std::size_t> columns) const;
};

/// Between two of `mark`, with each one inside it doubled.
std::string quotedWith(char mark, std::string_view text);
/// The bytes of a binary value, which travels as \x and hexadecimal digits. Absent for any other text.
std::optional<std::string> fromHexSpelling(std::string_view text);
/// One row of a RowSet's batch, for a message.
std::string describeRow(const Table& table, std::span<const std::size_t> columns, const Batch& batch, std::size_t row);

} // namespace mw
