// A table target whose rows are flagged against its table by the classifier.
#pragma once

#include "core/nodes/shared/flagging.h"
#include "core/nodes/targets/target_output.h"

namespace mw {

class FlaggingTarget : public FlaggingOperator {
public:
    FlaggingTarget(NodeContext& context, const FlaggingPlan& flagging, const TargetPlan& target)
        : FlaggingOperator(context, flagging, target.readsStored), output_(context, target) {}

    Demand demand(std::size_t input) const override {
        return isStoredInput(input) ? output_.demand(FlaggingOperator::demand(input)) : Demand();
    }

    std::vector<Step> steps(std::size_t input) override {
        return isStoredInput(input) ? output_.storedSteps(FlaggingOperator::steps(input))
                                    : FlaggingOperator::steps(input);
    }

    void finish() final {
        FlaggingOperator::finish();
        collect(output_);
        output_.finish();
    }

private:
    /// Fills the change from the classifier's keys, once every row is flagged.
    virtual void collect(TargetOutput& output) = 0;

    TargetOutput output_;
};

} // namespace mw
