// What the sources that read a file have in common.
#pragma once

#include "core/engine/binder.h"

namespace mw {

/// Of the port `rejected`: file, line, text and the reason.
Schema rejectedLinesSchema();
/// Loading a total doubles every sum, and leaving out a row that only looks like one loses it.
[[noreturn]] void failOnTotal(const std::string& node, const std::string& place, std::string_view row);

SettingSpec footerRowsSetting();
SettingSpec decimalMarkSetting(std::string help);
SettingSpec nullsSetting(std::string help);
/// Throws a Failure past the limit.
std::size_t readFooterRows(const Setting& setting);
/// Rows that are left out should not go unseen.
std::string captionWithFooter(const Node& node);
std::optional<char> bindDecimalMark(const Binder& binder);
/// Of a setting that may not have been checked yet.
std::optional<std::int64_t> countIn(const Setting& setting);

/// A type that the analyst has given stays while its column does, unless the new file has a format of its own.
Setting withGivenTypes(Setting proposed, const Setting& given, const std::vector<std::string>& columns);

} // namespace mw
