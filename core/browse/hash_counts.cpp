#include "core/browse/hash_counts.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace mw {

bool HashCounts::isSampled(std::uint64_t hash) const {
    return aim_ == Aim::Frequent || std::countl_zero(hash) >= purges_;
}

HashCounts::Slot& HashCounts::slotOf(std::uint64_t hash) {
    const std::size_t mask = slots_.size() - 1;
    std::size_t at = hash & mask;
    while (slots_[at].count > 0 && slots_[at].hash != hash) {
        at = (at + 1) & mask;
    }
    return slots_[at];
}

void HashCounts::add(std::uint64_t hash) {
    if (isSampled(hash)) {
        Slot& slot = slotOf(hash);
        slot.hash = hash;
        if (++slot.count == 1 && 2 * ++size_ > slots_.size()) {
            makeRoom();
        }
    }
}

void HashCounts::makeRoom() {
    const bool isFull = size_ > most_;
    std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(slots_.size() * (isFull ? 1 : 2)));
    std::erase_if(old, [](const Slot& slot) { return slot.count == 0; });
    purges_ += isFull ? 1 : 0;
    std::int64_t toll = 0;
    if (isFull && aim_ == Aim::Frequent) {
        const auto middle = old.begin() + std::ssize(old) / 2;
        std::ranges::nth_element(old, middle, {}, &Slot::count);
        toll = middle->count;
    }
    size_ = 0;
    for (const Slot& slot : old) {
        if (slot.count > toll && isSampled(slot.hash)) {
            slotOf(slot.hash) = {slot.hash, slot.count - toll};
            ++size_;
        }
    }
}

std::vector<std::uint64_t> HashCounts::mostFrequent(std::size_t count) const {
    std::vector<Slot> top(std::min(count, size_));
    std::ranges::partial_sort_copy(slots_, top, std::greater(), &Slot::count, &Slot::count);
    std::vector<std::uint64_t> hashes(top.size());
    std::ranges::transform(top, hashes.begin(), &Slot::hash);
    return hashes;
}

} // namespace mw
