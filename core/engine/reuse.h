// Decides which nodes of one preview have to run, given what earlier previews have left, and keeps what they give.
#pragma once

#include "core/engine/port_cache.h"
#include "core/engine/scheduler.h"

namespace mw {

class Reuse {
public:
    enum class Role {
        Idle,
        Runs,
        /// It hands the rows that it gave before to nodes that run.
        Replays,
    };

    /// Without a cache in the schedule, every node that is `wanted` runs.
    Reuse(const Plan& plan, const Schedule& schedule, const std::vector<bool>& wanted, Reporter& reporter);

    Role roleOf(std::size_t node) const { return nodes_[node].role; }
    /// Null if the node has to be counted.
    const NodeReport* knownReport(std::size_t node) const;
    std::unique_ptr<Operator> replayer(std::size_t node, NodeContext& context) const;
    /// The steps that record a port's rows; none if they are not worth keeping.
    std::vector<Step> recording(PortRef port);
    /// For a node that has finished. Nothing is kept of one that has had a fault.
    void keep(std::size_t node);

private:
    struct Recording {
        std::shared_ptr<Spool> spool;
        std::size_t bytes = 0;
        std::size_t mostBytes = 0;
        std::atomic<bool> isDropped = false;
    };

    struct NodeState {
        Role role = Role::Idle;
        /// It and all that it depends on have finished before, as they are now.
        bool isKnown = false;
        bool hasReport = false;
        PortCache::Entry entry;
        std::map<std::size_t, Recording> recordings;
    };

    void recall(const std::vector<bool>& wanted);
    void planRecording(PortRef port, bool isAtEdit);

    const Plan& plan_;
    const Schedule& schedule_;
    Reporter& reporter_;
    /// How many faults the report had at the start.
    std::size_t earlierFaults_;
    std::vector<NodeState> nodes_;
};

} // namespace mw
