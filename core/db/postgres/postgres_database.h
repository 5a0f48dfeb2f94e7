// PostgreSQL's catalogue, locks and SQL.
#pragma once

#include "core/db/server_database.h"

namespace mw {

/// Through libpq.
std::unique_ptr<Database> openPostgres(const ConnectionSettings& settings, const Patience& patience);
/// Through another link. `overridesIdentity` says that its `insert` can write a GENERATED ALWAYS column as it is,
/// as COPY can.
std::unique_ptr<Database> openPostgres(const ConnectionSettings& settings, const Patience& patience,
                                       ServerDatabase::Connect connect, bool overridesIdentity);

} // namespace mw
