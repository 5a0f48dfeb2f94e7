// A table target whose rows are flagged against its table by the classifier.
#pragma once

#include "core/nodes/shared/flagging.h"
#include "core/nodes/targets/target_output.h"

namespace mw {

struct FlaggingTargetPlan {
    FlaggingPlan flagging{.outPort = OutPort, .rejectedPort = RejectedPort};
    TargetPlan target;
    /// Places in the table.
    std::vector<std::size_t> keys;
    std::vector<std::size_t> values;
    std::optional<std::size_t> deletedFlag;
    std::optional<std::size_t> surrogate;

    std::vector<std::size_t> updated() const {
        std::vector<std::size_t> columns = keys;
        columns.insert(columns.end(), values.begin(), values.end());
        if (deletedFlag) {
            columns.push_back(*deletedFlag);
        }
        return columns;
    }
    std::vector<std::size_t> inserted() const {
        std::vector<std::size_t> columns = updated();
        if (surrogate) {
            columns.push_back(*surrogate);
        }
        return columns;
    }
};

class FlaggingTarget : public FlaggingOperator {
public:
    FlaggingTarget(NodeContext& context, const FlaggingTargetPlan& plan)
        : FlaggingOperator(context, plan.flagging, plan.target.readsStored), output_(context, plan.target) {}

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
