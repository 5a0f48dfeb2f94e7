// SQLite as a source, a reference and a target.
#pragma once

#include "core/db/database.h"

namespace mw {

/// Touches the file only when it is first used, and creates it only for a run that commits.
std::unique_ptr<Database> openSqlite(const ConnectionSettings& settings, Patience patience);

} // namespace mw
