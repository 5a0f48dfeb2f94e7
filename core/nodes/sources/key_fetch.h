// Asks a large table for just the keys that a small batch has.
#pragma once

#include "core/keyed/key_index.h"
#include "core/nodes/sources/table_read_plan.h"

namespace mw {

class KeyFetch {
public:
    /// Whether it would give the same result as reading everything, and is likely to be faster.
    static bool isPromising(const TableReadPlan& plan, const Demand& demand);

    KeyFetch(const TableReadPlan& plan, Demand demand);

    /// Gathers the keys of the rows that wait. False if they are too many after all.
    bool gather(const Spool* rows);
    /// The queries, one after another.
    std::optional<Statement> next();
    /// The rows of the latest query that have exactly one of its keys. A collation may let it find others too.
    Batch sift(const Batch& rows) const;

private:
    std::optional<Statement> conditionFor(KeyId key, bool isAlone) const;
    Statement greatest() const;

    const TableReadPlan& plan_;
    Demand demand_;
    KeyIndex keys_;
    KeyId first_ = 0;
    KeyId end_ = 0;
    bool hasAskedGreatest_ = false;
};

} // namespace mw
