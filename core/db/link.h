// The way to a database server: a client library or ODBC. It moves statements and rows, and knows no catalogue.
#pragma once

#include "core/db/database.h"

namespace mw {

/// It is connected once it is made, in autocommit, with UTF-8 text. Every call may throw a Failure, or Stopped after
/// cancelling what the server is doing.
class Link {
public:
    virtual ~Link() = default;

    /// One statement. Returns how many rows it matched.
    virtual std::int64_t execute(const Statement& statement) = 0;
    virtual std::vector<TableColumn> describe(const Statement& query) = 0;
    /// Streams. Until the cursor is destroyed, nothing else may be called.
    virtual std::unique_ptr<Cursor> read(const Statement& query) = 0;
    /// In bulk. `target` is a table with a list of columns, as after INSERT INTO; `table` says what the rows' columns
    /// are.
    virtual void insert(const std::string& target, const Table& table, const RowSet& rows,
                        const Database::Progress& progress) = 0;
};

} // namespace mw
