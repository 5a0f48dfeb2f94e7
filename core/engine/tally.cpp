#include "core/engine/tally.h"

#include "core/base/text.h"

#include <fmt/core.h>

namespace mw {

Tally::Tally(const Plan& plan, const std::vector<bool>& active, std::optional<PortRef> watched, Reporter& reporter)
    : plan_(plan), watched_(watched), reporter_(reporter), entries_(plan.nodes.size()), isSettled_(plan.nodes.size()),
      flagColumns_(plan.nodes.size()) {
    for (std::size_t node = 0; node < plan.nodes.size(); ++node) {
        const PlanNode& planned = plan.nodes[node];
        NodeReport entry{.id = planned.id, .destination = planned.destination};
        for (const PlanPort& port : planned.ports) {
            const bool isFlagged = port.schema && port.name != rejectedPort;
            auto& column =
                flagColumns_[node].emplace_back(isFlagged ? port.schema->find(flagColumnName) : std::nullopt);
            column = column && (*port.schema)[*column].type.isTextual() ? column : std::nullopt;
            if (!port.name.empty()) {
                entry.ports[port.name].flags = column ? std::optional(FlagCounts{}) : std::nullopt;
            }
        }
        if (active[node] && !planned.isHidden) {
            reporter.with([&](Report& report) {
                entries_[node] = report.nodes.size();
                report.nodes.push_back(std::move(entry));
            });
        }
    }
}

std::vector<PortReport> Tally::count(std::size_t node, const Outputs& outputs) const {
    std::vector<PortReport> counts(outputs.size());
    for (std::size_t port = 0; port < outputs.size(); ++port) {
        const Batch& batch = outputs[port];
        counts[port].rows = static_cast<std::int64_t>(batch.rows);
        if (const auto column = flagColumns_[node][port]; column && batch.rows > 0) {
            counts[port].flags = countFlags({batch.columns[*column], batch.rows});
        }
    }
    return counts;
}

bool Tally::hasPlace(PortRef port) const {
    return plan_.nodes[port.node].ports[port.port].isWired || port == watched_;
}

void Tally::settle(std::size_t node, const NodeReport& known) {
    change(node, [&](NodeReport& entry) { entry = known; });
    isSettled_[node] = true;
}

void Tally::change(std::size_t node, const std::function<void(NodeReport&)>& change) {
    if (!isSettled_[node]) {
        read(node, change);
    }
}

void Tally::read(std::size_t node, const std::function<void(NodeReport&)>& look) {
    if (entries_[node]) {
        reporter_.with([&](Report& report) { look(report.nodes[*entries_[node]]); });
    }
}

std::int64_t Tally::rejected(std::size_t node) {
    std::int64_t rows = 0;
    read(node, [&](const NodeReport& entry) { rows = entry.rejected; });
    return rows;
}

std::optional<Fault> Tally::add(std::size_t node, const Outputs& outputs, const std::vector<PortReport>& counts) {
    std::optional<Fault> fault;
    change(node, [&](NodeReport& entry) {
        for (std::size_t port = 0; port < counts.size(); ++port) {
            const PlanPort& planned = plan_.nodes[node].ports[port];
            const auto& [rows, flags] = counts[port];
            if (rows == 0 || planned.name.empty()) {
                continue;
            }
            PortReport& total = entry.ports[planned.name];
            total.rows += rows;
            for (std::size_t flag = 0; flags && flag < allFlags.size(); ++flag) {
                (*total.flags)[flag] += (*flags)[flag];
            }
            if (planned.name == rejectedPort) {
                if (entry.rejected == 0 && !hasPlace({node, port})) {
                    fault = {.message = fmt::format("{}{}. Correct the row, or wire the port {}.rejected to keep such "
                                                    "rows aside.",
                                                    outputs[port].origin(0).prefix(),
                                                    outputs[port].columns.back()[0].text(), entry.id)};
                }
                entry.rejected += rows;
            } else if (planned.isSiding && !planned.isWired) {
                entry.dropped += rows;
            }
        }
    });
    return fault;
}

std::optional<Fault> Tally::finish(std::size_t node) {
    const PlanNode& planned = plan_.nodes[node];
    std::int64_t rows = 0;
    const PortRef own{node, 0};
    for (const PortRef origin :
         planned.inputs.empty() ? std::span(&own, 1) : std::span(planned.inputs).last(planned.ownInputs)) {
        read(origin.node,
             [&](NodeReport& entry) { rows += entry.ports[plan_.nodes[origin.node].ports[origin.port].name].rows; });
    }
    change(node, [](NodeReport& entry) { entry.finished = true; });
    const std::int64_t refused = rejected(node);
    rows += planned.inputs.empty() ? refused : 0;
    // Whoever looks at the rejected rows alone wants to see them all, and an unwired port has failed the run already.
    const auto port = plan_.find(Wire{planned.id, rejectedPort});
    if (planned.maxRejects.allows(refused, rows) || port == watched_ || !hasPlace(*port)) {
        return std::nullopt;
    }
    return Fault{.message = fmt::format("{} of {} were rejected, which is more than max_rejects ({}) allows. Preview "
                                        "{}.rejected to see why, or raise the limit.",
                                        grouped(refused), counted(rows, "row"), planned.maxRejects.text(), planned.id),
                 .setting = "max_rejects"};
}

} // namespace mw
