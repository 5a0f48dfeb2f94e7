// Puts what the parts have added back on the rows of the input, as those come a second time.
#pragma once

#include "core/nodes/parts/dealer.h"
#include "core/store/merge.h"

namespace mw {

class Rejoiner {
public:
    /// `added` is by port.
    Rejoiner(const PartsPlan& plan, std::vector<const Schema*> schemas, std::vector<Merge> added,
             std::int64_t firstOrdinal)
        : plan_(plan), schemas_(std::move(schemas)), added_(std::move(added)), next_(firstOrdinal) {}

    std::vector<Step> steps();

private:
    struct Cut {
        std::int64_t firstOrdinal = 0;
        /// By port.
        std::vector<Piece> pieces;
    };

    Batch join(const Batch& input, std::int64_t firstOrdinal, std::size_t port, const Records& records) const;

    const PartsPlan& plan_;
    std::vector<const Schema*> schemas_;
    std::vector<Merge> added_;
    std::int64_t next_;
};

} // namespace mw
