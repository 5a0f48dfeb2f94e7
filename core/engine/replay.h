// What a second run with the same input would write. Both runs are worked out in memory, and nothing is written.
#pragma once

#include "core/engine/run.h"

namespace mw {

struct ReplayCheck {
    enum class Verdict {
        /// The first run would fail already, or the check was stopped.
        Unknown,
        Safe,
        /// Rows would be updated, as by the time of the run, but none added or removed.
        Updates,
        /// Rows would be added or removed.
        Unsafe,
        Fails,
    };

    struct Target {
        std::string node;
        std::string destination;
        Written first;
        Written second;
        Verdict verdict = Verdict::Safe;
        /// Finishes the sentence "In the second run, ...".
        std::string outcome;
    };

    Verdict verdict = Verdict::Unknown;
    std::vector<Target> targets;
    /// Of the last run that was worked out. Its warnings say what could not be taken into account.
    Report report;

    std::string headline() const;
};

/// Blocks until it ends, and throws nothing.
ReplayCheck checkReplay(const Request& request, Tuning tuning = {});

} // namespace mw
