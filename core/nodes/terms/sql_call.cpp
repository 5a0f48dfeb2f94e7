#include "core/nodes/terms/sql_call.h"

#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw {

using namespace sql;

std::string SqlCall::spelling(const Term& part) const {
    const std::string quoted =
        quote(std::string_view(owner_.expression_->source()).substr(part.span.start, part.span.end - part.span.start));
    return quoted.substr(1, quoted.size() - 2);
}

void SqlCall::refuseJob(const std::string& why) const {
    failJob(fmt::format("As SQL, {}{} {}, or run the job locally.", owner_.expression_->label(), spelling(term_), why));
}

std::string SqlCall::fixed(std::size_t at, std::string_view what) const {
    if (!values_[at].isLiteral()) {
        refuseJob(
            fmt::format("needs a constant for its {}. Write one in place of {}", what, spelling(*term_.arguments[at])));
    }
    return values_[at]->value.value_or("");
}

Expr SqlCall::interval(const Expr& months, const Expr& micros) const {
    owner_.months_[&term_] = kept(months);
    return micros;
}

SqlCall SqlCall::attempt() const {
    SqlCall copy = *this;
    copy.rejects_ = false;
    return copy;
}

Expr SqlCall::unless(const Expr& fault, const std::string& why) const {
    const Expr found = kept(fault);
    if (!rejects_ || found.isAlways(false)) {
        return !found;
    }
    constexpr std::size_t mostShown = 4;
    Expr when = found;
    Exprs shown;
    for (std::size_t at = 0; at < size(); ++at) {
        const bool isTested = found->form == ExprNode::Form::Test &&
                              std::ranges::count(found->arguments, values_[at].id(), &Expr::id) > 0;
        when = when && (isTested || isKnown(values_[at]));
        if (const Term& argument = *term_.arguments[at];
            !argument.constant && argument.type() != intervalType && shown.size() < mostShown) {
            shown.push_back(
                concat({shown.empty() ? "" : " and ", spelling(argument) + " is ", quotedValue(values_[at])}));
        }
    }
    const std::string ending = term_.form == Term::Form::Conversion && !shown.empty()
                                   ? fmt::format(", which is read as {} here and {}", nameOf(type()), why)
                                   : fmt::format("{}{} {}", shown.empty() ? "" : ", so ", spelling(term_), why);
    owner_.refuse(when, concat({owner_.expression_->label(), concat(shown), ending}));
    return !found;
}

std::optional<std::int64_t> integerIn(const Expr& value) {
    return value.isLiteral() && value->value && value.type() == integerType ? std::optional(std::stoll(*value->value))
                                                                            : std::nullopt;
}

Expr plus(const Expr& left, const Expr& right) {
    const auto one = integerIn(left);
    const auto other = integerIn(right);
    return one && other ? number(*one + *other)
           : other == 0 ? left
           : one == 0   ? right
                        : call("sum of integers", integerType, {left, right});
}

Expr times(const Expr& value, std::int64_t factor) {
    const auto known = integerIn(value);
    return known || factor == 0 ? number(known.value_or(0) * factor)
           : factor == 1        ? value
                                : call("product of integers", integerType, {value, number(factor)});
}

Expr quotient(const Expr& value, std::int64_t divisor) {
    const auto known = integerIn(value);
    return known          ? number(*known / divisor)
           : divisor == 1 ? value
                          : call("quotient of integers", integerType, {value, number(divisor)});
}

Expr remainder(const Expr& value, std::int64_t divisor) {
    const auto known = integerIn(value);
    return known ? number(*known % divisor) : call("remainder", integerType, {value, number(divisor)});
}

Expr isBelow(const Expr& value, std::int64_t bound) {
    const auto known = integerIn(value);
    return known ? truth(*known < bound) : value < number(bound);
}

Expr isOutside(const Expr& value, std::int64_t least, std::int64_t most) {
    const auto known = integerIn(value);
    return known ? truth(*known < least || *known > most)
                 : test("{0} NOT BETWEEN {1} AND {2}", {value, number(least), number(most)});
}

Expr roundedSql(const Expr& number, int decimals) {
    const Type type = number.type();
    return !type.isFreeDecimal() && type.scale <= decimals ? number : call("round", type, {number, decimals});
}

} // namespace mw
