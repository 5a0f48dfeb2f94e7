// mapwright check --replay
#include "core/engine/replay.h"

#include "app/cli/commands.h"
#include "core/base/text.h"

#include <fmt/core.h>

namespace mw::cli {

int replayCommand(const Arguments& arguments) {
    const ReplayCheck check = checkReplay(requestFor(arguments.jobs[0], arguments));
    printFaults(arguments.jobs[0], check.report.faults);
    fmt::print("{}\n", check.headline());
    for (const ReplayCheck::Target& target : check.targets) {
        fmt::print("  {} → {}: {}\n", printable(target.node), printable(target.destination), target.outcome);
    }
    return check.verdict == ReplayCheck::Verdict::Unsafe ? Failed : exitStatusOf(check.report);
}

} // namespace mw::cli
