// Keeps a job's relative paths pointing at the same files when the job moves.
#pragma once

#include "core/job/job.h"

#include <filesystem>
#include <functional>

namespace mw {

struct PathUse {
    std::string path;
    /// The node's id, or the connection's name.
    std::string owner;
    bool isOfConnection = false;
    bool isWritten = false;
};

/// Replaces every path in the job's connections and nodes.
void respellPaths(Job& job, const std::function<std::string(const PathUse&)>& respell);

std::string relativePath(const std::filesystem::path& file, const std::filesystem::path& folder);
bool hasRelativePaths(Job job);
/// The job as it must read in the folder `to`, given how it reads in `from`.
Job rebased(Job job, const std::filesystem::path& from, const std::filesystem::path& to);

} // namespace mw
