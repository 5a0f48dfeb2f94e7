// Each operation is written once, over a whole-number type: 128 bits where the operands are short enough that
// nothing can overflow, and GMP's otherwise.
#include "core/expr/decimal.h"

#include "core/base/limits.h"
#include "core/expr/term.h"
#include "core/values/plain_decimal.h"
#include "core/values/print.h"
#include "core/values/read_number.h"
#include "core/values/spelling.h"

#include <fast_float/fast_float.h>
#include <fmt/core.h>
#include <gmpxx.h>

#include <algorithm>
#include <array>

namespace mw::exact {
namespace {

using Big = mpz_class;

template <typename Int>
struct Scaled {
    Int units;
    int scale = 0;
};

[[noreturn, gnu::noinline]] void overflow(Type type) {
    throw RowFault{type.isFreeDecimal() ? "has more than " + std::to_string(limits::decimalDigits) + " digits"
                                        : "is too large for the type " + type.name()};
}

template <typename Int>
Int ten(int exponent) {
    if constexpr (std::is_same_v<Int, Big>) {
        Big power;
        mpz_ui_pow_ui(power.get_mpz_t(), 10, exponent);
        return power;
    } else {
        return powerOfTen(exponent);
    }
}

/// No fewer than it has, counting the zeros after its point.
int digitsOf(Exact number) {
    if (number.type.isFreeDecimal()) {
        return static_cast<int>(number.value.text().size());
    }
    const std::int64_t low = number.value.integer();
    const int bits = 64 - std::countl_zero(static_cast<std::uint64_t>(low < 0 ? ~low : low));
    return number.value.fitsInteger() ? std::max(bits * 31 / 100 + 1, number.type.scale) : Type::maxPrecision;
}

template <typename Int>
Scaled<Int> parse(std::string_view text) {
    const std::size_t point = text.find('.');
    const int scale = point == std::string_view::npos ? 0 : static_cast<int>(text.size() - point - 1);
    if constexpr (std::is_same_v<Int, Big>) {
        std::string digits(text);
        std::erase(digits, '.');
        return {Big(digits, 10), scale};
    } else {
        const auto gather = [text](auto units) -> Int128 {
            for (const char letter : text) {
                units = isDigit(letter) ? units * 10 + (letter - '0') : units;
            }
            return units;
        };
        constexpr std::size_t narrowDigits = 18;
        const Int128 units = text.size() <= narrowDigits ? gather(std::int64_t{0}) : gather(Int128{0});
        return {text[0] == '-' ? -units : units, scale};
    }
}

template <typename Int>
Scaled<Int> read(Exact number) {
    if (number.type.isFreeDecimal()) {
        return parse<Int>(number.value.text());
    }
    if constexpr (std::is_same_v<Int, Big>) {
        return parse<Big>(print(number.value, number.type));
    } else {
        return {number.value.number(), number.type.scale};
    }
}

/// Of digits, with a sign perhaps, that have that many decimals.
[[gnu::noinline]] Value spell(std::string_view digits, int scale, Room room) {
    const bool isNegative = digits[0] == '-';
    digits.remove_prefix(isNegative ? 1 : 0);
    const auto decimals = static_cast<std::size_t>(scale);
    const std::size_t zeros = decimals + 1 - std::min(digits.size(), decimals + 1);
    if (zeros + digits.size() > limits::decimalDigits) {
        overflow(room.type);
    }
    const std::size_t size = (isNegative ? 1 : 0) + zeros + digits.size() + (scale > 0 ? 1 : 0);
    char* const start = room.arena.bytes(size);
    *start = '-';
    char* const end = std::ranges::copy(digits, std::fill_n(start + (isNegative ? 1 : 0), zeros, '0')).out;
    if (scale > 0) {
        std::copy_backward(end - scale, end, end + 1);
        *(end - scale) = '.';
    }
    return Value::text(start, size);
}

/// It has no more decimals than the room's type.
Value store(Scaled<Int128> number, Room room) {
    const Type type = room.type;
    if (type.isFreeDecimal()) {
        std::array<char, longestNumber> digits{};
        char* end = printNumber(digits.data(), Value::number(number.units), {Kind::Integer});
        return spell({digits.data(), end}, number.scale, room);
    }
    const int zeros = type.scale - number.scale;
    const Int128 bound = powerOfTen((type.precision > 0 ? type.precision : Type::maxPrecision) - zeros);
    if (number.units <= -bound || number.units >= bound) {
        overflow(type);
    }
    const Value value = Value::number(zeros == 0 ? number.units : number.units * powerOfTen(zeros));
    if (type.kind == Kind::Integer && !value.fitsInteger()) {
        overflow(type);
    }
    return value;
}

Value store(const Scaled<Big>& number, Room room) {
    const std::string digits = number.units.get_str();
    if (room.type.isFreeDecimal()) {
        return spell(digits, number.scale, room);
    }
    if (digits.size() - (number.units < 0 ? 1 : 0) > Type::maxPrecision) {
        overflow(room.type);
    }
    return store(Scaled<Int128>{parse<Int128>(digits).units, number.scale}, room);
}

template <typename Operation>
[[gnu::noinline]] Value calculateLong(Exact left, Exact right, Room room, const Operation& operation) {
    return store(operation(read<Big>(left), read<Big>(right)), room);
}

/// `operation` may need `extra` digits more than both operands have together.
template <typename Operation>
[[gnu::flatten]] Value calculate(Exact left, Exact right, int extra, Room room, const Operation& operation) {
    return digitsOf(left) + digitsOf(right) + extra <= Type::maxPrecision
               ? store(operation(read<Int128>(left), read<Int128>(right)), room)
               : calculateLong(left, right, room, operation);
}

/// For an operation on the units of two numbers that are brought to one scale.
template <typename Operation>
Value calculateAligned(Exact left, Exact right, int extra, Room room, const Operation& operation) {
    return calculate(left, right, extra, room, [&]<typename Int>(Scaled<Int> one, Scaled<Int> other) {
        const int scale = std::max(one.scale, other.scale);
        Scaled<Int>& coarser = one.scale < scale ? one : other;
        coarser.units *= ten<Int>(scale - coarser.scale);
        return operation(one.units, other.units, scale);
    });
}

template <typename Int>
Int quotient(const Int& dividend, const Int& divisor, Rounding rounding) {
    if (divisor == 0) {
        throw RowFault{"divides by zero"};
    }
    Int result = dividend / divisor;
    Int rest = dividend - result * divisor;
    rest = rest < 0 ? Int(-rest) : rest;
    const bool isNegative = (dividend < 0) != (divisor < 0);
    const bool goesOutward = rounding == Rounding::Nearest
                                 ? rest >= (divisor < 0 ? Int(-divisor) : divisor) - rest
                                 : rest != 0 && rounding == (isNegative ? Rounding::Down : Rounding::Up);
    result += goesOutward ? (isNegative ? -1 : 1) : 0;
    return result;
}

} // namespace

Value add(Exact left, Exact right, Room room) {
    return calculateAligned(left, right, 1, room, []<typename Int>(const Int& one, const Int& other, int scale) {
        return Scaled<Int>{one + other, scale};
    });
}

Value subtract(Exact left, Exact right, Room room) {
    return calculateAligned(left, right, 1, room, []<typename Int>(const Int& one, const Int& other, int scale) {
        return Scaled<Int>{one - other, scale};
    });
}

Value multiply(Exact left, Exact right, Room room) {
    return calculate(left, right, 0, room, []<typename Int>(const Scaled<Int>& one, const Scaled<Int>& other) {
        return Scaled<Int>{one.units * other.units, one.scale + other.scale};
    });
}

Value divide(Exact left, Exact right, Room room) {
    return shortestDecimal(
        calculateAligned(left, right, quotientScale, room, []<typename Int>(const Int& one, const Int& other, int) {
            return Scaled<Int>{quotient<Int>(one * ten<Int>(quotientScale), other, Rounding::Nearest), quotientScale};
        }));
}

Value wholeQuotient(Exact left, Exact right, Room room) {
    return calculateAligned(left, right, 0, room, []<typename Int>(const Int& one, const Int& other, int) {
        return Scaled<Int>{quotient(one, other, Rounding::TowardZero)};
    });
}

Value remainder(Exact left, Exact right, Room room) {
    return calculateAligned(left, right, 0, room, []<typename Int>(const Int& one, const Int& other, int scale) {
        return Scaled<Int>{one - quotient(one, other, Rounding::TowardZero) * other, scale};
    });
}

Value power(Exact base, std::int64_t exponent, Room room) {
    if (exponent < 0) {
        const Exact divisor{power(base, exponent == INT64_MIN ? INT64_MAX : -exponent, room), room.type};
        return divide(whole(1), divisor, room);
    }
    if (exponent == 0) {
        return multiply(whole(1), whole(1), room);
    }
    const Exact half{power(base, exponent / 2, room), room.type};
    const Exact square{multiply(half, half, room), room.type};
    return shortestDecimal(exponent % 2 == 0 ? square.value : multiply(square, base, room));
}

Value round(Exact number, std::int64_t decimals, Rounding rounding, Room room) {
    constexpr auto farthest = static_cast<std::int64_t>(2 * limits::decimalDigits);
    const int kept = static_cast<int>(std::clamp(decimals, -farthest, farthest));
    const int zeros = std::max(-kept, 0);
    return calculate(number, whole(0), zeros, room, [&]<typename Int>(const Scaled<Int>& one, const Scaled<Int>&) {
        if (one.scale <= kept) {
            return one;
        }
        return Scaled<Int>{quotient(one.units, ten<Int>(one.scale - kept), rounding) * ten<Int>(zeros), kept + zeros};
    });
}

int sign(Exact number) {
    if (number.type.isFreeDecimal()) {
        return number.value.text()[0] == '-' ? -1 : shortestDecimal(number.value).text() == "0" ? 0 : 1;
    }
    return number.value.number() < 0 ? -1 : number.value.number() == 0 ? 0 : 1;
}

double toFloat(Exact number) {
    constexpr int exactDigits = 15;
    if (digitsOf(number) <= exactDigits) {
        const auto [units, scale] = read<Int128>(number);
        return static_cast<double>(static_cast<std::int64_t>(units)) /
               static_cast<double>(static_cast<std::int64_t>(powerOfTen(scale)));
    }
    const std::string text = print(number.value, number.type);
    double real = 0;
    fast_float::from_chars(text.data(), text.data() + text.size(), real);
    if (std::isinf(real)) {
        overflow({Kind::Float});
    }
    return real;
}

Value fromFloat(double number, Room room) {
    if (!std::isfinite(number)) {
        throw RowFault{"is not a finite number"};
    }
    const Type free{Kind::Decimal};
    const std::string text =
        room.type.kind == Kind::Integer ? fmt::format("{:.0f}", number) : fmt::format("{:.15g}", number);
    return convert({readNumber(text, free, Spelling::standard(), room.arena).value, free}, room);
}

Value convert(Exact number, Room room) {
    return round(number, room.type.isFreeDecimal() ? INT32_MAX : room.type.scale, Rounding::Nearest, room);
}

bool Sum::addAligning(Exact number) {
    if (digitsOf(number) >= Type::maxPrecision) {
        return false;
    }
    auto [added, addedScale] = read<Int128>(number);
    Int128 own = units;
    const int common = std::max(scale, addedScale);
    Int128& coarser = scale < common ? own : added;
    const Int128 bound = powerOfTen(Type::maxPrecision - 1);
    if (__builtin_mul_overflow(coarser, powerOfTen(std::abs(scale - addedScale)), &coarser) ||
        __builtin_add_overflow(own, added, &own) || own <= -bound || own >= bound) {
        return false;
    }
    units = own;
    scale = common;
    return true;
}

} // namespace mw::exact
