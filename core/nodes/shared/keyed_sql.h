// The two sides of a ChangePlan as SQL, and the numbering of new keys.
#pragma once

#include "core/keyed/change_plan.h"
#include "core/nodes/shared/absence.h"
#include "core/nodes/shared/key_sequence.h"
#include "core/nodes/shared/sql_values.h"

namespace mw {

/// The input's rows that the node can take. They are numbered.
struct SqlInput {
    SqlRows rows;
    /// Converted but otherwise as they came, and as they are matched.
    sql::Exprs keys;
    sql::Exprs matched;
    sql::Exprs values;
    /// Absent without a time.
    sql::Expr time;
    sql::Expr flag;
    sql::Expr isDelete;

    const sql::Expr& number() const { return rows.order[0].value; }
};

/// The reference, with columns of its own for the far side of a join.
struct SqlReference {
    SqlRows rows;
    sql::Exprs keys;
    sql::Exprs matched;
    sql::Exprs values;
    sql::Expr surrogate;
    sql::Expr deleted;
    /// Never null, unless a join has found no row.
    sql::Expr found;
};

SqlInput prepareInput(Translation& node, const ChangePlan& plan, std::size_t rejectedPort);
SqlReference prepareReference(Translation& node, const ChangePlan& plan, const SqlRows& rows);
/// Fails the run if a key is there twice. `given` are the rows that it was made from.
void checkUniqueKeys(Translation& node, const ChangePlan& plan, const SqlRows& given, const SqlReference& reference);
/// Fails the run where nothing says which of a key's different rows is the first in that order.
void checkOrder(Translation& node, const ChangePlan& plan, const SqlInput& input, const sql::Query& rows,
                const sql::Window& window, const sql::Exprs& identity, const sql::Expr& message,
                const std::string& setting);

/// A step with a further column: the next surrogate keys, in that order.
std::pair<sql::Query, sql::Expr> withNewKeys(Translation& node, const sql::Query& rows, const sql::SortKeys& order,
                                             const SqlReference& reference, const std::optional<KeySequence>& sequence);
/// Fails the run unless absence can be trusted. The last two are counts.
void checkAbsence(Translation& node, const AbsenceRule& rule, const sql::Query& input, const sql::Expr& absent,
                  const sql::Expr& live);

} // namespace mw
