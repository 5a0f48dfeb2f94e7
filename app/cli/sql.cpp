// mapwright sql
#include "app/cli/commands.h"
#include "core/exports/sql_script.h"

#include <fmt/core.h>

#include <cstdio>

namespace mw::cli {

int sqlCommand(const Arguments& arguments) {
    fmt::print("{}", sqlScript(requestFor(arguments.jobs[0], arguments), arguments.dialect));
    if (std::fflush(stdout) != 0) {
        throw Failure("The script could not be written in full. Make room on the disk.");
    }
    return Done;
}

} // namespace mw::cli
