// Settings and captions that several node types have in common.
#pragma once

#include "core/job/node_type.h"

namespace mw {

SettingSpecs operator+(SettingSpecs left, const SettingSpecs& right);

inline constexpr const char* matchingGroup = "Nulls, letter case and spaces";

SettingSpec connectionSetting();
SettingSpec typesSetting();
/// ignore_case, trim and match_nulls.
SettingSpecs keyRuleSettings();
/// The settings of "compare each row with what its key last held". `stored` is the side that is compared with.
SettingSpec orderBySetting();
SettingSpec surrogateKeySetting(Side stored);
SettingSpec ignoreNullsSetting();
SettingSpecs snapshotSettings();
SettingSpecs onlyWhen(SettingSpecs specs, const Condition& condition);

/// "Dynamic lookup on id, region".
std::string captionOnKeys(const std::string& what, const Node& node);
/// The last part of the node's path.
std::string captionOfFile(const Node& node);
/// "dw.customer".
std::string captionOfTable(const Node& node);

} // namespace mw
