// Deals a node's rows to tapes by the hash of their key, so that all the rows of a key are in one part.
#pragma once

#include "core/nodes/parts/partitioning.h"
#include "core/store/tape.h"

namespace mw {

/// By input. A record's key is its ordinal.
using PartTapes = std::vector<Tape>;

/// What all the parts of a node have in common.
struct PartsPlan {
    Partitioning partitioning;
    /// By input.
    std::vector<std::vector<Type>> types;
    std::shared_ptr<SpillFile> file;
    const RunMode& mode;

    /// The last input's columns that the port starts with, which stay off the tapes if the input is to be read again.
    std::vector<std::size_t> passedTo(std::size_t port) const;
    /// About how much memory the operator would take for the part.
    std::size_t weightOf(const PartTapes& part) const;
    /// Hands over that input's rows, a batch at a time. Unless it `isLastTime`, they can be read again.
    void read(const PartTapes& part, std::size_t input, bool isLastTime,
              const std::function<void(const Batch&)>& take) const;
};

class Dealer {
public:
    struct Hand {
        Arena memory;
        Column rows = nullptr;
        std::vector<std::uint8_t> parts;
    };

    /// Each `round` goes by other bits of the hash.
    explicit Dealer(const PartsPlan& plan, std::size_t partCount = Tape::mostAtOnce, int round = 0);

    /// The costly half of dealing a batch, which any thread may do.
    Hand prepare(std::size_t input, const Batch& batch) const;
    /// Without `ordinals`, the rows are numbered as they come.
    void deal(std::size_t input, const Hand& hand, Column ordinals = nullptr);
    void finishInput(std::size_t input);

    /// The ordinal of the next row.
    std::int64_t dealt() const { return dealt_; }
    const std::vector<PartTapes>& parts() const { return parts_; }
    /// Those that have rows, dealt again until each weighs no more than `most`, or cannot be split.
    std::vector<PartTapes> takeParts(std::size_t most);

private:
    const PartsPlan& plan_;
    int round_;
    std::vector<PartTapes> parts_;
    std::int64_t dealt_ = 0;
};

} // namespace mw
