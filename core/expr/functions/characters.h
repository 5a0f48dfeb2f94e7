// Text as characters rather than bytes.
#pragma once

#include "core/expr/adapter.h"

namespace mw {

/// Takes the first character off text that has one.
inline Text takeCharacter(Text& text) {
    std::size_t size = 1;
    while (size < text.size() && (text[size] & 0xC0) == 0x80) {
        ++size;
    }
    const Text character = text.substr(0, size);
    text.remove_prefix(size);
    return character;
}

/// Each character for itself, so the length stays the same.
std::string lowered(Text text);
/// Throws a RowFault if a function may not make a text of that many bytes.
void checkTextSize(Int128 bytes);
/// For substring(text FROM pattern).
Overload firstGroup();

} // namespace mw
