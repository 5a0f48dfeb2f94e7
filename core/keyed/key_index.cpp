#include "core/keyed/key_index.h"

#include "core/store/packed.h"

namespace mw {
namespace {

constexpr int hashBits = 32;
constexpr int firstSlotBits = 10;

} // namespace

KeyIndex::KeyIndex() : slots_(std::size_t{1} << firstSlotBits), shift_(hashBits - firstSlotBits) {}

std::size_t KeyIndex::slotOf(std::string_view key, std::uint32_t hash) const {
    std::size_t at = home(hash);
    while (slots_[at].number != 0 && (slots_[at].hash != hash || !packed::equal(keys_[slots_[at].number - 1], key))) {
        at = (at + 1) & (slots_.size() - 1);
    }
    return at;
}

KeyIds KeyIndex::find(const Keys& keys) const {
    const std::size_t count = keys.size();
    const std::size_t mask = slots_.size() - 1;
    KeyIds ids(count);
    // First by hash alone, then by key: each pass knows well ahead which memory it will need.
    for (std::size_t row = 0; row < count; ++row) {
        if (const std::size_t ahead = row + 2 * prefetchDistance; ahead < count) {
            slots_.prefetch(home(keys.hashes[ahead]));
        }
        const std::uint32_t hash = keys.hashes[row];
        std::size_t at = home(hash);
        while (slots_[at].hash != hash && slots_[at].number != 0) {
            at = (at + 1) & mask;
        }
        ids[row] = slots_[at].number - 1;
    }
    for (std::size_t row = 0; row < count; ++row) {
        keys_.prefetch(ids, row);
        const Value key = keys.packed[row];
        if (key.isNull()) {
            ids[row] = noKey;
        } else if (ids[row] != noKey && !packed::equal(keys_[ids[row]], key.text())) {
            ids[row] = slots_[slotOf(key.text(), keys.hashes[row])].number - 1;
        }
    }
    return ids;
}

KeyIds KeyIndex::add(const Keys& keys, Column spellings) {
    makeRoom(size() + keys.size());
    KeyIds ids = find(keys);
    for (std::size_t row = 0; row < ids.size(); ++row) {
        if (ids[row] == noKey && !keys.packed[row].isNull()) {
            const std::string_view key = keys.packed[row].text();
            Slot& slot = slots_[slotOf(key, keys.hashes[row])];
            if (slot.number == 0) {
                slot = {keys.hashes[row], keys_.add(key) + 1};
                ordinals_.set(slot.number - 1, keys.ordinals, row);
                if (spellings != nullptr) {
                    spellings_.add(spellings[row].text());
                }
            }
            ids[row] = slot.number - 1;
        }
    }
    return ids;
}

Column KeyIndex::ordinalsOf(KeyId first, std::size_t count, Arena& arena) const {
    Value* ordinals = ordinals_.isKnown() ? arena.column(count) : nullptr;
    for (std::size_t at = 0; ordinals != nullptr && at < count; ++at) {
        ordinals[at] = Value::number(ordinals_[first + at]);
    }
    return ordinals;
}

void KeyIndex::makeRoom(std::size_t keys) {
    // Up to five eighths full, a search seldom leaves its first cache line.
    if (keys * 8 <= slots_.size() * 5) {
        return;
    }
    // Growing costs most while it happens often, so a small table takes larger steps.
    constexpr std::size_t smallTable = std::size_t{1} << 20;
    const std::size_t size = std::bit_ceil(slots_.size() < smallTable ? keys * 4 : keys * 8 / 5 + 1);
    LargeArray<Slot> old(size);
    std::swap(old, slots_);
    shift_ = hashBits - std::countr_zero(size);
    for (const Slot slot : old) {
        if (slot.number != 0) {
            std::size_t at = home(slot.hash);
            while (slots_[at].number != 0) {
                at = (at + 1) & (size - 1);
            }
            slots_[at] = slot;
        }
    }
}

} // namespace mw
