// The examples that are built into the programs.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace mw {

struct Example {
    /// Its folder in resources/examples.
    std::string name;
    std::string title;
    std::string summary;
    /// The node whose rows make the example's point.
    std::string showcase;
};

const std::vector<Example>& examples();

/// Makes a working copy, with its data and databases, in a folder that is new or empty. Returns the job file.
/// Throws a Failure.
std::filesystem::path copyExample(const std::string& name, const std::filesystem::path& folder);

} // namespace mw
