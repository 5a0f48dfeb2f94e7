// What a run or a preview has done so far, or did.
#pragma once

#include "core/base/fault.h"
#include "core/values/flag.h"

#include <map>

namespace mw {

struct PortReport {
    std::int64_t rows = 0;
    /// Present where the rows have a row_flag.
    std::optional<FlagCounts> flags;

    void add(Flag flag) {
        ++rows;
        ++(*flags)[static_cast<std::size_t>(flag)];
    }
};

/// Table rows that really change.
struct Written {
    std::int64_t inserted = 0;
    std::int64_t updated = 0;
    std::int64_t deleted = 0;
};

struct NodeReport {
    std::string id;
    std::map<std::string, PortReport> ports;
    /// The node has seen all its rows, so its counts are final.
    bool finished = false;
    /// Input rows for which a lookup found nothing.
    std::optional<std::int64_t> unmatched;
    std::int64_t rejected = 0;
    /// Rows that left by a port such as no_match with no wire on it.
    std::int64_t dropped = 0;
    /// A target's table ("dw.people") or file.
    std::string destination;
    /// On table targets. In a preview or a dry run, what would be written.
    std::optional<Written> written;
    /// A preview read only the first rows of this source, so all that depends on it is partial.
    bool capped = false;
};

struct Report {
    enum class Status {
        Running,
        Done,
        Failed,  ///< Nothing was written.
        Refused, ///< The job or the call is wrong; nothing was written.
        Stopped, ///< Nothing was written.
        Partial, ///< Some places were committed and others not.
    };
    enum class Phase { Reading, Writing };

    Status status = Status::Running;
    Phase phase = Phase::Reading;
    /// How much of the phase is done, from 0 to 1, where that can be told.
    std::optional<double> progress;
    double seconds = 0;
    double phaseSeconds = 0;
    /// Upstream nodes first.
    std::vector<NodeReport> nodes;
    std::vector<Fault> faults;
    /// The values that the parameters had, apart from nulls and queries that nothing used.
    std::map<std::string, std::string> parameters;

    const NodeReport* find(std::string_view id) const;
    /// From the pace so far, once there is enough to go by.
    std::optional<double> secondsLeft() const;
};

} // namespace mw
