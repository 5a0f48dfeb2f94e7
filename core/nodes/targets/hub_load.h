// A load into a hub or a link: one row for each key, which keeps the values of the key's earliest row.
#pragma once

#include "core/nodes/targets/flagging_target.h"
#include "core/nodes/targets/target_table.h"

namespace mw {

/// The keys are the hash, if there is one. The values end with the load time, the last seen and the last missed, as far
/// as the table has them.
struct HubPlan : FlaggingTargetPlan {
    /// A column that gets the run's time.
    struct Stamp {
        /// Its place among the values.
        std::size_t value = 0;
        std::string runTime;
    };
    std::optional<Stamp> lastSeen;
    std::optional<Stamp> lastMissed;
    std::optional<AbsenceRule> absence;
};

void planHub(Binder& binder, HubPlan plan);
void translateHub(Translation& node, const HubPlan& plan);

} // namespace mw
