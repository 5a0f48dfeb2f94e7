// The command line that runs a job from any folder, as a scheduler needs it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace mw {

struct ScheduledRun {
    std::filesystem::path jobFile;
    /// A name, or the path of a file.
    std::optional<std::string> environment;
    /// Each is name=value.
    std::vector<std::string> assignments;
    bool pushesDown = false;
};

/// For a POSIX shell. Throws a Failure if it would hold a password.
std::string shellCommand(const ScheduledRun& run);
/// A line of a crontab, for two o'clock each night. Throws a Failure for what such a line cannot hold.
std::string cronLine(const ScheduledRun& run);

} // namespace mw
