// What SQLite's declared types mean, and what it would silently change on the way in.
#pragma once

#include "core/db/table.h"

namespace mw {

TableColumn sqliteColumn(std::string name, std::string declared);
std::string sqliteTypeFor(Type type);
/// Its values travel as \x and hexadecimal digits.
bool isSqliteBlob(const TableColumn& column);

} // namespace mw
