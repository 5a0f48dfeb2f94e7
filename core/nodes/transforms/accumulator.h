// One total of an aggregate, kept for every group.
#pragma once

#include "core/expr/decimal.h"
#include "core/expr/term_builder.h"
#include "core/keyed/key_index.h"

namespace mw {

class Accumulator {
public:
    explicit Accumulator(const Total& total) : total_(total) {}

    /// `groups` has the group of each row, which is below `groupCount`.
    void add(const KeyIds& groups, std::size_t groupCount, Column values);
    /// Of `count` groups from `first` on. One whose total its type cannot hold is refused.
    Column results(std::size_t first, std::size_t count, Arena& arena, Refusals& refusals) const;

private:
    /// With null in place of each value that its group has had before.
    Column withoutRepeats(const KeyIds& groups, Column values, Arena& arena);
    void keepExtreme(KeyId group, Value value);
    Value resultOf(std::size_t group, Arena& arena) const;

    const Total& total_;
    /// By group: how many values it has had, and whichever of the others its total needs.
    std::vector<std::int64_t> counts_;
    std::vector<exact::Sum> sums_;
    std::vector<double> floatSums_;
    std::vector<Value> extremes_;
    RowStore extremeTexts_;
    std::optional<KeyIndex> seen_;
    std::optional<KeyId> overflown_;
};

} // namespace mw
