// Applies a change to its table, inside the connection's transaction.
#pragma once

#include "core/db/database.h"

namespace mw {

/// Creates the table, or adds its new columns. In some databases that commits, so it comes before any row is written.
void defineTable(Database& database, const TableChange& change);
/// Returns how many rows were really updated, and how many deleted.
std::pair<std::int64_t, std::int64_t> applyChange(Database& database, const TableChange& change,
                                                  const Database::Progress& progress);

/// The columns and keys, as they stand in the brackets of CREATE TABLE.
std::string definitionOf(Database& database, const Table& table);

} // namespace mw
