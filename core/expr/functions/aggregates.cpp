// Functions over the rows of a group, each made of the four kinds of Total.
#include "core/expr/term_builder.h"
#include "core/expr/tokens.h"

namespace mw {
namespace {

TermPtr count(TermBuilder& builder, Terms& arguments) {
    return builder.total(Total::Kind::Count, arguments[0], {Kind::Integer});
}

/// In a type that is wide enough for any number of rows.
TermPtr wideSum(TermBuilder& builder, TermPtr& number) {
    number = builder.convert(number, number->isUntyped() ? Type{Kind::Decimal} : number->type());
    const Type type = number->type();
    if (!type.isNumber()) {
        failAt(builder.span, builder.describe(*number) + ", and only numbers add up. Use CAST or CASE.");
    }
    const bool isFixed = isExact(type) && !type.isFreeDecimal();
    return builder.total(Total::Kind::Sum, number,
                         isFixed ? Type{Kind::Decimal, Type::maxPrecision, type.scale} : type);
}

TermPtr sum(TermBuilder& builder, Terms& arguments) {
    const TermPtr total = wideSum(builder, arguments[0]);
    return arguments[0]->type().kind == Kind::Integer ? builder.convert(total, {Kind::Integer}) : total;
}

TermPtr average(TermBuilder& builder, Terms& arguments) {
    const TermPtr total = wideSum(builder, arguments[0]);
    return builder.call("/", {total, count(builder, arguments)});
}

template <Total::Kind Which>
TermPtr extreme(TermBuilder& builder, Terms& arguments) {
    const Type type = builder.unify(arguments, true).type;
    if (type == intervalType) {
        failAt(builder.span, "Intervals cannot be totalled. Use datediff, or extract(epoch FROM ...).");
    }
    return builder.total(Which, arguments[0], type);
}

template <Total::Kind Which>
TermPtr extremeTruth(TermBuilder& builder, Terms& arguments) {
    arguments[0] = builder.condition(arguments[0]);
    return extreme<Which>(builder, arguments);
}

Function aggregate(const char* name, const char* parameters, const char* help, TermPtr (*make)(TermBuilder&, Terms&)) {
    return {.names = {name}, .parameters = parameters, .help = help, .rewrite = {1, 1, make}, .isAggregate = true};
}

} // namespace

std::vector<Function> aggregateFunctions() {
    return {aggregate("count", "* | value", "The number of rows, or of values that are not null.", count),
            aggregate("sum", "number", "The total; null if there is no value.", sum),
            aggregate("avg", "number", "The sum divided by the count.", average),
            aggregate("min", "value", "The least value.", extreme<Total::Kind::Least>),
            aggregate("max", "value", "The greatest value.", extreme<Total::Kind::Greatest>),
            aggregate("bool_and", "condition", "Whether it is true wherever it is not null.",
                      extremeTruth<Total::Kind::Least>),
            aggregate("bool_or", "condition", "Whether it is true for any row.", extremeTruth<Total::Kind::Greatest>)};
}

} // namespace mw
