// Logs in to MySQL or MariaDB. Qt's driver can neither verify a certificate nor insist on TLS, and would send a
// password from the environment to any server, so this uses MariaDB's client library itself.
#pragma once

#include "core/db/database.h"

#include <mysql.h>

namespace mw {

using MysqlHandle = std::unique_ptr<MYSQL, void (*)(MYSQL*)>;

/// Throws the fault of an unreachable server if that fails, or if the connection is less safe than `tls` asks.
MysqlHandle logInToMysql(const ConnectionSettings& settings);

} // namespace mw
