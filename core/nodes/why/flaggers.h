// Finds the node that flagged a node's rows, and the way out when a static lookup flags a key insert twice.
#pragma once

#include "core/base/fault.h"
#include "core/job/node_type.h"

namespace mw {

/// It gives its rows a row_flag of its own.
bool flagsRows(const Node& node, const NodeTypes& types);
/// The nearest such node on the way of the node's own rows; null if there is none, or they come several ways.
const Node* flaggerBehind(const Job& job, const Node& node, const NodeTypes& types);

/// For the table target that is being bound, and writes these pairs. Makes the static lookup behind it dynamic, unless
/// that would lose changes or columns. Absent too if there is no such lookup.
std::optional<Fix> dynamicLookupFix(Binder& binder, const std::vector<Pair>& written);

} // namespace mw
