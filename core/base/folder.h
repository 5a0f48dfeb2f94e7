// What a folder holds.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace mw {

/// The names of the files that end in `suffix`, without it and in order.
std::vector<std::string> namesIn(const std::filesystem::path& folder, std::string_view suffix);

} // namespace mw
