// The link to MySQL or MariaDB through MariaDB's client library.
#pragma once

#include "core/db/link.h"

namespace mw {

std::unique_ptr<Link> connectMysql(const ConnectionSettings& settings, const std::stop_token& stop);

} // namespace mw
