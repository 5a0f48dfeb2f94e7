// Makes a TableColumn refuse what its server would round, cut or fail on.
#pragma once

#include "core/db/table.h"

namespace mw {

void limitRange(TableColumn& column, std::int64_t least, std::int64_t greatest);
void limitCharacters(TableColumn& column, std::size_t most);
/// Digits after the second.
void limitFraction(TableColumn& column, int digits);
/// For a float of four bytes.
void limitToSingle(TableColumn& column);
/// For binary, which travels as \x and hexadecimal digits. Other text is stored as its bytes.
void makeBinary(TableColumn& column);
void makeUuid(TableColumn& column);

} // namespace mw
