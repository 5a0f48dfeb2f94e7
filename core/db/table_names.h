// A table's name in parts, for SQL that runs in another session or another kind of database.
#pragma once

#include "core/db/table.h"
#include "core/sql/query.h"

namespace mw {

/// As the database spells it, with a schema or a catalog only where the job gives one.
sql::TableName nameAsGiven(const Table& table);

} // namespace mw
