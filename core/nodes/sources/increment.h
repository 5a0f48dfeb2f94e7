// A table source's setting `incremental`: which rows are new to the tables downstream, and where their marks go next.
#pragma once

#include "core/db/marks.h"
#include "core/engine/binder.h"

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

    /// The marks that change if this is the greatest value read.
    std::vector<Mark> marksAfter(Value greatest) const;
    Value read(const std::string& text) const;
};

/// Absent if the node is not incremental. `columns` are as the database declares them.
std::optional<Increment> bindIncrement(Binder& binder, const TableReadPlan& plan,
                                       const std::vector<TableColumn>& columns);

} // namespace mw
