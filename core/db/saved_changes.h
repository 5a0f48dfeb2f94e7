// The rows of table changes and the marks that go with them, in a file that a later run can apply.
#pragma once

#include "core/db/marks.h"
#include "core/db/table_change.h"

#include <filesystem>

namespace mw {

/// Only the user can read the file. Throws a Failure.
void saveChanges(const std::filesystem::path& path, const std::vector<const TableChange*>& changes,
                 const std::vector<std::vector<Mark>>& marks);
/// Gives each of `changes` its rows, and returns its marks, which have no database and only their table's name.
/// Throws a Failure if the file is missing or damaged, or the tables have other columns by now.
std::vector<std::vector<Mark>> loadChanges(const std::filesystem::path& path, const std::vector<TableChange*>& changes);

} // namespace mw
