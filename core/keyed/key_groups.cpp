#include "core/keyed/key_groups.h"

#include <numeric>

namespace mw {

KeyGroups::KeyGroups(std::span<const KeyId> keyOfRow, std::size_t keyCount) : starts_(keyCount + 1) {
    for (const KeyId key : keyOfRow) {
        if (key != noKey) {
            ++starts_[key];
        }
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    rows_.growTo(starts_[keyCount]);
    for (auto row = static_cast<RowNumber>(keyOfRow.size()); row-- > 0;) {
        if (keyOfRow[row] != noKey) {
            rows_[--starts_[keyOfRow[row]]] = row;
        }
    }
}

} // namespace mw
