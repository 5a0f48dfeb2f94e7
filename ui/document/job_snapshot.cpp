// A job as the undo stack keeps it.
#include "ui/document/job_snapshot.h"

#include <algorithm>

namespace mw {

JobSnapshot::JobSnapshot(const Job& job, const JobSnapshot& earlier)
    : head_{job.name, job.parameters, job.connections} {
    nodes_.reserve(job.nodes.size());
    for (const Node& node : job.nodes) {
        const auto same =
            std::ranges::find_if(earlier.nodes_, [&](const KeptNode& kept) { return kept.head.id == node.id; });
        const bool isUnchanged = same != earlier.nodes_.end() && *same->settings == node.settings;
        nodes_.push_back({{node.id, node.type, {}, node.position},
                          isUnchanged ? same->settings : std::make_shared<const Setting>(node.settings)});
    }
}

Job JobSnapshot::job() const {
    Job job = head_;
    job.nodes.reserve(nodes_.size());
    for (const KeptNode& kept : nodes_) {
        job.nodes.emplace_back(kept.head).settings = *kept.settings;
    }
    return job;
}

} // namespace mw
