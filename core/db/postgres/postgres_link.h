// Rows to and from PostgreSQL through libpq, by COPY wherever that can be used.
#pragma once

#include "core/db/link.h"

namespace mw {

std::unique_ptr<Link> connectPostgres(const ConnectionSettings& settings, const std::stop_token& stop);

} // namespace mw
