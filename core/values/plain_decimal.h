// A decimal of no fixed size is held as text. An expression may give one with zeros at its end, as 2.50 * 3 is 7.50.
// Whatever compares such values by their bytes takes their shortest form, which is what a Projection gives.
#pragma once

#include "core/values/value.h"

namespace mw {

/// To read text as: a plain decimal that keeps the zeros at its end.
inline constexpr Type decimalAsWritten{Kind::Decimal, 0, -1};

inline Value shortestDecimal(Value value) {
    if (value.isNull() || !value.text().ends_with('0') || value.text().find('.') == std::string_view::npos) {
        return value;
    }
    const std::size_t last = value.text().find_last_not_of('0');
    return Value::text(value.text().substr(0, value.text()[last] == '.' ? last : last + 1));
}

/// The form in which equal values of the type are alike.
inline Value comparable(Value value, Type type) {
    return type.isFreeDecimal() ? shortestDecimal(value) : value;
}

} // namespace mw
