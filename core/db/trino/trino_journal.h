// The statements that write a run's tables. They are stored before the first one runs, and the run's record names each
// before it starts, so whoever finds the run dead can tell what is left to do.
#pragma once

#include "core/db/trino/trino_turn.h"

namespace mw {

class TrinoJournal {
public:
    /// Changes the record of the run that is being written or completed.
    using Recorder = std::function<void(const std::function<void(TrinoRun&)>&)>;

    struct Step {
        std::string sql;
        /// The table that it changes, where it must not run twice.
        std::string table;
    };

    /// `worker` heeds a stop, and `keeper` does not.
    TrinoJournal(TrinoSession& worker, TrinoSession& keeper, const Patience& patience)
        : worker_(worker), keeper_(keeper), patience_(patience) {}

    /// Throws CutShort, or another Failure or Stopped if no step has been done.
    void write(TrinoTurn& turn, const std::vector<Step>& steps);
    /// Does what is left of a dead run. Throws CutShort.
    void complete(TrinoRun& run);

private:
    void store(const TrinoName& name, const std::vector<Step>& steps);
    void work(const std::vector<Step>& steps, const Recorder& record);
    bool hasLanded(const Step& step);
    std::optional<bool> isInSnapshots(const Step& step);
    [[noreturn]] void failCutShort(const TrinoRun& run, const std::vector<Step>& steps, const std::string& start) const;

    TrinoSession& worker_;
    TrinoSession& keeper_;
    const Patience& patience_;
    std::size_t done_ = 0;
    /// The id of the query of the next step, if that may have run.
    std::string query_;
};

} // namespace mw
