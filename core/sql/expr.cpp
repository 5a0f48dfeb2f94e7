#include "core/sql/expr.h"

#include <algorithm>

namespace mw::sql {
namespace {

using Form = ExprNode::Form;

Expr made(ExprNode node) {
    return Expr(std::make_shared<const ExprNode>(std::move(node)));
}

bool noneIsNull(const Exprs& values) {
    return std::ranges::all_of(values, &Expr::isNeverNull);
}

Expr connective(Form form, const Exprs& conditions) {
    const bool decisive = form == Form::Or;
    Exprs parts;
    for (const Expr& condition : conditions) {
        if (condition.isAlways(decisive)) {
            return condition;
        }
        if (condition->form == form) {
            parts = parts + condition->arguments;
        } else if (!condition.isAlways(!decisive)) {
            parts.push_back(condition);
        }
    }
    return parts.empty()       ? truth(!decisive)
           : parts.size() == 1 ? parts[0]
                               : made({form, booleanType, {}, {}, parts, noneIsNull(parts)});
}

Expr comparison(const char* name, const Expr& left, const Expr& right) {
    if (left.isAlwaysNull() || right.isAlwaysNull()) {
        return null(booleanType);
    }
    const Expr compared = test(name, {left, right});
    return noneIsNull({left, right}) ? neverNull(compared) : compared;
}

Expr arithmetic(const char* pattern, const Expr& left, const Expr& right) {
    const Expr result = call(pattern, integerType, {left, right});
    return noneIsNull({left, right}) ? neverNull(result) : result;
}

/// Any value of the type, to stand in for null.
Expr filler(Type type) {
    return literal(type.isTime() ? "2000-01-01" : type.kind == Kind::Boolean ? "false" : "0", type);
}

bool isConstant(const Expr& value) {
    return value.isLiteral() || value->form == Form::Parameter;
}

} // namespace

Expr::Expr(bool value) : Expr(truth(value)) {}
Expr::Expr(int number) : Expr(sql::number(number)) {}
Expr::Expr(const char* text) : Expr(literal(text, textType)) {}
Expr::Expr(const std::string& text) : Expr(literal(text, textType)) {}

Type Expr::type() const {
    return node_->type;
}

bool Expr::isLiteral() const {
    return node_->form == Form::Literal;
}

bool Expr::isAlwaysNull() const {
    return isLiteral() && !node_->value;
}

bool Expr::isAlways(bool truth) const {
    return isLiteral() && type() == booleanType && node_->value == (truth ? "true" : "false");
}

bool Expr::isNeverNull() const {
    return node_->isNeverNull;
}

Expr literal(std::optional<std::string> value, Type type) {
    const bool hasValue = value.has_value();
    return made({Form::Literal, type, {}, std::move(value), {}, hasValue});
}

Expr null(Type type) {
    return literal(std::nullopt, type);
}

Expr truth(bool value) {
    return literal(value ? "true" : "false", booleanType);
}

Expr number(std::int64_t value) {
    return literal(std::to_string(value), integerType);
}

Expr parameter(std::string name, Type type, std::optional<std::string> value) {
    return made({Form::Parameter, type, std::move(name), std::move(value)});
}

Expr call(std::string name, Type type, Exprs arguments) {
    return made({Form::Call, type, std::move(name), {}, std::move(arguments)});
}

Expr test(std::string name, Exprs arguments) {
    return made({Form::Test, booleanType, std::move(name), {}, std::move(arguments)});
}

Expr verbatim(std::string sql) {
    return made({Form::Verbatim, textType, std::move(sql)});
}

Expr neverNull(const Expr& value) {
    if (value.isNeverNull()) {
        return value;
    }
    ExprNode node = *(value->form == Form::Column ? call("{0}", value.type(), {value}) : value).id();
    node.isNeverNull = true;
    return made(std::move(node));
}

Expr failure(const Expr& message, Type type) {
    return call("fail", type, {message});
}

Expr widened(const Expr& value, Type type) {
    if (value.type() == type || (value.type().isTextual() && type.isTextual())) {
        return value;
    }
    const Expr cast =
        value.isAlwaysNull() ? null(type) : call(type.isFreeDecimal() ? "cast to plain" : "cast", type, {value});
    return value.isNeverNull() ? neverNull(cast) : cast;
}

Expr allOf(const Exprs& conditions) {
    return connective(Form::And, conditions);
}

Expr anyOf(const Exprs& conditions) {
    return connective(Form::Or, conditions);
}

Expr operator&&(const Expr& left, const Expr& right) {
    return allOf({left, right});
}

Expr operator||(const Expr& left, const Expr& right) {
    return anyOf({left, right});
}

Expr operator!(const Expr& condition) {
    if (condition.isLiteral()) {
        return condition.isAlwaysNull() ? condition : truth(condition.isAlways(false));
    }
    if (condition->form == Form::Test && (condition->name == "{0} IS NULL" || condition->name == "{0} IS NOT NULL")) {
        return (condition->name == "{0} IS NULL" ? isKnown : isNull)(condition->arguments[0]);
    }
    if (condition->form == Form::Not) {
        return condition->arguments[0];
    }
    return made({Form::Not, booleanType, {}, {}, {condition}, condition.isNeverNull()});
}

Expr operator==(const Expr& left, const Expr& right) {
    const bool isKnownNow = left.isLiteral() && right.isLiteral() && left->value && right->value &&
                            left.type() == right.type() && (left.type() == textType || left.type() == integerType);
    return isKnownNow ? truth(left->value == right->value) : comparison("equal", left, right);
}

Expr operator!=(const Expr& left, const Expr& right) {
    return left.isLiteral() && right.isLiteral() ? !(left == right) : comparison("unequal", left, right);
}

Expr operator<(const Expr& left, const Expr& right) {
    return comparison("less", left, right);
}

Expr operator<=(const Expr& left, const Expr& right) {
    return comparison("at most", left, right);
}

Expr operator>(const Expr& left, const Expr& right) {
    return comparison("greater", left, right);
}

Expr operator>=(const Expr& left, const Expr& right) {
    return comparison("at least", left, right);
}

Expr operator+(const Expr& left, const Expr& right) {
    return left.isLiteral() && left->value == "0" ? right : arithmetic("{0} + {1}", left, right);
}

Expr operator-(const Expr& left, const Expr& right) {
    return arithmetic("{0} - {1}", left, right);
}

Expr operator*(const Expr& left, const Expr& right) {
    return arithmetic("{0} * {1}", left, right);
}

Expr isNull(const Expr& value) {
    return value.isAlwaysNull() || value.isNeverNull() ? truth(value.isAlwaysNull())
                                                       : neverNull(test("{0} IS NULL", {value}));
}

Expr isKnown(const Expr& value) {
    return value.isAlwaysNull() || value.isNeverNull() ? truth(value.isNeverNull())
                                                       : neverNull(test("{0} IS NOT NULL", {value}));
}

Expr isTrue(const Expr& condition) {
    return condition.isNeverNull()    ? condition
           : condition.isAlwaysNull() ? truth(false)
                                      : neverNull(test("is true", {condition}));
}

Expr differ(const Expr& left, const Expr& right) {
    return left.id() == right.id()     ? truth(false)
           : left.isAlwaysNull()       ? isKnown(right)
           : right.isAlwaysNull()      ? isKnown(left)
           : noneIsNull({left, right}) ? left != right
                                       : neverNull(test("distinct", {left, right}));
}

Expr differ(const Exprs& left, const Exprs& right) {
    Exprs differences;
    for (std::size_t at = 0; at < left.size(); ++at) {
        differences.push_back(differ(left[at], right[at]));
    }
    return anyOf(differences);
}

Expr keysMatch(const Exprs& left, const Exprs& right, bool matchesNulls) {
    Exprs parts;
    for (std::size_t at = 0; at < left.size(); ++at) {
        if (!matchesNulls || left[at].isNeverNull() || right[at].isNeverNull()) {
            parts.push_back(left[at] == right[at]);
            continue;
        }
        // IS NOT DISTINCT FROM would be joined row by row.
        parts.push_back(coalesce({left[at], filler(left[at].type())}) ==
                        coalesce({right[at], filler(right[at].type())}));
        parts.push_back(iif(isNull(left[at]), 1, 0) == iif(isNull(right[at]), 1, 0));
    }
    return allOf(parts);
}

Expr cases(const Exprs& branches) {
    const Type type = branches[branches.size() > 1 ? 1 : 0].type();
    Expr otherwise = branches.size() % 2 == 1 && branches.back().isGiven() ? branches.back() : null(type);
    Exprs kept;
    bool hasNoNull = true;
    for (std::size_t at = 0; at + 1 < branches.size(); at += 2) {
        if (branches[at].isAlways(true)) {
            otherwise = branches[at + 1];
            break;
        }
        if (!branches[at].isLiteral()) {
            kept = kept + Exprs{branches[at], branches[at + 1]};
            hasNoNull = hasNoNull && branches[at + 1].isNeverNull();
        }
    }
    const auto isAsOtherwise = [&](const Expr& result) {
        return result.id() == otherwise.id() ||
               (result.isLiteral() && otherwise.isLiteral() && result->value == otherwise->value);
    };
    while (!kept.empty() && isAsOtherwise(kept.back())) {
        kept.resize(kept.size() - 2);
    }
    if (kept.empty()) {
        return otherwise;
    }
    kept = kept + (otherwise->form == Form::Case ? otherwise->arguments : Exprs{otherwise});
    return made({Form::Case, type, {}, {}, kept, hasNoNull && otherwise.isNeverNull()});
}

Expr iif(const Expr& condition, const Expr& then, const Expr& otherwise) {
    return cases({condition, then, otherwise});
}

Expr coalesce(const Exprs& values) {
    Exprs kept;
    for (const Expr& value : values) {
        if (!value.isAlwaysNull() && (kept.empty() || !kept.back().isNeverNull())) {
            kept.push_back(value);
        }
    }
    if (kept.size() < 2) {
        return kept.empty() ? values[0] : kept[0];
    }
    return made({Form::Call, values[0].type(), "coalesce({*})", {}, kept, kept.back().isNeverNull()});
}

Expr lesser(const Expr& left, const Expr& right) {
    return left.id() == right.id() ? left : iif(right < left, right, left);
}

Expr greater(const Expr& left, const Expr& right) {
    return left.id() == right.id() ? left : iif(right > left, right, left);
}

Expr concat(const Exprs& texts) {
    Exprs parts;
    for (const Expr& text : texts) {
        for (const Expr& part : text->form == Form::Call && text->name == "concat" ? text->arguments : Exprs{text}) {
            if (part.isLiteral() && !parts.empty() && parts.back().isLiteral()) {
                parts.back() = parts.back()->value.value_or("") + part->value.value_or("");
            } else if (!part.isLiteral() || part->value != "") {
                parts.push_back(part);
            }
        }
    }
    return parts.empty() ? "" : parts.size() == 1 ? parts[0] : neverNull(call("concat", textType, parts));
}

Expr fractionCut(const Expr& time, int digits) {
    constexpr int microDigits = 6;
    return call("fraction cut", time.type(),
                {time, literal('1' + std::string(microDigits - digits, '0'), integerType)});
}

Expr asText(const Expr& value) {
    if (value.type().isTextual() || value.isLiteral()) {
        return value.type().isTextual() ? value : literal(value->value, textType);
    }
    const Expr text = call("text", textType, {value});
    return value.isNeverNull() ? neverNull(text) : text;
}

Expr countRows() {
    return neverNull(call("count(*)", integerType));
}

Expr countWhere(const Expr& condition) {
    return condition.isLiteral() ? (condition.isAlways(true) ? countRows() : 0)
                                 : neverNull(call("count where", integerType, {condition}));
}

Expr minOf(const Expr& value) {
    return value.isAlwaysNull() ? value : call("min", value.type(), {value});
}

Expr maxOf(const Expr& value) {
    return value.isAlwaysNull() ? value : call("max", value.type(), {value});
}

Expr over(const Expr& function, const Window& window) {
    if (function.isLiteral()) {
        return function;
    }
    ExprNode node{Form::Over, function.type(), {}, {}, {function}, function.isNeverNull(), window};
    std::erase_if(node.window.partition, isConstant);
    std::erase_if(node.window.order, [](const SortKey& key) { return isConstant(key.value); });
    return made(std::move(node));
}

Expr rowNumber(const Window& window) {
    return over(neverNull(call("row_number()", integerType)), window);
}

Expr lag(const Expr& value, const Window& window, const Expr& atStart) {
    if (!atStart.isGiven() || atStart.isAlwaysNull()) {
        return value.isAlwaysNull() ? value : over(call("lag({0})", value.type(), {value}), window);
    }
    const Expr earlier = call("lag({0}, 1, {1})", value.type(), {value, atStart});
    return over(noneIsNull({value, atStart}) ? neverNull(earlier) : earlier, window);
}

Expr lead(const Expr& value, const Window& window) {
    return value.isAlwaysNull() ? value : over(call("lead({0})", value.type(), {value}), window);
}

Expr firstValue(const Expr& value, const Window& window) {
    const Expr first = call("first_value({0})", value.type(), {value});
    return isConstant(value) ? value : over(value.isNeverNull() ? neverNull(first) : first, window);
}

SortKeys ascending(const Exprs& values) {
    SortKeys keys;
    for (const Expr& value : values) {
        keys.push_back({value});
    }
    return keys;
}

SortKeys reversed(SortKeys keys) {
    using Nulls = SortKey::Nulls;
    for (SortKey& key : keys) {
        key.isDescending = !key.isDescending;
        key.nulls = key.nulls == Nulls::Any ? Nulls::Any : key.nulls == Nulls::First ? Nulls::Last : Nulls::First;
    }
    return keys;
}

Exprs valuesOf(const SortKeys& keys) {
    Exprs values;
    for (const SortKey& key : keys) {
        values.push_back(key.value);
    }
    return values;
}

} // namespace mw::sql
