// mapwright export
#include "app/cli/commands.h"
#include "core/base/text.h"
#include "core/exports/job_copy.h"
#include "core/exports/mapping_sheet.h"
#include "core/exports/scheduler_command.h"
#include "core/job/parameters.h"

#include <fmt/format.h>

namespace mw::cli {

int exportCommand(const Arguments& arguments) {
    const Request request = requestFor(arguments.jobs[0], arguments);
    const std::string& what = arguments.exported;
    const std::string& to = arguments.destination;
    const bool isPrinted = what == "command" || what == "cron";
    if (isPrinted != to.empty()) {
        failJob(isPrinted ? "The command line is printed. Leave out " + quote(to) + "."
                          : fmt::format("Say where to, as in: mapwright export JOB {} PATH", what));
    }
    if (isPrinted) {
        // A misspelt --set should show now, and not at night.
        std::vector<Fault> faults;
        const Parameters checked(request.job.parameters, request.parameters, {}, faults);
        if (hasError(faults)) {
            throw Failure(faults.front());
        }
        const ScheduledRun run{request.jobFile, arguments.environment, arguments.assignments, arguments.pushesDown};
        fmt::print("{}\n", what == "cron" ? cronLine(run) : shellCommand(run));
        return Done;
    }
    if (what != "folder" && std::filesystem::exists(to)) {
        failJob(quote(to) + " is there already. Remove it, or name another file.");
    }
    if (what == "mapping") {
        exportMappingSheet(request, to);
    } else {
        for (const std::string& omission : (what == "job" ? exportJobFile : exportJobFolder)(request, to)) {
            fmt::print(stderr, "{}\n", printable(omission));
        }
    }
    fmt::print("Wrote {}.\n", printable(to));
    return Done;
}

} // namespace mw::cli
