// A load into a hub or a link: one row for each key, which keeps the values of the key's earliest row.
#pragma once

#include "core/nodes/shared/flagging.h"
#include "core/nodes/targets/target_table.h"

namespace mw {

struct HubPlan {
    /// Its values end with the load time, the last seen and the last missed, as far as the table has them.
    FlaggingPlan flagging{.outPort = OutPort, .rejectedPort = RejectedPort};
    TargetPlan target;
    /// Places in the table. The keys are the hash, if there is one.
    std::vector<std::size_t> keys;
    std::vector<std::size_t> values;
    std::optional<std::size_t> surrogate;

    /// A column that gets the run's time.
    struct Stamp {
        /// Its place among the values.
        std::size_t value = 0;
        std::string runTime;
    };
    std::optional<Stamp> lastSeen;
    std::optional<Stamp> lastMissed;
    std::optional<AbsenceRule> absence;

    std::vector<std::size_t> inserted() const;
};

OperatorFactory hubLoader(HubPlan plan);

} // namespace mw
