#include "core/keyed/sorter.h"

#include "core/keyed/row_order.h"
#include "core/store/memory.h"

namespace mw {

void Sorter::add(Column keys, Column rows, std::size_t count) {
    // Two entries, and what sorting takes.
    constexpr std::size_t bytesPerRow = 52;
    for (std::size_t row = 0; row < count; ++row) {
        keys_.add(keys[row].text());
        rows_.add(rows[row].text());
        heldBytes_ += keys[row].text().size() + rows[row].text().size() + bytesPerRow;
    }
    // Where others have taken the memory, shorter tapes would free little and cost much.
    constexpr std::size_t leastShare = 16;
    if (heldBytes_ > memory::limit() / leastShare && !memory::staysWithin(memory::tightShare)) {
        spill();
    }
}

Records Sorter::gather(std::span<const RowNumber> numbers) const {
    Records records;
    records.list.reserve(numbers.size());
    for (std::size_t at = 0; at < numbers.size(); ++at) {
        keys_.prefetch(numbers, at);
        rows_.prefetch(numbers, at);
        records.list.push_back({keys_[numbers[at]], rows_[numbers[at]]});
    }
    return records;
}

void Sorter::spill() {
    if (!file_) {
        file_ = std::make_shared<SpillFile>();
    }
    Tape& tape = tapes_.emplace_back(file_);
    const LargeArray<RowNumber> order = orderOf(keys_, stop_);
    for (std::size_t first = 0; first < order.size(); first += pieceRows_) {
        const Records records = gather({&order[first], std::min(pieceRows_, order.size() - first)});
        std::ranges::for_each(records.list, [&](Record record) { tape.add(record); });
    }
    tape.finish();
    keys_ = {};
    rows_ = {};
    heldBytes_ = 0;
}

Piece Sorter::next() {
    if (!tapes_.empty()) {
        spill();
        merge_.emplace(std::exchange(tapes_, {}), pieceRows_, stop_);
    }
    if (merge_) {
        return merge_->next();
    }
    if (!order_) {
        order_ = orderOf(keys_, stop_);
    }
    const std::span numbers = std::span(*order_).subspan(given_, std::min(pieceRows_, order_->size() - given_));
    given_ += numbers.size();
    return numbers.empty() ? Piece() : [this, numbers] { return gather(numbers); };
}

} // namespace mw
