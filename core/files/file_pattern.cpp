#include "core/files/file_pattern.h"

#include "core/base/fault.h"
#include "core/base/limits.h"
#include "core/base/text.h"

#include <fmt/core.h>
#include <fnmatch.h>
#include <glob.h>

#include <algorithm>

namespace mw {
namespace {

namespace fs = std::filesystem;

std::string escaped(std::string_view text, std::string_view special) {
    std::string result;
    for (const char letter : text) {
        result.append(special.find(letter) == std::string_view::npos ? 0 : 1, '\\').push_back(letter);
    }
    return result;
}

} // namespace

FilePattern::FilePattern(const fs::path& folder, std::string pattern)
    : pattern_(std::move(pattern)), lead_(pattern_.substr(0, pattern_.rfind('/', pattern_.find('*')) + 1)),
      base_(fs::absolute(folder / lead_ / ".").parent_path() / ""),
      wildcard_(escaped(pattern_.substr(lead_.size()), "\\?[")) {}

std::vector<InputFile> FilePattern::files(const std::string& encoding) const {
    if (!hasStar()) {
        return {InputFile::find(base_ / pattern_.substr(lead_.size()), pattern_, encoding)};
    }
    glob_t found{};
    const auto isFatal = [](const char* /*folder*/, int error) { return error != ENOENT && error != ENOTDIR ? 1 : 0; };
    const int status =
        glob((escaped(base_.string(), "\\?[*") + wildcard_).c_str(), GLOB_MARK | GLOB_NOSORT, isFatal, &found);
    const std::unique_ptr<glob_t, void (*)(glob_t*)> owner(&found, globfree);
    const std::string subject = fmt::format("{} in {}", quote(pattern_), printable(base_.lexically_normal().string()));
    if (status != 0 && status != GLOB_NOMATCH) {
        throw Failure("Cannot look for " + subject + ". Check the permissions of the folders.", "path");
    }
    if (found.gl_pathc > limits::filesOfPattern) {
        throw Failure(
            fmt::format("Over {} match {}. Narrow the pattern.", counted(limits::filesOfPattern, "file"), subject),
            "path");
    }
    std::vector<std::string_view> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
    std::erase_if(paths, [](std::string_view path) { return path.ends_with('/'); });
    if (paths.empty()) {
        throw Failure("No file matches " + subject + ". Check the path, which is relative to the job file.", "path");
    }
    std::ranges::sort(paths);
    std::vector<InputFile> all;
    all.reserve(paths.size());
    for (const std::string_view path : paths) {
        all.push_back(InputFile::find(path, lead_ + std::string(path.substr(base_.string().size())), encoding));
    }
    return all;
}

bool FilePattern::matches(const fs::path& file) const {
    std::error_code ignored;
    const fs::path real = fs::weakly_canonical(file.parent_path(), ignored) / file.filename();
    const fs::path relative = real.lexically_relative(fs::weakly_canonical(base_, ignored));
    return fnmatch(wildcard_.c_str(), relative.c_str(), FNM_PATHNAME | FNM_PERIOD) == 0;
}

std::string FilePattern::shortName(const InputFile& file) const {
    return file.name.substr(lead_.size());
}

} // namespace mw
