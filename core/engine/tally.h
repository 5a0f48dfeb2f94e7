// Counts the rows that leave each port, and holds the nodes to the rules on rejected rows.
#pragma once

#include "core/engine/operator.h"
#include "core/engine/plan.h"
#include "core/engine/reporter.h"

namespace mw {

class Tally {
public:
    /// Adds a report for each of the `active` nodes that is not hidden.
    Tally(const Plan& plan, const std::vector<bool>& active, std::optional<PortRef> watched, Reporter& reporter);

    /// The costly half of counting, which any thread may do.
    std::vector<PortReport> count(std::size_t node, const Outputs& outputs) const;
    /// Gives a fault for the first row that is rejected with nowhere to go.
    std::optional<Fault> add(std::size_t node, const Outputs& outputs, const std::vector<PortReport>& counts);
    /// Gives a fault if the node has rejected too many.
    std::optional<Fault> finish(std::size_t node);

    /// Takes the report as final: what the node does from now on is not counted.
    void settle(std::size_t node, const NodeReport& known);
    void change(std::size_t node, const std::function<void(NodeReport&)>& change);
    std::int64_t rejected(std::size_t node);

private:
    bool hasPlace(PortRef port) const;
    void read(std::size_t node, const std::function<void(NodeReport&)>& look);

    const Plan& plan_;
    std::optional<PortRef> watched_;
    Reporter& reporter_;
    /// By node: its place in the report.
    std::vector<std::optional<std::size_t>> entries_;
    std::vector<bool> isSettled_;
    /// By node and port.
    std::vector<std::vector<std::optional<std::size_t>>> flagColumns_;
};

} // namespace mw
