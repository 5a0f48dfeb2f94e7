// What a row means for its table, as it travels in the column row_flag.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace mw {

class Value;

enum class Flag : std::uint8_t { Insert, Update, Unchanged, Delete };

inline constexpr std::array allFlags{Flag::Insert, Flag::Update, Flag::Unchanged, Flag::Delete};
inline constexpr const char* flagColumnName = "row_flag";

/// Rows by flag, indexed as `allFlags`.
using FlagCounts = std::array<std::int64_t, allFlags.size()>;

std::string_view flagName(Flag flag);
Value flagValue(Flag flag);
std::optional<Flag> readFlag(Value value);
FlagCounts countFlags(std::span<const Value> values);

} // namespace mw
