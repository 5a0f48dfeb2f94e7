// Takes a column's new name down the wires, and rewrites the settings of each node that it reaches.
#pragma once

#include "core/columns/rename.h"

namespace mw {

/// Whether the node makes a column of that name, or has one at the port.
bool hasColumn(const Node& node, const RenameContext& context, const std::string& port, const std::string& name);

/// The setting gets `spelt`, by which the column goes from the first of `names` to the second.
RenameNotes carryFromSetting(Job& job, const RenameContext& context, const std::string& node, const MadeColumn& column,
                             const std::pair<std::string, std::string>& names, const std::string& spelt);
/// Splices in a select after the port.
RenameNotes carryFromPort(Job& job, const RenameContext& context, const PortColumn& column, const std::string& name);

} // namespace mw
