// PostgreSQL through psqlODBC, kept from respelling values and from ending transactions by itself.
#pragma once

#include "core/db/link.h"

namespace mw {

std::unique_ptr<Link> connectPsqlOdbc(const ConnectionSettings& settings, const std::stop_token& stop);

} // namespace mw
