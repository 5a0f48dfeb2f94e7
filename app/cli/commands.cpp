#include "app/cli/commands.h"

#include "core/base/text.h"
#include "core/job/environment.h"
#include "core/job/job_file.h"
#include "core/nodes/node_types.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw::cli {

Request requestFor(const std::string& jobFile, const Arguments& arguments) {
    Request request{.job = loadJob(jobFile),
                    .folder = std::filesystem::absolute(jobFile).parent_path(),
                    .types = &nodeTypes(),
                    .stop = arguments.stop,
                    .onWait = [](const std::string& why) { fmt::print(stderr, "{}\n", why); },
                    .jobFile = jobFile};
    if (arguments.environment) {
        const Environment environment = loadEnvironment(request.folder, *arguments.environment);
        request.environment = environment.name;
        request.parameters = environment.valuesFor(request.job);
    }
    for (const std::string& assignment : arguments.assignments) {
        const std::size_t equals = assignment.find('=');
        if (equals == std::string::npos) {
            failJob(fmt::format("--set {} lacks a value. Write --set name=value.", quote(assignment)));
        }
        const std::string name = assignment.substr(0, equals);
        const auto declares = [&](const std::string& other) { return loadJob(other).parameters.has(name); };
        if (name == "run_time" || request.job.parameters.has(name) || std::ranges::none_of(arguments.jobs, declares)) {
            request.parameters[name] = assignment.substr(equals + 1);
        }
    }
    return request;
}

void printFaults(const std::string& jobFile, const std::vector<Fault>& faults) {
    for (const Fault& fault : faults) {
        fmt::print(stderr, "{}: {}: {}\n", jobFile, fault.isError() ? "error" : "warning", printable(fault.describe()));
    }
}

int exitStatusOf(const Report& report) {
    switch (report.status) {
    case Report::Status::Done:
        return Done;
    case Report::Status::Refused:
        return WrongCall;
    case Report::Status::Partial:
        return PartlyWritten;
    case Report::Status::Stopped:
        fmt::print(stderr, "Stopped. Nothing was written.\n");
        return Failed;
    default:
        return Failed;
    }
}

} // namespace mw::cli
