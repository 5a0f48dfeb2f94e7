// One test's file, and trying the job on it.
#pragma once

#include "core/engine/job_tests/job_tests.h"

namespace mw {

class Session;
struct Plan;

inline constexpr int testFormat = 1;
inline constexpr const char* testSuffix = ".test.json";

/// Throws a Failure for a name that is not that of a plain file.
std::filesystem::path testFileOf(const std::filesystem::path& jobFile, const std::string& name);
/// Binds what the port depends on. Throws its first fault.
Plan bindForPort(Session& session, const Wire& port);
/// {"columns", "ordered", "rows"}. Throws a Failure.
Setting rowsOfPort(const Plan& plan, const Wire& port, const Request& request, class SourceCache* cache);
/// The same for the job with the test's inputs in place of its own. Their files are in `inputs`.
Setting rowsOnInputsOf(const Setting& test, const std::filesystem::path& inputs, const Request& request);
/// Fills in `trouble` and `differences`.
void compareRows(const Setting& expected, const Setting& actual, TestResult& result);
/// Without what a test cannot or need not do: SQL of its own, and sequences.
Job withoutSideEffects(Job job);

} // namespace mw
