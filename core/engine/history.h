// The record of every run, kept for each job file in the user's state folder.
#pragma once

#include "core/engine/report.h"
#include "core/engine/request.h"

namespace mw {

/// Where Mapwright keeps what it remembers for this user.
std::filesystem::path stateFolder();

struct PastRun {
    /// In UTC: "2024-01-31 03:00:00".
    std::string started;
    std::string environment;
    std::map<std::string, std::string> parameters;
    /// As `summarise` made it: status, seconds, nodes, errors and warnings.
    Setting summary;

    /// "dw.customer +2 ~1 -0" for each table that it wrote, or its first error.
    std::string outcome() const;
    /// Its line in the history.
    Setting record() const;
};

/// `run` does this. Throws a Failure.
void recordRun(const Request& request, const Report& report);
/// The newest first. Throws a Failure.
std::vector<PastRun> pastRuns(const std::filesystem::path& jobFile, std::size_t most);

} // namespace mw
