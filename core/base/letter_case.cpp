#include "core/base/letter_case.h"

#include <QChar>

#include <unicode/utf8.h>

namespace mw {

char* writeFolded(std::string_view text, char* to) {
    constexpr std::string_view byteOrderMark = "\uFEFF";
    const auto* const bytes = reinterpret_cast<const std::uint8_t*>(text.data());
    std::size_t written = 0;
    for (std::size_t read = text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0; read < text.size();) {
        if (U8_IS_SINGLE(bytes[read])) {
            const std::uint8_t letter = bytes[read++];
            const bool isCapital = static_cast<std::uint8_t>(letter - 'A') <= 'Z' - 'A';
            to[written++] = static_cast<char>(letter | (isCapital ? 'a' - 'A' : 0));
        } else {
            UChar32 character = 0;
            U8_NEXT_OR_FFFD(bytes, read, text.size(), character); // NOLINT(bugprone-inc-dec-in-conditions): ICU's own
            U8_APPEND_UNSAFE(to, written, QChar::toCaseFolded(static_cast<char32_t>(character)));
        }
    }
    return to + written;
}

} // namespace mw
