// Tests of a job, kept in the folder NAME.tests beside NAME.job.json: an input, and the rows that a port gave for it.
#pragma once

#include "core/engine/request.h"

namespace mw {

struct TestResult {
    std::string name;
    std::string port;
    std::int64_t rows = 0;
    /// Why it fails; empty if it passes.
    std::string trouble;
    /// The columns, and then the first rows that differ, each after "- " if it is gone and "+ " if it is new.
    std::vector<std::string> differences;

    bool passes() const { return trouble.empty(); }
};

std::filesystem::path testFolderOf(const std::filesystem::path& jobFile);
/// In order.
std::vector<std::string> listTests(const std::filesystem::path& jobFile);

/// Without a name it takes a free one, and with one it replaces that test. Returns the name. Throws a Failure.
std::string keepTest(const Request& request, const Wire& port, std::string name = {});
/// Contacts no database, runs none of the job's SQL, and reads no input but the test's. Throws only Stopped.
TestResult runTest(const Request& request, const std::string& name);
/// Makes the rows that the job gives now the ones that the test expects. Throws a Failure.
void acceptTest(const Request& request, const std::string& name);

} // namespace mw
