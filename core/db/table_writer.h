// Applies a change to its table, inside the connection's transaction.
#pragma once

#include "core/db/database.h"

namespace mw {

/// Returns how many rows it deleted by emptying the table.
std::int64_t applyChange(Database& database, const TableChange& change, const Database::Progress& progress);

} // namespace mw
