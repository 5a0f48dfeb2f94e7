// What SQL Server's types are to Mapwright, and what each would round or cut.
#pragma once

#include "core/db/odbc/odbc_statement.h"

namespace mw {

/// Goes by the name of the type. `codePage` is that of a char or varchar's collation.
TableColumn sqlServerColumn(const OdbcColumn& described, int codePage = 0);
OdbcColumn sqlServerTypeFor(const Field& field, bool isKey);

} // namespace mw
