// Moves rows through a plan. Nothing is written: targets hand over what they want done.
#pragma once

#include "core/db/marks.h"
#include "core/engine/operator.h"
#include "core/engine/plan.h"
#include "core/engine/port_cache.h"
#include "core/engine/reporter.h"

namespace mw {

struct Schedule {
    RunMode mode;
    int threads = 0;
    std::optional<PortRef> watched;
    /// Otherwise only what the watched port depends on.
    bool runsEverything = true;
    /// A node that fails takes only those downstream with it.
    bool keepsGoing = false;
    bool oldValues = false;
    std::function<bool(const Batch&)> onRows;
    /// From PortCache::describe, to reuse what the mode's cache has; otherwise empty.
    std::vector<PortCache::Entry> entries;
};

/// What one node has handed over: a change, a file or marks.
struct Delivery {
    const PlanNode* node = nullptr;
    std::shared_ptr<TableChange> change;
    std::shared_ptr<PendingFile> file;
    std::vector<Mark> marks;
};

/// Gives the spool's rows to that port.
Feed feedOf(const Spool& spool, std::size_t port);

/// The deliveries come in the plan's order. Throws a Failure or Stopped; with `keepsGoing`, faults go to the reporter.
std::vector<Delivery> execute(const Plan& plan, const Schedule& schedule, Reporter& reporter);

} // namespace mw
