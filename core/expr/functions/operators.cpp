// Arithmetic and comparisons.
#include "core/expr/functions/arithmetic.h"
#include "core/expr/term_builder.h"
#include "core/values/plain_decimal.h"

namespace mw {
namespace {

/// Two integers give an integer, and a decimal of no fixed size gives another.
template <Type (*OfDecimals)(const Term&, const Term&)>
Type exactResult(const Terms& both) {
    const Type left = both[0]->type();
    const Type right = both[1]->type();
    return left.isFreeDecimal() || right.isFreeDecimal()           ? Type{Kind::Decimal}
           : left.kind == Kind::Integer && right.kind == left.kind ? left
                                                                   : OfDecimals(*both[0], *both[1]);
}

Type sumOf(const Term& left, const Term& right) {
    return decimalOf(std::max(wholeDigitsOf(left), wholeDigitsOf(right)) + 1,
                     std::max(left.type().scale, right.type().scale));
}

Type productOf(const Term& left, const Term& right) {
    return decimalOf(wholeDigitsOf(left) + wholeDigitsOf(right), left.type().scale + right.type().scale);
}

Integer daysLater(Day day, Int128 days) {
    return shifted(day.value.integer(), Interval{0, microsPerDay}.times(days));
}

Interval spanOf(Span span) {
    return Interval::from(span.value);
}

Value scaled(Span span, Exact factor, Room room) {
    const Room whole{{Kind::Integer}, room.arena};
    const auto times = [&](Integer count) {
        const Type free{Kind::Decimal};
        return Exact{exact::multiply(exact::whole(count), factor, {free, room.arena}), free};
    };
    const Exact months = times(spanOf(span).months);
    if (shortestDecimal(months.value).text().find('.') != Text::npos) {
        throw RowFault{"gives part of a month. Use days"};
    }
    return Interval::of(exact::round(months, 0, Rounding::Nearest, whole).integer(),
                        exact::round(times(spanOf(span).micros), 0, Rounding::Nearest, whole).integer())
        .value();
}

std::vector<Overload> additions() {
    return {
        scalar([](Exact left, Exact right, Room room) { return exact::add(left, right, room); }, exactResult<sumOf>),
        scalar([](double left, double right) { return checked(left + right, {left, right}); }),
        scalar([](Day day, Integer days) { return daysLater(day, days); }, gives<Kind::Date>),
        scalar([](Integer days, Day day) { return daysLater(day, days); }, gives<Kind::Date>),
        scalar([](Time time, Span span) { return shifted(time.value.integer(), spanOf(span)); }, asTimestamp<0>),
        scalar([](Span span, Time time) { return shifted(time.value.integer(), spanOf(span)); }, asTimestamp<1>),
        scalar([](Span left, Span right) { return spanOf(left).plus(spanOf(right)).value(); }, givesInterval)};
}

std::vector<Overload> subtractions() {
    return {scalar([](Exact left, Exact right, Room room) { return exact::subtract(left, right, room); },
                   exactResult<sumOf>),
            scalar([](double left, double right) { return checked(left - right, {left, right}); }),
            scalar([](Day left, Day right) {
                return (inCalendar(left.value.integer()) - inCalendar(right.value.integer())) / microsPerDay;
            }),
            scalar([](Day day, Integer days) { return daysLater(day, -static_cast<Int128>(days)); }, gives<Kind::Date>),
            scalar(
                [](Time left, Time right) {
                    return Interval{0, inCalendar(left.value.integer()) - inCalendar(right.value.integer())}.value();
                },
                differenceOfTimes),
            scalar([](Time time, Span span) { return shifted(time.value.integer(), spanOf(span).times(-1)); },
                   asTimestamp<0>),
            scalar([](Span left, Span right) { return spanOf(left).plus(spanOf(right).times(-1)).value(); },
                   givesInterval)};
}

std::vector<Overload> multiplications() {
    return {scalar([](Exact left, Exact right, Room room) { return exact::multiply(left, right, room); },
                   exactResult<productOf>),
            scalar([](double left, double right) { return checked(left * right, {left, right}); }),
            scalar([](Span span, Exact factor, Room room) { return scaled(span, factor, room); }, givesInterval),
            scalar([](Exact factor, Span span, Room room) { return scaled(span, factor, room); }, givesInterval)};
}

std::vector<Overload> divisions() {
    return {scalar([](Exact left, Exact right, Room room) { return exact::divide(left, right, room); },
                   gives<Kind::Decimal>),
            scalar([](double left, double right) {
                if (right == 0 && !std::isnan(left)) {
                    throw RowFault{"divides by zero"};
                }
                return checked(left / right, {left, right});
            })};
}

std::vector<Overload> negations() {
    return {
        scalar([](Exact number, Room room) { return exact::subtract(exact::whole(0), number, room); }, asArgument<0>),
        scalar([](double number) { return -number; }),
        scalar([](Span span) { return spanOf(span).times(-1).value(); }, givesInterval)};
}

/// Intervals are compared by their length.
template <bool (Ordering::*Test)(Value, Value) const, Takes What>
inline bool holds(Typed<What> left, Typed<What> right) {
    if (left.type.precision == intervalType.precision) {
        const auto length = [](Value span) {
            return span.isNull() ? span : Value::number(Interval::from(span).length());
        };
        return (Ordering({Kind::Integer}).*Test)(length(left.value), length(right.value));
    }
    return (Ordering(left.type).*Test)(comparable(left.value, left.type), comparable(right.value, left.type));
}

constexpr auto isSame = holds<&Ordering::equal, Takes::Comparable>;
constexpr auto isLess = holds<&Ordering::less, Takes::Ordered>;

Function operation(const char* name, std::vector<Overload> overloads) {
    return {.names = {name}, .overloads = std::move(overloads)};
}

} // namespace

Type differenceOfTimes(const Terms& both) {
    const auto hasZone = [](const TermPtr& one) { return one->type().kind == Kind::TimestampTz; };
    if (hasZone(both[0]) != hasZone(both[1])) {
        throw RowFault{"mixes times with and without a zone. Use AT TIME ZONE on one of them"};
    }
    return intervalType;
}

Overload exactRemainder() {
    return scalar([](Exact left, Exact right, Room room) { return exact::remainder(left, right, room); },
                  exactResult<sumOf>);
}

std::vector<Function> operators() {
    const Overload isNull{{{Takes::Comparable}}, gives<Kind::Boolean>, [](const Invocation& call) {
                              call.forEachRow(
                                  [&](std::size_t row) { return Value::number(call.arguments[0][row].isNull()); });
                          }};
    return {
        operation("+", additions()),
        operation("-", subtractions()),
        operation("*", multiplications()),
        operation("/", divisions()),
        operation("%", {exactRemainder()}),
        operation("^", powers()),
        operation("sign -", negations()),
        operation("sign +", {scalar([](Exact number) { return number.value; }, asArgument<0>),
                             scalar([](double number) { return number; })}),
        operation("not", {scalar([](bool holds) { return !holds; })}),
        operation("=", {scalar([](Comparable left, Comparable right) { return isSame(left, right); })}),
        operation("<>", {scalar([](Comparable left, Comparable right) { return !isSame(left, right); })}),
        operation("<", {scalar([](Ordered left, Ordered right) { return isLess(left, right); })}),
        operation(">", {scalar([](Ordered left, Ordered right) { return isLess(right, left); })}),
        operation("<=", {scalar([](Ordered left, Ordered right) { return !isLess(right, left); })}),
        operation(">=", {scalar([](Ordered left, Ordered right) { return !isLess(left, right); })}),
        operation("is same", {scalar([](Several<Takes::Comparable> both) { return isSame(both[0], both[1]); })}),
        operation("is null", {isNull}),
    };
}

} // namespace mw
