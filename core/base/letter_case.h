// Folds the letter case of UTF-8 without allocating.
#pragma once

#include <string_view>

namespace mw {

/// The most bytes that one can become, as when it is not UTF-8 and U+FFFD takes its place.
inline constexpr std::size_t foldedGrowth = 3;

/// Writes what `folded` gives, and returns the end.
char* writeFolded(std::string_view text, char* to);

} // namespace mw
