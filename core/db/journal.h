// Stands in for a transaction where each statement commits. From `beginWrites` on, the Database only notes what is to
// be done. `commit` stores that list on the server and works through it, and `claim` completes a list that was cut
// short.
#pragma once

#include "core/base/fault.h"

namespace mw {

/// Thrown by a commit or a claim that leaves some tables changed and others not.
class CutShort : public Failure {
public:
    using Failure::Failure;
};

class Journal {
public:
    struct EarlierRun {
        /// In UTC.
        std::string time;
        bool hadSameInput = false;
    };

    virtual ~Journal() = default;

    /// Says what this run is, in two short texts. Returns the run of the same job that was cut short, if there was one.
    virtual std::optional<EarlierRun> introduce(const std::string& job, const std::string& input) = 0;
    /// Notes a statement that changes the table, and must run exactly once.
    virtual void change(const std::string& tableName, const std::string& sql) = 0;
};

} // namespace mw
