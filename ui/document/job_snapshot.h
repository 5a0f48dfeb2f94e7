// A job as the undo stack keeps it.
#pragma once

#include "core/job/job.h"

#include <memory>

namespace mw {

/// Shares unchanged nodes with an earlier snapshot, so that a step takes only the memory of what it changed.
class JobSnapshot {
public:
    JobSnapshot() = default;
    JobSnapshot(const Job& job, const JobSnapshot& earlier);

    Job job() const;

private:
    struct KeptNode {
        /// With no settings, so that moving a node does not copy them.
        Node head;
        std::shared_ptr<const Setting> settings;
    };

    /// With no nodes.
    Job head_;
    std::vector<KeptNode> nodes_;
};

} // namespace mw
