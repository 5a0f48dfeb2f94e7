// mapwright check
#include "core/engine/check.h"

#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/base/text.h"
#include "core/nodes/why/check_rows.h"

#include <fmt/core.h>

namespace mw::cli {
namespace {

Report checkWithProgress(const Request& request) {
    ProgressBar bar;
    Report report = checkRows(request, {.onProgress = [&](const Report& now) { bar.show(now); }});
    bar.clear();
    return report;
}

Report checkSettings(const Request& request) {
    const std::vector<Fault> faults = check(request).faults;
    return {.status = hasError(faults) ? Report::Status::Refused : Report::Status::Done, .faults = faults};
}

} // namespace

int checkCommand(const Arguments& arguments) {
    if (arguments.replay) {
        return replayCommand(arguments);
    }
    const Request request = requestFor(arguments.jobs[0], arguments);
    const Report report = arguments.readsRows ? checkWithProgress(request) : checkSettings(request);
    const std::vector<Fault>& faults = report.faults;
    printFaults(arguments.jobs[0], faults);
    if (report.status != Report::Status::Done) {
        return exitStatusOf(report);
    }
    fmt::print("{}: no errors{}.\n", arguments.jobs[0],
               faults.empty() ? "" : ", " + counted(static_cast<std::int64_t>(faults.size()), "warning"));
    return Done;
}

} // namespace mw::cli
