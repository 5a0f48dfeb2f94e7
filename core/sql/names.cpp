#include "core/sql/names.h"

#include "core/base/text.h"

#include <algorithm>

namespace mw::sql {

std::string Names::take(std::string_view wanted) {
    constexpr std::size_t roomForNumber = 6;
    // Quotes, line breaks and colons in a name would trouble one dialect or client or another.
    const bool isTame = std::ranges::all_of(
        wanted, [](unsigned char byte) { return std::isalnum(byte) || byte == ' ' || byte == '_'; });
    const std::string stem = (isTame && !trimmed(wanted).empty() ? std::string(trimmed(wanted)) : plainName(wanted))
                                 .substr(0, longest_ - roomForNumber);
    std::string name = stem;
    for (int number = 2; !taken_.insert(nameKey(name)).second; ++number) {
        name = stem + '_' + std::to_string(number);
    }
    return name;
}

std::string plainName(std::string_view name) {
    std::string plain;
    for (const char letter : folded(name)) {
        if ((letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9')) {
            plain += letter;
        } else if (!plain.empty() && plain.back() != '_') {
            plain += '_';
        }
    }
    return plain.empty() || plain[0] < 'a' ? 'x' + plain : plain;
}

} // namespace mw::sql
