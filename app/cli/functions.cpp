// mapwright functions
#include "app/cli/commands.h"
#include "core/expr/function.h"

#include <fmt/core.h>

namespace mw::cli {

int functionsCommand(const Arguments& /*arguments*/) {
    fmt::print("{}", functionReference());
    return Done;
}

} // namespace mw::cli
