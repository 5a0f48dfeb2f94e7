// SQL Server's catalogue, locks and SQL, through ODBC.
#pragma once

#include "core/db/odbc/odbc_session.h"

namespace mw {

std::unique_ptr<Database> openSqlServer(const ConnectionSettings& settings, const Patience& patience,
                                        std::unique_ptr<OdbcSession> session);

} // namespace mw
