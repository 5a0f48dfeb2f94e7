// Numbers the distinct keys 0, 1, 2 in the order in which they first appear.
#pragma once

#include "core/keyed/keys.h"
#include "core/keyed/ordinals.h"
#include "core/store/row_store.h"

namespace mw {

using KeyId = RowNumber;
inline constexpr KeyId noKey = noRow;
using KeyIds = std::vector<KeyId>;

/// Works a batch at a time, so that the trips to memory of many keys overlap.
class KeyIndex {
public:
    KeyIndex();

    std::size_t size() const { return keys_.size(); }
    /// Packed, and as it is matched.
    std::string_view key(KeyId id) const { return keys_[id]; }
    void prefetch(KeyId id) const { keys_.prefetchEntry(id); }
    /// Packed, and as it first came.
    std::string_view spelling(KeyId id) const { return spellings_.size() > 0 ? spellings_[id] : keys_[id]; }
    /// Of the row that it first came in. They rise with the ids.
    std::int64_t ordinalOf(KeyId id) const { return ordinals_[id]; }
    /// As Batch::ordinals, for that many keys from `first` on.
    Column ordinalsOf(KeyId first, std::size_t count, Arena& arena) const;

    /// `noKey` for one that is not there. Several threads may do this at once.
    KeyIds find(const Keys& keys) const;
    /// Adds those that are not there. `noKey` only for one that can match nothing.
    /// `spellings` are the keys as they came, and are given always or never.
    KeyIds add(const Keys& keys, Column spellings = nullptr);

private:
    struct Slot {
        std::uint32_t hash;
        /// One more than the key's id, so that zeroed memory is an empty table.
        std::uint32_t number;
    };

    /// The slot that holds the key, or the empty one where it belongs.
    std::size_t slotOf(std::string_view key, std::uint32_t hash) const;
    std::size_t home(std::uint32_t hash) const { return hash >> shift_; }
    void makeRoom(std::size_t keys);

    LargeArray<Slot> slots_;
    int shift_;
    RowStore keys_;
    RowStore spellings_;
    Ordinals ordinals_;
};

} // namespace mw
