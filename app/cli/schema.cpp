// mapwright schema
#include "app/cli/commands.h"
#include "core/exports/job_schema.h"
#include "core/job/json.h"
#include "core/nodes/node_types.h"

#include <fmt/core.h>

namespace mw::cli {

int schemaCommand(const Arguments& /*arguments*/) {
    fmt::print("{}", layOutJson(jobSchema(nodeTypes())));
    return Done;
}

} // namespace mw::cli
