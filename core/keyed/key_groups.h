// Rows brought together by key, each key's in the order in which they came.
#pragma once

#include "core/keyed/key_index.h"

#include <algorithm>

namespace mw {

class KeyGroups {
public:
    KeyGroups() = default;
    /// Rows whose key is `noKey` are left out.
    KeyGroups(std::span<const KeyId> keyOfRow, std::size_t keyCount);

    std::size_t keyCount() const { return starts_.size() - 1; }
    std::size_t size() const { return rows_.size(); }
    /// A key's rows are at the positions from `start(key)` up to `start(key + 1)`.
    RowNumber start(KeyId key) const { return starts_[key]; }
    RowNumber rowAt(RowNumber position) const { return rows_[position]; }
    std::span<const RowNumber> rows() const { return rows_; }
    std::span<RowNumber> rowsOf(KeyId key) { return {&rows_[starts_[key]], &rows_[starts_[key + 1]]}; }

    void prefetchStart(KeyId key) const { starts_.prefetch(key); }
    void prefetchRow(RowNumber position) const { rows_.prefetch(position); }

private:
    LargeArray<RowNumber> starts_;
    LargeArray<RowNumber> rows_;
};

/// By time, and rows of one time by their number.
template <typename TimeOf>
void sortRows(std::span<RowNumber> rows, const Ordering& order, const TimeOf& timeOf) {
    const auto comesFirst = [&](RowNumber left, RowNumber right) {
        return left < right ? !order.less(timeOf(right), timeOf(left)) : order.less(timeOf(left), timeOf(right));
    };
    if (!std::ranges::is_sorted(rows, comesFirst)) {
        std::ranges::sort(rows, comesFirst);
    }
}

} // namespace mw
