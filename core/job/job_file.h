// Reads and writes job files. Only the outer structure must be right, so a half-finished job opens and saves.
#pragma once

#include "core/job/node_type.h"

#include <filesystem>

namespace mw {

inline constexpr int jobFormat = 1;
inline constexpr const char* jobSuffix = ".job.json";

/// Throws a Failure that names `fileName` and the line.
Job parseJob(std::string_view text, const std::string& fileName);
/// The same job always gives the same bytes.
std::string printJob(const Job& job, const NodeTypes& types);

/// Throws a Failure.
Job loadJob(const std::filesystem::path& path);
/// Replaces the file in one step, or throws a Failure and leaves it as it was.
void saveJob(const Job& job, const NodeTypes& types, const std::filesystem::path& path);

} // namespace mw
