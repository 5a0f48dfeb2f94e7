// One total of an aggregate, kept for every group.
#pragma once

#include "core/expr/decimal.h"
#include "core/expr/term_builder.h"
#include "core/keyed/key_index.h"

#include <map>

namespace mw {

class Accumulator {
public:
    explicit Accumulator(const Total& total) : total_(total) {}

    /// `groups` has the group of each row, which is below `groupCount`.
    void add(const KeyIds& groups, std::size_t groupCount, Column values);
    /// Of `count` groups from `first` on. One whose total its type cannot hold is refused.
    Column results(std::size_t first, std::size_t count, Arena& arena, Refusals& refusals) const;

private:
    /// Two fill a line of the cache.
    struct alignas(32) Cell {
        /// Whichever the total needs.
        union [[gnu::packed]] {
            exact::Sum sum;
            double floatSum;
            Int128 extreme;
        };
        std::int64_t count;
    };

    /// With null in place of each value that its group has had before.
    Column withoutRepeats(const KeyIds& groups, Column values, Arena& arena);
    void keepExtremeText(KeyId group, Value value);
    void carry(KeyId group, Exact number);
    Value resultOf(KeyId group, Arena& arena) const;

    const Total& total_;
    /// By group.
    LargeArray<Cell> cells_;
    RowStore extremeTexts_;
    /// What did not fit a group's exact sum, as a plain decimal.
    std::map<KeyId, std::string> carried_;
    std::optional<KeyIndex> seen_;
    std::optional<KeyId> overflown_;
};

} // namespace mw
