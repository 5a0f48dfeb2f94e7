// Gives a sheet's columns their types. A number or date cell has one meaning, while a text cell may have two.
#pragma once

#include "core/files/xlsx/sheet_reader.h"
#include "core/values/schema.h"
#include "core/values/spelling.h"

namespace mw {

/// Converts a column in place. The field's spelling is that of its text cells.
void convertCells(TableRows& rows, std::size_t column, const Field& from, Type to);

/// For a column that `convertCells` will convert: only its text cells tell how text cells are spelt.
std::shared_ptr<const Spelling> spellingOfTextCells(std::shared_ptr<const SheetTable> table, std::size_t column,
                                                    Spelling::Rules rules, const std::stop_token& stop);
/// For a column that leaves as text, where a number cell can no longer be told from a text cell.
std::shared_ptr<const Spelling> spellingOfAllCells(std::shared_ptr<const SheetTable> table, std::size_t column,
                                                   Spelling::Rules rules, const std::stop_token& stop);

} // namespace mw
