// JSON to and from a Setting.
#pragma once

#include "core/base/setting.h"

#include <filesystem>

namespace mw {

/// Refuses a name that is repeated. Throws a Failure that starts with FILE:LINE.
Setting parseJson(std::string_view text, const std::string& fileName);
/// The bytes of a job file or one of its kind. Throws a Failure.
std::string readSmallFile(const std::filesystem::path& path);
/// For a file that people read and keep under version control.
std::string layOutJson(const Setting& setting);
/// Replaces the file in one step, or throws a Failure and leaves it as it was.
void saveText(const std::string& text, const std::filesystem::path& path);
/// On one line.
std::string printJson(const Setting& setting);

} // namespace mw
