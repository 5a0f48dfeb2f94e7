// A table target whose change a keyed operator works out, whole or in parts.
#pragma once

#include "core/nodes/parts/partitioning.h"
#include "core/nodes/targets/target_output.h"

namespace mw {

class KeyedTarget : public Operator {
public:
    Demand demand(std::size_t input) const final {
        return output_.isStoredInput(input) ? output_.demand(keyed_->demand(input)) : keyed_->demand(input);
    }

    std::vector<Step> steps(std::size_t input) final {
        return output_.isStoredInput(input) ? output_.storedSteps(keyed_->steps(input)) : keyed_->steps(input);
    }

    void finishInput(std::size_t input) final { keyed_->finishInput(input); }

    void finish() final {
        keyed_->finish();
        // Showing the table can have its memory.
        keyed_.reset();
        complete();
        output_.finish();
    }

protected:
    KeyedTarget(NodeContext& context, const TargetPlan& plan) : output_(context, plan) {}

    void start(NodeContext& context, const Partitioning& partitioning) { keyed_ = startKeyed(context, partitioning); }
    TargetOutput& output() { return output_; }

private:
    /// Adds to the change what belongs to no key.
    virtual void complete() {}

    TargetOutput output_;
    std::unique_ptr<Operator> keyed_;
};

} // namespace mw
