#include "core/values/value.h"

#include <algorithm>

namespace mw {
namespace {

/// Both are decimals in their shortest spelling.
bool lessAsDecimal(std::string_view left, std::string_view right) {
    if (left.starts_with('-') != right.starts_with('-')) {
        return left.starts_with('-');
    }
    if (left.starts_with('-')) {
        std::swap(left, right);
    }
    const std::size_t leftDigits = std::min(left.find('.'), left.size());
    const std::size_t rightDigits = std::min(right.find('.'), right.size());
    return leftDigits == rightDigits ? left < right : leftDigits < rightDigits;
}

} // namespace

bool Ordering::lessAsText(Value left, Value right) const {
    if (left.isNull() || right.isNull()) {
        return !right.isNull();
    }
    return type_.isTextual() ? left.text() < right.text() : lessAsDecimal(left.text(), right.text());
}

} // namespace mw
