// The sizes past which input is refused. They lie well above real use, and docs/limits.md lists them.
#pragma once

#include <cstddef>

namespace mw::limits {

inline constexpr std::size_t megabyte = std::size_t{1} << 20;

inline constexpr std::size_t jobFileBytes = 16 * megabyte;
inline constexpr std::size_t jobNesting = 32;
inline constexpr std::size_t nodes = 1000;
inline constexpr std::size_t columns = 10'000;
inline constexpr std::size_t rowBytes = 64 * megabyte;
inline constexpr std::size_t footerRows = 1000;
inline constexpr std::size_t filesOfPattern = 100'000;
/// Unpacked. A place among a workbook's shared strings has 32 bits.
inline constexpr std::size_t workbookPartBytes = 4000 * megabyte;
inline constexpr std::size_t workbookElementBytes = 16 * megabyte;
/// Of styles, merged ranges and the like.
inline constexpr std::size_t workbookListItems = 1'000'000;
inline constexpr std::size_t sharedStrings = 30'000'000;
inline constexpr std::size_t expressionBytes = megabyte;
inline constexpr std::size_t expressionDepth = 1000;
/// Of what a function gives.
inline constexpr std::size_t madeTextBytes = 16 * megabyte;
inline constexpr std::size_t decimalDigits = 1000;
/// Row numbers in an index have 32 bits.
inline constexpr std::size_t heldRows = 2'000'000'000;

} // namespace mw::limits
