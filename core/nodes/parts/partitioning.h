// How a keyed node keeps within the memory. Where that is short, its rows are dealt to tapes by their key, its operator
// runs on each part alone, and what comes out is merged back into the order in which the rows came.
#pragma once

#include "core/keyed/keys.h"
#include "core/nodes/parts/part.h"

namespace mw {

struct Passing {
    /// The columns that the operator looks at.
    std::vector<std::size_t> read;
    /// Those that the first port starts with. The other ports start with all.
    std::vector<std::size_t> passed;
};

struct Partitioning {
    /// What the operator keeps of its last input. It keeps all the rows of the others.
    enum class Holds { Nothing, Keys, Rows };

    /// By input, and all of the same types.
    std::vector<const Projection*> keys;
    KeyRules rules;
    Holds holds = Holds::Rows;
    /// Each part must have been seen before any can be worked out; see Part::isSurvey.
    bool needsSurvey = false;
    /// Unless null, the rows of the first port are the node's own, and are numbered there as they leave.
    const Place* place = nullptr;
    /// Given where the operator only adds columns to the rows of its last input, and passes each on once at most.
    std::optional<Passing> passing;
    /// The operator's rows must keep Batch::ordinals, and leave each port in their order.
    std::function<std::unique_ptr<Operator>(NodeContext&, Part&)> start;
};

/// The operator itself, unless the run spills.
std::unique_ptr<Operator> startKeyed(NodeContext& context, const Partitioning& partitioning);

/// As Binder::plan, where `start` takes the context and the plan, and calls `startKeyed`.
template <typename NodePlan, typename Start, typename Translate>
void planKeyed(Binder& binder, NodePlan plan, Start start, Translate translate) {
    const auto shared = std::make_shared<const NodePlan>(std::move(plan));
    binder.planned().start = [shared, start](NodeContext& context) { return start(context, *shared); };
    binder.planned().translate = [shared, translate](Translation& node) { translate(node, *shared); };
    binder.planned().canSpill = true;
}

} // namespace mw
