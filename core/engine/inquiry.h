// Carries the question "why?" to the node of a watched port, and its answers back. An answer is worded only on demand.
#pragma once

#include "core/engine/reason.h"
#include "core/job/job.h"

#include <atomic>
#include <functional>
#include <map>
#include <mutex>

namespace mw {

class Batch;

/// Where a row stands on the timeline of its key.
struct Sighting {
    double at = 0;
    /// Equal for the rows of one key; absent for a row that is on no timeline.
    std::optional<std::uint32_t> key;
    std::optional<Flag> flag;
};

/// Speaks for the rows of one batch, while that batch is being shown.
struct Witness {
    std::function<Reason(std::size_t row)> reason;
    /// Both or neither. The timeline is without its marks, and may take time in proportion to the whole input.
    std::function<Sighting(std::size_t row)> sighting;
    std::function<KeyTimeline(std::size_t row)> timeline;
};

class Inquiry {
public:
    Inquiry(const Job& whole, const Node& asked, bool ofEveryKey)
        : job(whole), node(asked), wantsEveryKey(ofEveryKey) {}

    /// For a batch in its place among a node's outputs. Any thread.
    void testify(const Batch& batch, Witness witness) {
        const std::scoped_lock lock(mutex_);
        witnesses_[&batch] = std::move(witness);
    }
    /// Empty if the node has nothing to say.
    Witness hear(const Batch& batch) {
        const std::scoped_lock lock(mutex_);
        auto found = witnesses_.extract(&batch);
        return found ? std::move(found.mapped()) : Witness();
    }

    const Job& job;
    const Node& node;
    /// A table is to be read whole, even where the input's keys would do.
    const bool wantsEveryKey;
    /// A table was asked for just the input's keys, so near misses cannot show.
    std::atomic<bool> sawFewKeys = false;

private:
    std::mutex mutex_;
    std::map<const Batch*, Witness> witnesses_;
};

} // namespace mw
