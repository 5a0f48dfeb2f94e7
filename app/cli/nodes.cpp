// mapwright nodes
#include "app/cli/commands.h"
#include "core/nodes/node_reference.h"

#include <fmt/core.h>

namespace mw::cli {

int nodesCommand(const Arguments& /*arguments*/) {
    fmt::print("{}", nodeReference());
    return Done;
}

} // namespace mw::cli
