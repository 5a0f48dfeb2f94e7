#include "core/engine/reuse.h"

#include "core/base/limits.h"
#include "core/engine/source_cache.h"
#include "core/store/spool.h"

#include <algorithm>

namespace mw {
namespace {

class Replayer : public Operator {
public:
    Replayer(NodeContext& context, const PortCache::Entry& entry) : context_(context), entry_(entry) {}

    void finish() override {
        for (const auto& [port, rows] : entry_.rows) {
            if (context_.wants(port)) {
                context_.emit(feedOf(*rows.spool, port));
            }
        }
    }

private:
    NodeContext& context_;
    const PortCache::Entry& entry_;
};

} // namespace

Reuse::Reuse(const Plan& plan, const Schedule& schedule, const std::vector<bool>& wanted, Reporter& reporter)
    : plan_(plan), schedule_(schedule), reporter_(reporter), earlierFaults_(reporter.snapshot().faults.size()),
      nodes_(plan.nodes.size()) {
    if (!schedule.entries.empty()) {
        recall(wanted);
    }
    for (std::size_t at = nodes_.size(); at-- > 0;) {
        NodeState& node = nodes_[at];
        const bool isWatched = schedule.watched && schedule.watched->node == at;
        if (wanted[at] && (isWatched || (!node.hasReport && !plan.nodes[at].isHidden))) {
            node.role = Role::Runs;
        }
        for (const PortRef input : node.role == Role::Runs ? plan.nodes[at].inputs : std::vector<PortRef>()) {
            NodeState& from = nodes_[input.node];
            const bool hasRows = from.isKnown && from.entry.rows.contains(input.port);
            from.role = hasRows && from.role != Role::Runs ? Role::Replays : Role::Runs;
            if (!hasRows && !schedule.entries.empty()) {
                planRecording(input, isWatched || (from.isKnown && !node.isKnown));
            }
        }
    }
}

void Reuse::recall(const std::vector<bool>& wanted) {
    for (std::size_t at = 0; at < nodes_.size(); ++at) {
        const PlanNode& planned = plan_.nodes[at];
        NodeState& node = nodes_[at];
        node.entry = schedule_.entries[at];
        const auto found =
            wanted[at] ? schedule_.mode.cache->ports().find(planned.id, node.entry.fingerprint) : std::nullopt;
        node.isKnown =
            planned.isHidden ||
            (found && std::ranges::all_of(planned.inputs, [&](PortRef input) { return nodes_[input.node].isKnown; }));
        if (node.isKnown && !planned.isHidden) {
            // Rejected rows are a fault without a wire, and a fault upstream may keep rows from coming.
            node.isKnown = found->wiring == node.entry.wiring || found->report.rejected == 0;
            node.hasReport = found->wiring == node.entry.wiring;
            node.entry.report = found->report;
            node.entry.rows = found->rows;
        }
    }
}

/// The rows that an edit starts from are worth much room, and any others a share of a little.
void Reuse::planRecording(PortRef port, bool isAtEdit) {
    constexpr std::size_t sharedBytes = 128 * limits::megabyte;
    constexpr std::size_t bytesInMemory = 8 * limits::megabyte;
    const PlanNode& planned = plan_.nodes[port.node];
    const std::size_t mostBytes = isAtEdit ? PortCache::mostBytes / 2 : sharedBytes / plan_.nodes.size();
    if (planned.isHidden || planned.isQuickToReread || port == schedule_.watched) {
        return;
    }
    Recording& recording = nodes_[port.node].recordings[port.port];
    recording.mostBytes = std::max(recording.mostBytes, mostBytes);
    recording.spool = std::make_shared<Spool>(planned.ports[port.port].schema->types(), bytesInMemory);
}

const NodeReport* Reuse::knownReport(std::size_t node) const {
    const bool isWatched = schedule_.watched && schedule_.watched->node == node;
    return nodes_[node].hasReport && !isWatched ? &nodes_[node].entry.report : nullptr;
}

std::unique_ptr<Operator> Reuse::replayer(std::size_t node, NodeContext& context) const {
    return std::make_unique<Replayer>(context, nodes_[node].entry);
}

std::vector<Step> Reuse::recording(PortRef port) {
    NodeState& node = nodes_[port.node];
    const auto found = node.recordings.find(port.port);
    if (found == node.recordings.end()) {
        return {};
    }
    Recording& recording = found->second;
    return {Step::parallel([&recording](Work& work) {
                work.keep(recording.isDropped ? Spool::Page() : recording.spool->pack(*work.input));
            }),
            Step::ordered([&recording](Work& work) {
                try {
                    recording.isDropped =
                        recording.isDropped || (recording.bytes += work.kept<Spool::Page>().size) > recording.mostBytes;
                    recording.spool->add(recording.isDropped ? Spool::Page() : std::move(work.kept<Spool::Page>()));
                } catch (const Failure&) {
                    // A full disk only makes the next preview slower.
                    recording.isDropped = true;
                }
            })};
}

void Reuse::keep(std::size_t node) {
    NodeState& state = nodes_[node];
    const PlanNode& planned = plan_.nodes[node];
    if (schedule_.entries.empty() || state.role != Role::Runs || planned.isHidden) {
        return;
    }
    const bool hasFault = reporter_.with([&](const Report& report) {
        state.entry.report = *report.find(planned.id);
        return std::ranges::count(std::span(report.faults).subspan(earlierFaults_), planned.id, &Fault::node) > 0;
    });
    // Whoever looks at rejected rows is spared the fault that they are.
    if (hasFault || (schedule_.watched && schedule_.watched->node == node && state.entry.report.rejected > 0)) {
        return;
    }
    for (auto& [port, recording] : state.recordings) {
        if (!recording.isDropped) {
            state.entry.rows[port] = {recording.spool, recording.bytes};
        }
    }
    schedule_.mode.cache->ports().keep(state.entry);
}

} // namespace mw
