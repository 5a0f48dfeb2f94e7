// What information_schema says about tables, in MySQL and MariaDB. A schema there is a database.
#pragma once

#include "core/db/database.h"

namespace mw {

std::vector<std::string> mysqlTableNames(Database& database);
/// Only its name in SQL, whether it exists, and whether it can be written.
Table findMysqlTable(Database& database, const std::string& name);
Table describeMysqlTable(Database& database, const std::string& name, bool isMariaDb);
/// Quoted. Throws if there is no such sequence.
std::string findMysqlSequence(Database& database, const std::string& name);
/// As Database::incarnation, except that it may differ after TRUNCATE and ALTER too.
std::string mysqlIncarnation(Database& database, const Table& table, bool isMariaDb);

} // namespace mw
