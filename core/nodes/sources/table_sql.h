// Tables and queries of the database in which the SQL runs.
#pragma once

#include "core/engine/pushdown/translation.h"

namespace mw {

struct TableReadPlan;

/// The table itself, with its columns as the database has them.
sql::Query tableAsItIs(const Translation& node, const Table& table);
/// Its rows as a source would give them. The columns from `width` on are not there yet, and are null.
SqlRows readTable(const Translation& node, const Table& table, std::size_t width);
void translateTableSource(Translation& node, const TableReadPlan& plan);

} // namespace mw
