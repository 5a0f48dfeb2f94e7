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
    /// The timeline's, as columns of the change's rows. Empty unless they were asked for.
    sql::Exprs flagCounts;
};

/// `members` has the keys, `memberKey`, that belong to the unknown member.
SqlVersionChanges changesOf(const HistorySql& history, const HistoryLoadPlan& plan, const SqlTimeline& timeline,
                            const sql::Query& members, const sql::Exprs& memberKey, bool countsFlags);

} // namespace mw
