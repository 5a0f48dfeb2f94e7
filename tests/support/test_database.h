// The database behind the connection `dw` of a test's job. Another kind of database needs only another of these.
#pragma once

#include <memory>
#include <string>

namespace mw::test {

class TestDatabase {
public:
    virtual ~TestDatabase() = default;

    /// The database's name on its server, or its file's.
    virtual std::string name() const = 0;
    /// The connection's settings, as JSON.
    virtual std::string connection() const = 0;
    /// Leaves it with no tables.
    virtual void reset() = 0;
    /// Runs statements that are separated by "; ", apart from the engine and always in the same session. Returns the
    /// rows, a line each with commas between the values. Throws if a statement fails.
    virtual std::string sql(const std::string& statements) = 0;
};

/// The file dw.sqlite in that folder, which is not there until something writes to it.
std::unique_ptr<TestDatabase> sqliteDatabase(const std::string& folder);
/// "postgresql", "mysql", or "odbc" for PostgreSQL through the data source of the same name as the database. It is a
/// new database on a test server, used as `admin`. In `sql`, MariaDB too takes names in double quotes.
std::unique_ptr<TestDatabase> serverDatabase(const std::string& driver);
/// A new schema in the test Trino's catalog `lake`, reached without TLS.
std::unique_ptr<TestDatabase> trinoDatabase();

} // namespace mw::test
