// Asks PostgreSQL about its tables.
#pragma once

#include "core/db/database.h"

namespace mw {

std::vector<std::string> postgresTableNames(Database& database);
/// Only its name, its schema, and whether it exists and can be written.
Table findPostgresTable(Database& database, const std::string& name);
/// Adds the columns, the indexes and the size.
void describePostgresTable(Database& database, Table& table);
std::vector<IndexRebuild> postgresIndexRebuilds(Database& database, const Table& table);
/// The table as a value of the type regclass.
Statement regclass(const Table& table);
/// Throws for a name that the server would cut short.
void checkPostgresName(const std::string& name);

} // namespace mw
