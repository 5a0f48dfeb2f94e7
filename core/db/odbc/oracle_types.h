// What Oracle's types are to Mapwright, and what each would round or cut.
#pragma once

#include "core/db/odbc/odbc_statement.h"

namespace mw {

/// How a CHAR or VARCHAR2 holds its text.
struct OracleText {
    bool countsBytes = false;
    bool isUnicode = true;
};

/// Goes by the name of the type. A NUMBER of any size has the size 0.
TableColumn oracleColumn(const OdbcColumn& described, OracleText text = {});
OdbcColumn oracleTypeFor(const Field& field, bool isKey);

} // namespace mw
