// What every table target does at run time besides working out its change: keeps the stored rows if the port
// `table` needs them, reports what will be written, and hands the change over.
#pragma once

#include "core/nodes/targets/target_table.h"

#include <mutex>

namespace mw {

class TargetOutput {
public:
    TargetOutput(NodeContext& context, const TargetPlan& plan);

    bool isStoredInput(std::size_t input) const { return plan_.readsStored && input == 0; }
    /// Widens the target's own demand on the stored rows to what is needed here.
    Demand demand(Demand own) const;
    /// The target's own steps for the stored rows, and what is needed here.
    std::vector<Step> storedSteps(std::vector<Step> own);

    TableChange& change() { return *change_; }
    /// Starts one of the change's sets of rows.
    RowSet rowSet(std::vector<std::size_t> columns, std::size_t keyCount) const;
    /// The rows of one of the change's sets, which the first to ask for it starts. Any thread may ask, set by set.
    Spool& deletes(const std::vector<std::size_t>& keys);
    Spool& updates(std::size_t set, const std::vector<std::size_t>& columns, std::size_t keyCount,
                   bool isInKeyOrder = false);
    Spool& inserts(const std::vector<std::size_t>& columns);
    void finish();

private:
    bool wantsTable() const { return context_.wants(TablePort) || context_.wants(WholeTablePort); }
    bool wantsChanges() const { return context_.wants(ChangesPort); }
    bool wantsCompared() const { return context_.wants(ComparedPort); }
    bool keepsStored() const { return wantsChanges() || wantsCompared() || (wantsTable() && !change_->empties); }
    std::int64_t countStored() const;
    void foreseeNulls() const;

    NodeContext& context_;
    const TargetPlan& plan_;
    std::shared_ptr<TableChange> change_;
    std::mutex mutex_;
    Spool stored_;
    std::int64_t storedRows_ = 0;
};

} // namespace mw
