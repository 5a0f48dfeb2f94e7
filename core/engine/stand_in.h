// What a node takes for its table in place of what the database has, to try a job on data that is not there.
#pragma once

#include "core/db/table.h"
#include "core/store/spool.h"

#include <map>

namespace mw {

struct StandIn {
    /// Absent to ask the database. For a query, only its columns.
    std::optional<Table> table;
    /// With `table`: as text, as a cursor gives them.
    std::shared_ptr<const Spool> rows;
    /// For an incremental source: the mark of every table that it feeds.
    std::optional<std::string> mark;
};

/// By node.
using StandIns = std::map<std::string, StandIn>;

} // namespace mw
