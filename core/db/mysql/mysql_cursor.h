// Streams a query's rows. They come by the binary protocol, since the text protocol cuts a float to six digits.
#pragma once

#include "core/db/mysql/mysql_session.h"

namespace mw {

std::vector<TableColumn> describeMysqlQuery(MysqlSession& session, const Statement& query);
std::unique_ptr<Cursor> readMysqlQuery(MysqlSession& session, const Statement& query);

} // namespace mw
