// Pumps the batches of one feed through a tree of nodes, on all threads, and hands over what became of them in order.
#pragma once

#include "core/engine/operator.h"
#include "core/engine/plan.h"

#include <atomic>

namespace mw {

struct NodeHealth {
    /// Its fault, or one upstream, has been reported.
    std::atomic<bool> hasFailed = false;
    /// One of its ordered steps has thrown, so that its state cannot be trusted.
    std::atomic<bool> isBroken = false;
};

/// One node's part in a pipeline.
struct Leg {
    std::size_t node = 0;
    std::size_t ports = 0;
    NodeHealth* health = nullptr;
    /// The leg and port that feed it; the first leg is fed by tasks.
    PortRef from;
    std::vector<Step> steps;
    /// False for a leg that fills or empties a spool.
    bool isCounted = true;
};

/// What one leg has made of one batch.
struct LegResult {
    Work work;
    std::vector<PortReport> counts;
    /// An error travels with its batch, so that the first in the rows' order is the one that is reported.
    std::exception_ptr error;
    bool isSkipped = false;
};

struct Pipeline {
    std::vector<Leg> legs;
    std::stop_token stop;
    /// On any thread, for each leg that is counted.
    std::function<std::vector<PortReport>(std::size_t node, const Outputs&)> count;
    /// Meets the batches in order, with a result for each leg. What it throws ends `pump`.
    std::function<void(std::span<const LegResult>)> settle;

    void pump(const Feed& feed) const;
};

} // namespace mw
