// From a timeline in SQL to the rows that its table gains and changes.
#pragma once

#include "core/nodes/targets/history_sql/splice.h"
#include "core/nodes/targets/target_sql.h"

namespace mw {

struct SqlVersionChanges {
    SqlChange change;
    /// Each version's surrogate key, by key and run.
    sql::Query numbers;
    sql::Exprs key;
    sql::Expr run;
    sql::Expr surrogate;
};

/// `members` has the keys, `memberKey`, that belong to the unknown member.
SqlVersionChanges changesOf(const HistorySql& history, const HistoryLoadPlan& plan, const SqlTimeline& timeline,
                            const sql::Query& members, const sql::Exprs& memberKey);

} // namespace mw
