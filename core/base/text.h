// Small operations on UTF-8 text, for names and messages.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mw {

/// Without the spaces, tabs and no-break spaces around it.
std::string_view trimmed(std::string_view text);
/// Case-folded, so that two spellings that differ only in letter case are equal.
std::string folded(std::string_view text);
/// What a column name is matched by: its letter case and surrounding spaces do not count.
std::string nameKey(std::string_view name);
bool sameName(std::string_view left, std::string_view right);
std::size_t characterCount(std::string_view text);

/// In double quotes for a message, with control characters spelt out and a long text shortened.
std::string quote(std::string_view text);
/// With control characters spelt out, so that data cannot steer a terminal.
std::string printable(std::string_view text);
/// 1234567 as "1,234,567".
std::string grouped(std::int64_t number);
/// "1 row", "1,200 rows".
std::string counted(std::int64_t number, std::string_view noun);
std::string joined(const std::vector<std::string>& parts, std::string_view between = ", ");

/// The candidate that `name` is most likely a misspelling of.
std::optional<std::string> closest(std::string_view name, const std::vector<std::string>& candidates);
/// The sentence that follows "there is no such name": the one that was meant, or else the choices.
std::string suggestion(std::string_view name, const std::vector<std::string>& candidates);

} // namespace mw
