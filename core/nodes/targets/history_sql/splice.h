// The timeline as SQL. Stored starts, resumptions and ends are points among a key's events, and a version is a run of
// points that agree.
#pragma once

#include "core/nodes/targets/history_sql/events.h"

namespace mw {

struct SqlTimeline {
    /// What became of each event.
    struct Outcomes {
        sql::Query query;
        sql::Exprs key;
        sql::Expr id;
        sql::Expr flag;
        /// Null if it belongs to no version.
        sql::Expr run;
        /// A row that is restated has two outcomes. The second is its own, and the first that of the rows that yield to
        /// it.
        sql::Expr isFirst;
        sql::Expr isLast;
    };

    Outcomes outcomes;
    /// The versions as the load leaves them.
    sql::Query query;
    sql::Exprs key;
    sql::Expr run;
    sql::Expr start;
    sql::Expr end;
    sql::Expr lastSeen;
    sql::Expr isFirst;
    sql::Exprs values;
    /// It is `base`; otherwise that is at most the stored version before it.
    sql::Expr isStored;
    SqlVersions base;
    /// The next version is to start where `base` does in the table.
    sql::Expr isDisplaced;
    /// As Translation::recount takes them, for the events of each version, so that those need not be stored.
    sql::Exprs flagCounts;
    /// In which new versions are numbered.
    sql::Exprs order;
    /// No two new versions have the same.
    bool isOrderUnique = false;
};

SqlTimeline splice(const HistorySql& history, const SqlEvents& events, const SqlLateRows& late);

} // namespace mw
