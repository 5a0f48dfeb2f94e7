// A table target whose rows are flagged against its table by the classifier.
#pragma once

#include "core/nodes/shared/flagging.h"
#include "core/nodes/targets/keyed_target.h"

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

class FlaggingLoad : public FlaggingOperator {
public:
    FlaggingLoad(NodeContext& context, Part& part, const FlaggingTargetPlan& plan, TargetOutput& output)
        : FlaggingOperator(context, part, plan.flagging, plan.target.readsStored), output_(output) {}

    void finish() final {
        FlaggingOperator::finish();
        if (!part().isSurvey()) {
            collect(output_);
        }
    }

protected:
    std::unique_ptr<RowSink> sinkFor(Spool& rows) const { return part().sinkFor(context(), rows); }

private:
    /// Fills the change from the classifier's keys, once every row is flagged.
    virtual void collect(TargetOutput& output) = 0;

    TargetOutput& output_;
};

/// `Load` is a FlaggingLoad for that kind of plan.
template <typename Load, typename LoadPlan>
class FlaggingTarget : public KeyedTarget {
public:
    FlaggingTarget(NodeContext& context, const LoadPlan& plan) : KeyedTarget(context, plan.target) {
        Partitioning partitioning = partitioningOf(plan.flagging, plan.target.readsStored);
        partitioning.start = [&](NodeContext& own, Part& part) {
            return std::make_unique<Load>(own, part, plan, output());
        };
        start(context, partitioning);
    }

    static std::unique_ptr<Operator> make(NodeContext& context, const LoadPlan& plan) {
        return std::make_unique<FlaggingTarget>(context, plan);
    }
};

} // namespace mw
