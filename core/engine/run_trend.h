// One node's counts over past runs, and whether new counts are like them.
#pragma once

#include "core/engine/history.h"

#include <span>

namespace mw {

/// How many of the latest runs are charted and compared with.
inline constexpr std::size_t runsForTrends = 500;

struct RunFigures {
    std::string started;
    std::string environment;
    std::string status;
    double seconds = 0;
    /// Of the node's port `out`. Absent unless the run succeeded and had the node.
    std::optional<PortReport> counts;
};

/// Takes the runs as `pastRuns` gives them, and gives the oldest first.
std::vector<RunFigures> figuresOf(const std::vector<PastRun>& runs, const std::string& node);
/// "8 rows: 2 insert, 6 unchanged".
std::string describeCounts(const PortReport& counts);

struct Verdict {
    bool isUnusual = false;
    std::string text;
};

/// A count is unusual if it is under half the least, or over twice the greatest, of the environment's last runs.
Verdict compareWithPast(const PortReport& preview, std::span<const RunFigures> runs, const std::string& environment);

} // namespace mw
