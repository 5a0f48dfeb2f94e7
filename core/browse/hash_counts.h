// Counts a column's values by their hashes, in bounded memory: exactly while they fit, and by estimate beyond.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace mw {

class HashCounts {
public:
    /// What is given up when it is full.
    enum class Aim {
        Distinct, ///< Half of all hashes, each time, which leaves a fair sample of the values.
        Frequent, ///< The rarest, as Misra and Gries do.
    };

    HashCounts(Aim aim, std::size_t most) : aim_(aim), most_(most) {}

    void add(std::uint64_t hash);
    bool isExact() const { return purges_ == 0; }
    /// For Aim::Distinct.
    std::int64_t distinct() const { return static_cast<std::int64_t>(size_) << purges_; }
    /// For Aim::Frequent.
    std::vector<std::uint64_t> mostFrequent(std::size_t count) const;

private:
    struct Slot {
        std::uint64_t hash = 0;
        std::int64_t count = 0;
    };

    bool isSampled(std::uint64_t hash) const;
    Slot& slotOf(std::uint64_t hash);
    void makeRoom();

    Aim aim_;
    std::size_t most_;
    std::vector<Slot> slots_ = std::vector<Slot>(16);
    std::size_t size_ = 0;
    int purges_ = 0;
};

} // namespace mw
