// Chooses the dialect of an ODBC connection by what its server says it is.
#pragma once

#include "core/db/database.h"

namespace mw {

/// Connects at once. If that fails, every call on the database throws the same failure without waiting again.
std::unique_ptr<Database> openOdbc(const ConnectionSettings& settings, const Patience& patience);

} // namespace mw
