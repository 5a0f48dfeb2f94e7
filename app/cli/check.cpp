// mapwright check
#include "core/engine/check.h"

#include "app/cli/commands.h"
#include "core/base/text.h"

#include <fmt/core.h>

namespace mw::cli {

int checkCommand(const Arguments& arguments) {
    if (arguments.replay) {
        return replayCommand(arguments);
    }
    const std::vector<Fault> faults = check(requestFor(arguments.jobs[0], arguments)).faults;
    printFaults(arguments.jobs[0], faults);
    if (hasError(faults)) {
        return WrongCall;
    }
    fmt::print("{}: no errors{}.\n", arguments.jobs[0],
               faults.empty() ? "" : ", " + counted(static_cast<std::int64_t>(faults.size()), "warning"));
    return Done;
}

} // namespace mw::cli
