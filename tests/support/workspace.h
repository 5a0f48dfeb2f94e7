// A scratch folder with a job and a database, and the ways to try that job.
#pragma once

#include "core/engine/run.h"
#include "tests/support/expect.h"
#include "tests/support/test_database.h"

#include <QTemporaryDir>

namespace mw::test {

/// A node as JSON. `settings` are members without their braces, and may be empty.
std::string node(const std::string& id, const std::string& type, const std::string& settings);
/// Reads ID.csv.
std::string csvSource(const std::string& id, const std::string& settings = {});
std::string tableSource(const std::string& id, const std::string& table, const std::string& settings = {});
/// Writes ID.csv.
std::string csvTarget(const std::string& id, const std::string& input, const std::string& settings = {});
/// Writes the table ID.
std::string tableTarget(const std::string& id, const std::string& input, const std::string& settings = {});
/// A node `find` from the input `in` and the reference `ref`.
std::string lookup(const std::string& type, const std::string& settings);

/// "done" with what each table target wrote, as in "done t +1 ~2 -0"; or "failed: ", "refused: " and so on with the
/// faults.
std::string outcome(const Report& report);

class Workspace {
public:
    static constexpr const char* jobFile = "load.job.json";

    Workspace();

    /// Puts an empty database behind `dw`: "sqlite", as at first, "postgresql", "mysql", "odbc" or "trino".
    void use(const std::string& driver);
    const std::string& driver() const { return driver_; }
    TestDatabase& database() const { return *database_; }
    /// An empty folder, history and database.
    void reset();
    std::filesystem::path folder() const;
    void write(const std::string& name, const std::string& bytes) const;
    /// Throws if there is no such file.
    std::string read(const std::string& name) const;
    /// The names in the folder, hidden ones too, in order and separated by spaces.
    std::string files() const;
    std::string sql(const std::string& statements) const { return database_->sql(statements); }

    /// Writes the job file, with the connection `dw`.
    void setJob(const Words& nodes, const std::string& parameters = "{}") const;
    Request request() const;
    /// The faults, a line each.
    std::string check() const;
    /// The port's rows as CSV, or else the outcome.
    std::string preview(const std::string& port, PreviewOptions options = {}) const;
    Report runForReport(RunOptions options = {}) const;
    std::string run() const { return outcome(runForReport()); }

    Tuning tuning;
    /// As --set gives them.
    std::map<std::string, std::string> given;
    /// Members of a JSON object, which `setJob` puts over the settings of `dw`.
    std::string connectionChanges;

private:
    QTemporaryDir folder_;
    /// Stands in for XDG_STATE_HOME.
    QTemporaryDir state_;
    std::map<std::string, std::unique_ptr<TestDatabase>> databases_;
    std::string driver_;
    TestDatabase* database_ = nullptr;
};

} // namespace mw::test
