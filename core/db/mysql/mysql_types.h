// Between the column types of MySQL and MariaDB, and Mapwright's.
#pragma once

#include "core/db/table.h"

namespace mw {

/// `declared` is in lower case, as the catalogue has it: "decimal(9,2) unsigned".
TableColumn mysqlColumn(std::string name, std::string declared);
/// The column to create for such values.
TableColumn mysqlColumnFor(const Field& field, bool isKey, bool isMariaDb);
/// What follows the column's name in an index: nothing, or how much of a long value goes in. Absent if none can.
std::optional<std::string> mysqlIndexPrefix(const TableColumn& column);

} // namespace mw
