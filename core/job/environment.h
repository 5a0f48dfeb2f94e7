// A named set of parameter values, such as test or production. It is the file NAME.env.json beside the jobs.
#pragma once

#include "core/job/job.h"

#include <filesystem>
#include <map>

namespace mw {

struct Environment {
    std::string name;
    /// Such as "#d93025", for the designer. May be empty.
    std::string colour;
    /// From name to value.
    Setting parameters = Setting::object();

    /// Those that the job declares, for Request::parameters. Jobs share an environment, so it may have others; but one
    /// that looks like a misspelling of a parameter that it leaves unset throws a Failure.
    std::map<std::string, std::string> valuesFor(const Job& job) const;
    bool operator==(const Environment&) const = default;
};

/// The names of those in the folder, in order.
std::vector<std::string> listEnvironments(const std::filesystem::path& folder);
/// `name` is that of one in the folder, or the path of a file. Throws a Failure.
Environment loadEnvironment(const std::filesystem::path& folder, const std::string& name);
/// Throws a Failure.
void saveEnvironment(const std::filesystem::path& folder, const Environment& environment);

} // namespace mw
