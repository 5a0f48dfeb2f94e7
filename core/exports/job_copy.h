// Copies of a job to hand to someone else. None holds a password.
#pragma once

#include "core/engine/request.h"

namespace mw {

/// Sentences on what was left out, and why.
using Omissions = std::vector<std::string>;

/// The job alone, still naming the same files. Throws a Failure.
Omissions exportJobFile(const Request& request, const std::filesystem::path& file);

/// The job with its small input files and SQLite databases, set to write only files of that folder. The folder must
/// be new or empty, and appears whole or not at all. Throws a Failure.
Omissions exportJobFolder(const Request& request, const std::filesystem::path& folder);

/// For the names of exported files: that of the job's file without its suffix, or else one made from the job's name.
std::string fileStemOf(const Request& request);

} // namespace mw
