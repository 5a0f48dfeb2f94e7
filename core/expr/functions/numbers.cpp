// Functions on numbers. Those on integers and decimals are exact.
#include "core/expr/functions/arithmetic.h"

namespace mw {
namespace {

/// As many decimals as a constant asks for, so that 0.5 to two of them is 0.50.
Type roundedType(const Terms& arguments) {
    const Term& number = *arguments[0];
    const Term* decimals = arguments.size() > 1 ? arguments[1].get() : nullptr;
    if (decimals != nullptr && (!decimals->constant || decimals->constant->integer() > Type::maxPrecision / 2)) {
        return {Kind::Decimal};
    }
    const int scale = decimals != nullptr ? static_cast<int>(std::max<Integer>(decimals->constant->integer(), 0)) : 0;
    if (scale == 0 && (number.type().kind == Kind::Integer || number.type().isFreeDecimal())) {
        return number.type();
    }
    return decimalOf(number.type().isFreeDecimal() ? Type::maxPrecision : wholeDigitsOf(number) + 1, scale);
}

template <Rounding How, double (*OfFloat)(double)>
std::vector<Overload> roundings() {
    return {scalar([](Exact number, Room room) { return exact::round(number, 0, How, room); }, roundedType),
            scalar([](double number) { return OfFloat(number); })};
}

template <Rounding How, double (*OfFloat)(double)>
std::vector<Overload> roundingsToDecimals() {
    std::vector<Overload> all = roundings<How, OfFloat>();
    all.push_back(
        scalar([](Exact number, Integer decimals, Room room) { return exact::round(number, decimals, How, room); },
               roundedType));
    all.push_back(scalar([](double number, Integer decimals, Room room) {
        const Type free{Kind::Decimal};
        const Exact digits{exact::fromFloat(number, {free, room.arena}), free};
        return exact::toFloat({exact::round(digits, decimals, How, {free, room.arena}), free});
    }));
    return all;
}

double positive(double number) {
    if (number <= 0) {
        throw RowFault{"needs a number above zero"};
    }
    return number;
}

} // namespace

std::vector<Overload> powers() {
    Overload whole = scalar([](Exact base, Integer exponent, Room room) { return exact::power(base, exponent, room); },
                            gives<Kind::Decimal>);
    whole.parameters[1].takes = Takes::IntegerOnly;
    return {whole,
            scalar([](double base, double exponent) { return checked(std::pow(base, exponent), {base, exponent}); })};
}

std::vector<Function> numberFunctions() {
    return {
        {{"abs"},
         "number",
         "The number without its sign.",
         {scalar(
              [](Exact number, Room room) { return exact::multiply(number, exact::whole(exact::sign(number)), room); },
              asArgument<0>),
          scalar([](double number) { return std::abs(number); })}},
        {{"sign"},
         "number",
         "-1, 0 or 1.",
         {scalar([](Exact number) { return exact::sign(number); }), scalar([](double number) {
              return number > 0 ? 1.0 : number < 0 ? -1.0 : 0.0;
          })}},
        {{"round"},
         "number[, decimals]",
         "The nearest with that many decimals, which may be negative. A half goes away from zero, but for a float "
         "without decimals to the even side.",
         roundingsToDecimals<Rounding::Nearest, std::nearbyint>()},
        {{"trunc"},
         "number[, decimals]",
         "The number cut to that many decimals.",
         roundingsToDecimals<Rounding::TowardZero, std::trunc>()},
        {{"floor"},
         "number",
         "The greatest whole number that is not above it.",
         roundings<Rounding::Down, std::floor>()},
        {{"ceil", "ceiling"},
         "number",
         "The least whole number that is not below it.",
         roundings<Rounding::Up, std::ceil>()},
        {{"div"},
         "dividend, divisor",
         "The whole part of the quotient.",
         {scalar([](Exact left, Exact right, Room room) { return exact::wholeQuotient(left, right, room); },
                 [](const Terms& both) {
                     return Type{both[0]->type().kind == Kind::Integer && both[1]->type().kind == Kind::Integer
                                     ? Kind::Integer
                                     : Kind::Decimal};
                 })}},
        {{"mod"}, "dividend, divisor", "What div leaves over, with the dividend's sign.", {exactRemainder()}},
        {{"power", "pow"}, "base, exponent", "Exact for an integer exponent, else a float.", powers()},
        {{"sqrt"}, "number", "The square root, a float.", {scalar([](double number) {
             return checked(std::sqrt(number), {number});
         })}},
        {{"exp"}, "number", "e to that power, a float.", {scalar([](double number) {
             return checked(std::exp(number), {number});
         })}},
        {{"ln"}, "number", "The natural logarithm, a float.", {scalar([](double number) {
             return std::log(positive(number));
         })}},
        {{"log", "log10"},
         "[base, ]number",
         "The logarithm, by default to base 10, a float.",
         {scalar([](double number) { return std::log10(positive(number)); }), scalar([](double base, double number) {
              const auto wide = [](double one) { return std::log(static_cast<long double>(positive(one))); };
              return checked(static_cast<double>(wide(number) / wide(base)), {base, number});
          })}},
    };
}

} // namespace mw
