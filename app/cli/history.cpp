// mapwright history
#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "core/engine/run.h"
#include "core/engine/run_trend.h"
#include "core/job/json.h"

#include <fmt/core.h>

namespace mw::cli {

namespace {

int compareWithHistory(const Arguments& arguments) {
    const Request request = requestFor(arguments.jobs[0], arguments);
    const Report report = run(request, {.dryRun = true});
    printFaults(arguments.jobs[0], report.faults);
    if (report.status != Report::Status::Done) {
        return exitStatusOf(report);
    }
    const std::vector<PastRun> runs = pastRuns(arguments.jobs[0], runsForTrends);
    bool isUnusual = false;
    for (const NodeReport& node : report.nodes) {
        if (const auto out = node.ports.find(defaultPort); out != node.ports.end()) {
            const Verdict verdict = compareWithPast(out->second, figuresOf(runs, node.id), request.environment);
            fmt::print("{}: {}\n", printable(node.id), verdict.text);
            isUnusual = isUnusual || verdict.isUnusual;
        }
    }
    return isUnusual ? Failed : Done;
}

} // namespace

int historyCommand(const Arguments& arguments) {
    if (arguments.compares) {
        return compareWithHistory(arguments);
    }
    constexpr std::int64_t usualRuns = 20;
    const std::vector<PastRun> runs = pastRuns(arguments.jobs[0], arguments.limit.value_or(usualRuns));
    if (std::error_code ignored; runs.empty() && !std::filesystem::exists(arguments.jobs[0], ignored)) {
        failJob(fmt::format("There is no job {}, and no run of one. Check the path.", quote(arguments.jobs[0])));
    }
    std::vector<std::vector<std::string>> lines{
        {"started (UTC)", "status", "seconds", "environment", "parameters", "outcome"}};
    for (const PastRun& run : runs) {
        if (arguments.json) {
            fmt::print("{}\n", printJson(run.record()));
        }
        std::vector<std::string> parameters;
        for (const auto& [name, value] : run.parameters) {
            // The run's time is worth showing only where it was set.
            if (name != "run_time" ||
                value.substr(0, value.rfind(':')) != run.started.substr(0, run.started.rfind(':'))) {
                parameters.push_back(fmt::format("{}={}", name, value));
            }
        }
        lines.push_back({run.started, run.summary["status"].text(), run.summary["seconds"].text(), run.environment,
                         joined(parameters, " "), run.outcome()});
    }
    if (!arguments.json) {
        printColumns(runs.empty() ? decltype(lines){{"This user has not run the job yet."}} : lines);
    }
    return Done;
}

} // namespace mw::cli
