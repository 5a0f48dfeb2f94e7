// Exact arithmetic on integers and decimals of any size. A result that its type cannot hold throws a RowFault.
#pragma once

#include "core/values/arena.h"

namespace mw {

/// An integer or a decimal that is not null.
struct Exact {
    Value value;
    Type type;
};

/// The type of a result, and the memory for it.
struct Room {
    Type type;
    Arena& arena;
};

enum class Rounding { Nearest, TowardZero, Down, Up };

namespace exact {

inline constexpr int quotientScale = 16;

Value add(Exact left, Exact right, Room room);
Value subtract(Exact left, Exact right, Room room);
Value multiply(Exact left, Exact right, Room room);
/// A plain decimal, rounded to `quotientScale` decimals, without zeros at its end.
Value divide(Exact left, Exact right, Room room);
/// The whole part of the quotient, and what is left over.
Value wholeQuotient(Exact left, Exact right, Room room);
Value remainder(Exact left, Exact right, Room room);
Value power(Exact base, std::int64_t exponent, Room room);
/// To that many decimals, which may be negative. A half goes away from zero.
Value round(Exact number, std::int64_t decimals, Rounding rounding, Room room);
int sign(Exact number);
double toFloat(Exact number);
/// Rounded to the room's type; for a decimal by way of 15 digits, since those after them are noise.
Value fromFloat(double number, Room room);
/// Rounded to the room's type.
Value convert(Exact number, Room room);

inline Exact whole(std::int64_t number) {
    return {Value::number(number), {Kind::Integer}};
}

/// A running total of up to 38 digits. All zero bytes are a total of nothing.
struct [[gnu::packed]] Sum {
    Int128 units;
    int scale;

    /// False, and no change, if the total would not fit.
    bool add(Exact number) {
        // It would take 2^63 such numbers to overflow.
        if (number.type.scale == scale && !number.type.isFreeDecimal() && number.value.fitsInteger()) {
            units += number.value.integer();
            return true;
        }
        return addAligning(number);
    }

    Exact total() const { return {Value::number(units), {Kind::Decimal, Type::maxPrecision, scale}}; }

private:
    bool addAligning(Exact number);
};

} // namespace exact
} // namespace mw
