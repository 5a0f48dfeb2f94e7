// A table source's setting `incremental`: which rows are new to the tables downstream, and where their marks go next.
#pragma once

#include "core/db/marks.h"
#include "core/engine/binder.h"
#include "core/sql/expr.h"

namespace mw {

struct TableReadPlan;

struct Increment {
    std::size_t column = 0;
    Type type;
    /// Null to read everything.
    Value since;
    /// No mark goes past this; null for a column that is not a time.
    Value latest;
    /// One for each table downstream, as they are now.
    std::vector<Mark> marks;
    /// "dw.customer" for each.
    std::vector<std::string> destinations;

    /// For a script: so many seconds, or a number in the output spelling. Empty for none.
    std::string lookback;

    /// The marks that change if this is the greatest value read.
    std::vector<Mark> marksAfter(Value greatest) const;
    Value read(const std::string& text) const;
};

/// What stands for `since` in a script, which works it out from the marks. `node` is a place in the plan.
sql::Expr sinceOf(std::size_t node, const Increment& increment);

/// Absent if the node is not incremental. `columns` are as the database declares them.
std::optional<Increment> bindIncrement(Binder& binder, const TableReadPlan& plan,
                                       const std::vector<TableColumn>& columns);

} // namespace mw
