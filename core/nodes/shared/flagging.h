// The operator that flags rows through the classifier, for the dynamic lookup and for keyed table targets.
#pragma once

#include "core/engine/binder.h"
#include "core/engine/operator.h"
#include "core/keyed/classifier.h"
#include "core/nodes/parts/partitioning.h"

namespace mw {

class FlagReasons;

struct FlaggingPlan {
    ChangePlan change;
    std::size_t outPort = 0;
    std::size_t rejectedPort = 0;
    Schema input;
    /// The input's columns that go on. The surrogate key, the old values and the flag follow them in `out`.
    std::vector<std::size_t> passed;
    Schema out;
    bool showsSurrogate = false;
    /// In the surrogate's place, the one column of the key, which is a hash.
    bool showsKey = false;
    bool showsOld = false;
    bool passesLastOnly = false;
    std::optional<AbsenceRule> snapshot;
    std::optional<KeySequence> sequence;
};

/// Completes a plan whose keys and values are bound, from the settings that both kinds of node have.
/// Leaves `out` with the columns that come from the input.
void bindFlagging(Binder& binder, FlaggingPlan& plan);

/// All but its `start`.
Partitioning partitioningOf(const FlaggingPlan& plan, bool hasStoredRows = true);

/// Its inputs are the stored rows, if there are any, and then the rows to flag.
class FlaggingOperator : public Operator {
public:
    FlaggingOperator(NodeContext& context, Part& part, const FlaggingPlan& plan, bool hasStoredRows = true);

    ~FlaggingOperator() override;
    FlaggingOperator(const FlaggingOperator&) = delete;
    FlaggingOperator& operator=(const FlaggingOperator&) = delete;

    Demand demand(std::size_t input) const override;
    std::vector<Step> steps(std::size_t input) override;
    void finishInput(std::size_t /*input*/) override { classifier_.checkTroubles(); }
    void finish() override;

protected:
    bool isStoredInput(std::size_t input) const { return hasStoredRows_ && input == 0; }
    NodeContext& context() const { return context_; }
    Part& part() const { return part_; }
    const Classifier& classifier() const { return classifier_; }
    std::int64_t rowCount() const { return rows_; }

private:
    bool streams() const { return !plan_.change.isTimed() && !plan_.passesLastOnly && !renumbers() && !reasons_; }
    /// The classifier's own numbers for new keys are not the final ones.
    bool renumbers() const { return plan_.sequence || (plan_.change.numbersKeys && !part_.isWhole()); }
    void replay();
    void flagAbsentKeys();

    NodeContext& context_;
    Part& part_;
    const FlaggingPlan& plan_;
    const bool hasStoredRows_;
    const bool wantsOut_;
    const bool wantsOldValues_;
    Classifier classifier_;
    std::int64_t rows_ = 0;
    /// Unless it streams: the rows, and what became of them.
    Spool waiting_;
    Verdicts verdicts_;
    /// Both null unless someone asks why.
    Inquiry* const inquiry_;
    std::unique_ptr<FlagReasons> reasons_;
};

} // namespace mw
