// The list of node types.
#pragma once

#include "core/job/node_type.h"

namespace mw {

/// In the order of the palette.
const NodeTypes& nodeTypes();

} // namespace mw
