// The settings that reading and writing CSV have in common.
#pragma once

#include "core/engine/binder.h"

namespace mw {

inline constexpr const char* fileFormatGroup = "File format";

SettingSpec delimiterSetting(std::string help);
SettingSpec encodingSetting(std::string help);
std::optional<char> readDelimiter(const Setting& delimiter);
/// Empty for UTF-8.
std::string bindEncoding(Binder& binder);

} // namespace mw
