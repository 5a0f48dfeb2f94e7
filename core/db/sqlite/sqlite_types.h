// What SQLite's declared types mean, and what it would silently change on the way in.
#pragma once

#include "core/db/table.h"

namespace mw {

TableColumn sqliteColumn(std::string name, std::string declared);
std::string sqliteTypeFor(Type type);

} // namespace mw
