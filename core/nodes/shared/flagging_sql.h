// The classifier as SQL: window functions compare each row with the one before it of its key, or with the reference.
#pragma once

#include "core/nodes/shared/flagging.h"
#include "core/nodes/shared/keyed_sql.h"

namespace mw {

/// One row for each key that the load changes, flagged against the reference.
struct SqlNetRows {
    sql::Query query;
    sql::Expr flag;
    sql::Expr isStored;
    /// As the reference spells them, or else the key's first row.
    sql::Exprs keys;
    sql::Exprs values;
    /// Of a key that is not stored.
    sql::Expr surrogate;
    sql::Expr firstRow;
    bool mayDelete = true;
};

/// Gives the ports out and rejected. `change` is the plan's own, or one that reads the reference in another way.
SqlNetRows translateFlagging(Translation& node, const FlaggingPlan& plan, const ChangePlan& change,
                             const SqlRows& reference);

} // namespace mw
