// What every table target does as SQL besides working out its change: reads its table, writes, and shows the result.
#pragma once

#include "core/keyed/change_plan.h"
#include "core/nodes/shared/sql_values.h"
#include "core/nodes/targets/target_table.h"

namespace mw {

struct SqlChange {
    /// Places in the table, and their values.
    using Values = std::vector<std::pair<std::size_t, sql::Expr>>;

    struct Insert {
        sql::Expr when;
        Values values;
    };

    /// One for each row of the table that changes, and any that are there only to be counted.
    sql::Query rows;
    /// The order in which the database's own counters are to number new rows.
    sql::SortKeys order;
    /// Otherwise they are written in the order of these, in which an index is kept up page by page.
    sql::Exprs byKey;
    /// What the stored row has, for a delete or an update.
    Values match;
    bool matchesNulls = false;
    /// These conditions are never null, and one of them at most holds for a row.
    sql::Expr isDelete = false;
    sql::Expr isUpdate = false;
    Values updated;
    std::vector<Insert> inserts;
    /// Rows that are first moved out of the way, where a unique index is checked row by row. `match` still finds them.
    sql::Expr isParked = false;
    Values parked;
    /// Versions of one key make room for each other.
    bool isOrdered = false;
    /// As a rule the rows are in the order of `byKey` already.
    bool comesByKey = false;

    static Values of(const std::vector<std::size_t>& columns, const sql::Exprs& values);
};

/// A condition as a column of booleans or of numbers stores it.
sql::Expr asFlagColumn(const sql::Expr& condition, const TableColumn& column);
/// All the table's columns, as it is before this target.
SqlRows storedRows(Translation& node, const TargetPlan& plan);
/// The projection of stored rows, reading also the columns that the table does not have yet, as a script must.
Projection readingAll(const Projection& stored, const Table& table);
ChangePlan readingAll(ChangePlan plan, const Table& table);
/// Writes and counts the change, and gives the ports that show the table. Returns the step in which the change's rows
/// are cheapest to read again.
sql::Query finishTarget(Translation& node, const TargetPlan& plan, const SqlRows& stored, SqlChange change);

} // namespace mw
