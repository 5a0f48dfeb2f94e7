// The locks, transactions and SQL of MySQL and MariaDB.
#pragma once

#include "core/db/link.h"

namespace mw {

/// Through MariaDB's client library.
std::unique_ptr<Database> openMysql(const ConnectionSettings& settings, const Patience& patience);
/// Through other links, of which a run opens three. Each heeds the token that it is given.
std::unique_ptr<Database> openMysql(const ConnectionSettings& settings, const Patience& patience,
                                    std::function<std::unique_ptr<Link>(const std::stop_token&)> connect);

} // namespace mw
