// Where a path really leads.
#pragma once

#include <filesystem>

namespace mw {

/// The file at the end of a chain of links, even if it does not exist yet. Still a link if they make a loop.
std::filesystem::path followLinks(std::filesystem::path path);

} // namespace mw
