#include "core/files/links.h"

namespace mw {

std::filesystem::path followLinks(std::filesystem::path path) {
    // As many as Linux follows.
    constexpr int mostLinks = 40;
    std::error_code ignored;
    for (int links = 0; links < mostLinks && std::filesystem::is_symlink(path, ignored); ++links) {
        const std::filesystem::path next = path.parent_path() / std::filesystem::read_symlink(path, ignored);
        // Qt would shorten "link/.." by its spelling.
        const std::filesystem::path folder = std::filesystem::canonical(next.parent_path(), ignored);
        path = folder.empty() ? next : folder / next.filename();
    }
    return path;
}

} // namespace mw
