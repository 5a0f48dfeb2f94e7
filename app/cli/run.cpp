// mapwright run
#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "core/engine/summary.h"
#include "core/job/json.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw::cli {
namespace {

void printSummary(const std::string& name, const Report& report, bool isDryRun) {
    std::size_t width = 0;
    for (const NodeReport& node : report.nodes) {
        width = std::max(width, characterCount(node.id));
    }
    fmt::print("{}: {} in {:.2f} s\n", printable(name), isDryRun ? "nothing written, dry run done" : "done",
               report.seconds);
    for (const NodeReport& node : report.nodes) {
        fmt::print("  {:{}}  {}\n", printable(node.id), width, printable(describeOutcome(node)));
    }
}

} // namespace

int runCommand(const Arguments& arguments) {
    // A broken file late in the list is found before anything is written.
    std::vector<Request> requests;
    requests.reserve(arguments.jobs.size());
    for (const std::string& jobFile : arguments.jobs) {
        requests.push_back(requestFor(jobFile, arguments));
    }
    for (std::size_t at = 0; at < requests.size(); ++at) {
        ProgressBar bar;
        const Report report =
            run(requests[at], {.tuning = {.threads = arguments.threads, .pushesDown = arguments.pushesDown},
                               .dryRun = arguments.dryRun,
                               .onProgress = [&](const Report& now) { bar.show(now); }});
        bar.clear();
        printFaults(arguments.jobs[at], report.faults);
        const std::string& name = requests[at].job.name.empty() ? arguments.jobs[at] : requests[at].job.name;
        if (arguments.json) {
            Setting summary = summarise(report);
            summary.set("job", name);
            summary.set("dry_run", Setting::boolean(arguments.dryRun));
            fmt::print("{}\n", printJson(summary));
        } else if (report.status == Report::Status::Done) {
            printSummary(name, report, arguments.dryRun);
        }
        std::fflush(stdout);
        if (report.status != Report::Status::Done) {
            if (report.status == Report::Status::Failed || report.status == Report::Status::Refused) {
                fmt::print(stderr, "{}: nothing was written.\n", arguments.jobs[at]);
            }
            return exitStatusOf(report);
        }
    }
    return Done;
}

} // namespace mw::cli
