// The database behind the connection `dw` of a test's job. Another kind of database needs only another of these.
#pragma once

#include <memory>
#include <string>

namespace mw::test {

class TestDatabase {
public:
    virtual ~TestDatabase() = default;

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

} // namespace mw::test
