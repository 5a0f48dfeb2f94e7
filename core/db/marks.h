// How far each incremental source has been loaded into a table. The marks are rows of a table in the same schema, so
// that they commit together with the load.
#pragma once

#include "core/db/database.h"

namespace mw {

struct Mark {
    Database* database = nullptr;
    /// The table that is loaded.
    Table table;
    /// Stands for the source's database, table or query, and column.
    std::string sourceKey;
    /// The same for a person.
    std::string source;
    /// In the output spelling; absent for none.
    std::optional<std::string> value;
};

/// None for a table that is missing, or has been made anew since.
std::optional<std::string> readMark(Database& database, const Table& table, const std::string& sourceKey);
/// Creates the table of marks where it is missing. Like all that defines, it comes before any row is written.
void defineMarks(const std::vector<Mark>& marks);
void writeMark(const Mark& mark);

} // namespace mw
