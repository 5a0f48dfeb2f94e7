// What the classifier compared each row with. It is kept only when someone asks why.
#pragma once

#include "core/keyed/key_index.h"
#include "core/values/flag.h"

namespace mw {

struct ChangeTrail {
    /// What a key held for a while. The reference's come first, so that they are numbered as their keys are.
    struct Holding {
        Origin origin;
        Value since;
        KeyId key;
        /// Of the row that made it.
        Flag flag;
        bool isStored;
        bool isLive;
    };
    /// An input row.
    struct Step {
        /// Its time, or else its place in the order.
        Value time;
        /// Holdings, or `noRow`.
        RowNumber before;
        RowNumber after;
        bool isStale;
        bool isDelete;
    };

    RowNumber heldBy(KeyId key) const { return key < latest.size() ? latest[key] - 1 : noRow; }
    void hold(const Holding& holding, std::string_view packedValues) {
        holdings.add(holding);
        latest.growTo(holding.key + std::size_t{1});
        latest[holding.key] = values.add(packedValues) + 1;
    }

    LargeArray<Holding> holdings;
    /// By holding.
    RowStore values;
    /// By key: one more than its latest holding.
    LargeArray<RowNumber> latest;
    /// As the verdicts are.
    LargeArray<Step> steps;
};

} // namespace mw
