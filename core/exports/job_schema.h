// The JSON Schema of a job file, with which editors complete and check one.
#pragma once

#include "core/job/node_type.h"

namespace mw {

/// Draft 7, which most editors know. It has the settings' names and shapes; wires and columns are left to `check`.
Setting jobSchema(const NodeTypes& types);

} // namespace mw
