// Puts any number of packed rows in the order of their keys. Equal ones stay as they came.
#pragma once

#include "core/store/merge.h"
#include "core/store/row_store.h"

#include <optional>

namespace mw {

class Sorter {
public:
    Sorter(std::size_t pieceRows, std::stop_token stop) : pieceRows_(pieceRows), stop_(std::move(stop)) {}

    /// The keys are from `sortKeysOf`.
    void add(Column keys, Column rows, std::size_t count);
    /// After the last rows: the pieces in their order, and then an empty one. They must not outlive the sorter.
    Piece next();

private:
    Records gather(std::span<const RowNumber> numbers) const;
    void spill();

    std::size_t pieceRows_;
    std::stop_token stop_;
    RowStore keys_;
    RowStore rows_;
    std::size_t heldBytes_ = 0;
    std::shared_ptr<SpillFile> file_;
    std::vector<Tape> tapes_;
    std::optional<Merge> merge_;
    /// Where all has fitted in memory.
    std::optional<LargeArray<RowNumber>> order_;
    std::size_t given_ = 0;
};

} // namespace mw
