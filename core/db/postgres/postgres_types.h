// What PostgreSQL's types are to Mapwright, and what each would round or cut.
#pragma once

#include "core/db/table.h"

namespace mw {

/// `declared` is as format_type spells it, for a domain that of its base type. A type of the user's own is not built
/// in.
TableColumn postgresColumn(std::string name, const std::string& declared, bool isBuiltIn = true);
std::string postgresTypeFor(const Field& field);

} // namespace mw
