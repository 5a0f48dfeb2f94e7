// Changes the letter case of UTF-8, a character at a time and without allocating.
#pragma once

#include <unicode/utf8.h>

#include <cstdint>
#include <string_view>

namespace mw {

/// The most bytes that one can become, as when it is not UTF-8 and U+FFFD takes its place.
inline constexpr std::size_t recasedGrowth = 3;

/// Writes what `change` makes of each character, and returns the end. ASCII is passed as a char, and must stay ASCII.
template <typename Change>
char* recase(std::string_view text, char* to, const Change& change) {
    const auto* const bytes = reinterpret_cast<const std::uint8_t*>(text.data());
    std::size_t written = 0;
    for (std::size_t read = 0; read < text.size();) {
        if (U8_IS_SINGLE(bytes[read])) {
            to[written++] = change(text[read++]);
        } else {
            UChar32 character = 0;
            U8_NEXT_OR_FFFD(bytes, read, text.size(), character);
            U8_APPEND_UNSAFE(to, written, change(static_cast<char32_t>(character)));
        }
    }
    return to + written;
}

/// Writes what `folded` gives, and returns the end.
char* writeFolded(std::string_view text, char* to);

} // namespace mw
