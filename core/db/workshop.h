// Where a job that is pushed down keeps its work tables. They are gone when the Database is, whatever happens.
#pragma once

#include "core/db/table_change.h"
#include "core/sql/dialect.h"

namespace mw {

class Workshop {
public:
    virtual ~Workshop() = default;

    virtual const sql::Dialect& dialect() const = 0;
    /// The SQL name for a work table, which is yet to be created. `name` is plain and starts with mw_.
    virtual std::string workTable(const std::string& name) = 0;
    /// SQL for the table's rows that gives the same ones throughout the run. Absent if only a copy would.
    virtual std::optional<std::string> unchanging(const Table& table) { return table.sql; }
    /// A statement that changes nothing but work tables and sequences.
    virtual void run(const std::string& sql) = 0;
    /// As the dialect's `keep`, for a query with an analyst's SQL in it, which must not be able to write.
    virtual void keepUsers(const std::string& table, const sql::Printed& query) = 0;
    /// Adds rows to a work table. It is called again and again, with a few megabytes each time.
    virtual void fill(const Table& table, const RowSet& rows) = 0;
};

} // namespace mw
