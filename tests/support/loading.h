// The few steps that most tests of a database take.
#pragma once

#include "tests/support/job_test.h"

namespace mw::test {

class LoadingTest : public DatabasesTest {
protected:
    /// The settings of an upsert by the column k.
    static inline const std::string byKey = R"("mode": "upsert", "keys": ["k"])";

    /// Writes a job that loads these rows of CSV into the table t.
    void setLoad(const std::string& rows, const std::string& settings = {}, const std::string& types = "{}");
    std::string load(const std::string& rows, const std::string& settings = {}, const std::string& types = "{}");
    /// The node `in`. On MariaDB, double quotes in the query become backticks.
    std::string querySource(const std::string& query) const;
    /// Previews the query.
    std::string select(const std::string& query, const std::string& parameters = "{}");
    bool isMysql() const { return driver() == "mysql"; }
    /// The names of the tables, a line each.
    std::string tables() const;
};

/// As a JSON string.
std::string json(const std::string& text);

} // namespace mw::test
