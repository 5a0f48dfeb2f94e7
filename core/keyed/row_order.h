// Sorts rows by keys of any types, each made into bytes that compare as the values do.
#pragma once

#include "core/store/row_store.h"

#include <stop_token>

namespace mw {

struct SortKey {
    std::size_t column = 0;
    Type type;
    bool isDescending = false;
    bool nullsComeFirst = false;
};

/// One text value for each row. Where nulls come does not depend on the direction.
Column sortKeysOf(const Batch& batch, std::span<const SortKey> keys, Arena& arena);
/// The numbers of those keys in their order; equal ones by number.
LargeArray<RowNumber> orderOf(const RowStore& keys, const std::stop_token& stop);

} // namespace mw
