// What the arithmetic operators and the functions on numbers and times have in common.
#pragma once

#include "core/expr/adapter.h"
#include "core/expr/interval.h"

#include <algorithm>
#include <cmath>

namespace mw {

using Span = Typed<Takes::Interval>;

inline Type givesInterval(const Terms& /*arguments*/) {
    return intervalType;
}

/// The digits before the point that its values can have.
inline int wholeDigitsOf(const Term& term) {
    constexpr int integerDigits = 19;
    if (term.type().kind != Kind::Integer) {
        return term.type().precision - term.type().scale;
    }
    return term.form == Term::Form::Literal ? static_cast<int>(std::to_string(term.constant->integer()).size())
                                            : integerDigits;
}

/// A value that needs more than a decimal's 38 digits is an overflow.
inline Type decimalOf(int wholeDigits, int scale) {
    return scale > Type::maxPrecision
               ? Type{Kind::Decimal}
               : Type{Kind::Decimal, std::clamp(wholeDigits + scale, 1, Type::maxPrecision), scale};
}

/// A result that is infinite or not a number is a fault, unless an argument was so already.
inline double checked(double result, std::initializer_list<double> arguments) {
    if (!std::isfinite(result) && std::ranges::all_of(arguments, [](double one) { return std::isfinite(one); })) {
        throw RowFault{std::isnan(result) ? "has no result among the real numbers" : "is too large for the type float"};
    }
    return result;
}

/// Of a time that is moved by something finer than days.
template <std::size_t At>
Type asTimestamp(const Terms& arguments) {
    return arguments[At]->type().kind == Kind::Date ? Type{Kind::Timestamp} : arguments[At]->type();
}

/// Throws a RowFault if only one of the two times has a zone.
Type differenceOfTimes(const Terms& both);
Overload exactRemainder();
std::vector<Overload> powers();

} // namespace mw
