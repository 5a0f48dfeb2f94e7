// Reads a table or a query, for a table_source and for a target that needs its table's stored rows.
#pragma once

#include "core/nodes/sources/table_read_plan.h"

namespace mw {

OperatorFactory tableReader(TableReadPlan plan);

} // namespace mw
