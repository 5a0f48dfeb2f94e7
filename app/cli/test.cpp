// mapwright test
#include "app/cli/commands.h"
#include "core/base/text.h"
#include "core/engine/job_tests/job_tests.h"

#include <fmt/core.h>

namespace mw::cli {
namespace {

bool passes(const Request& request, const std::string& name, bool accepts) {
    const TestResult result = runTest(request, name);
    const std::string title = printable(name + " (" + result.port + ')');
    if (result.passes()) {
        fmt::print("ok      {}: {}\n", title, counted(result.rows, "row"));
        return true;
    }
    const bool isAccepted = accepts && !result.differences.empty();
    fmt::print("{} {}: {}\n", isAccepted ? "changed" : "FAILED ", title, printable(result.trouble));
    for (const std::string& line : result.differences) {
        fmt::print("    {}\n", printable(line));
    }
    if (isAccepted) {
        acceptTest(request, name);
    }
    return isAccepted;
}

} // namespace

int testCommand(const Arguments& arguments) {
    int status = Done;
    for (const std::string& jobFile : arguments.jobs) {
        const Request request = requestFor(jobFile, arguments);
        if (!arguments.port.empty()) {
            const std::string name = keepTest(request, Wire::parse(arguments.port), arguments.testName);
            fmt::print("Kept {} in {}.\n", printable(name), testFolderOf(jobFile).string());
            continue;
        }
        const auto names = arguments.testName.empty() ? listTests(jobFile) : std::vector{arguments.testName};
        if (names.empty()) {
            failJob(fmt::format("{} has no tests. Keep one with --keep NODE, or in the designer.", jobFile));
        }
        for (const std::string& name : names) {
            status = passes(request, name, arguments.accept) ? status : Failed;
        }
    }
    return status;
}

} // namespace mw::cli
