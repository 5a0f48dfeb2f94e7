// Foresees the appended rows that a unique index of the table would refuse.
#pragma once

#include "core/engine/operator.h"
#include "core/keyed/key_index.h"
#include "core/keyed/troubles.h"
#include "core/nodes/targets/target_table.h"

namespace mw {

struct UniquePlan {
    KeyPlan keys;
    /// The keys' places among the columns that are written.
    std::vector<std::size_t> places;
    /// For a key that comes twice, and for one that is stored.
    std::optional<Fix> ifRepeated;
    std::optional<Fix> ifStored;
};

/// One for each unique index whose columns are all written. `values` go to the table's `columns`.
std::vector<UniquePlan> planUniqueChecks(Binder& binder, const TargetTable& table, const Projection& values,
                                         const std::vector<std::size_t>& columns);

/// One thread at a time: the stored rows, and then those to insert.
class UniqueCheck {
public:
    explicit UniqueCheck(const UniquePlan& plan) : plan_(plan) {}

    void load(const Batch& stored);
    /// Its columns are those that are written.
    void add(const Batch& inserts);
    void report(NodeContext& context) const;

private:
    const UniquePlan& plan_;
    KeyIndex keys_;
    std::size_t storedKeys_ = 0;
    /// Of each new key's first row.
    LargeArray<Origin> origins_;
    Troubles repeated_;
    Troubles stored_;
};

} // namespace mw
