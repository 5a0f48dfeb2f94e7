#include "core/expr/term_builder.h"

#include "core/base/text.h"
#include "core/expr/cast.h"
#include "core/expr/tokens.h"
#include "core/job/parameters.h"
#include "core/values/convert.h"
#include "core/values/read_number.h"
#include "core/values/spelling.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw {
namespace {

using Form = Term::Form;
using SpellingPtr = std::shared_ptr<const Spelling>;

const SpellingPtr& spellingOfConstants() {
    static const SpellingPtr spelling =
        std::make_shared<Spelling>(Spelling::Rules{.decimalMark = '.', .assumesUtc = true});
    return spelling;
}

/// Text that a function has made may be a piece of any file's, so 1,234 is not taken for granted.
const SpellingPtr& spellingOfMadeText() {
    static const SpellingPtr spelling = std::make_shared<Spelling>(Spelling::Rules{.favoursPoint = true});
    return spelling;
}

bool isWords(const Term& term) {
    return term.isUntyped() && term.constant && !term.isNull() && !looksLikeNumber(term.constant->text());
}

struct Fit {
    int cost = 0;
    /// Absent to leave the argument as it is.
    std::optional<Type> type;
};

std::optional<Fit> fitOf(const Term& argument, Takes takes) {
    const Type type = argument.type();
    if (takes == Takes::Comparable || takes == Takes::Ordered) {
        return Fit();
    }
    if (type == intervalType) {
        return takes == Takes::Interval ? std::optional(Fit()) : std::nullopt;
    }
    const auto when = [&](bool isRight, Type to, int untypedCost, bool converts = false) -> std::optional<Fit> {
        constexpr int conversionCost = 3;
        return isRight                ? Fit()
               : argument.isUntyped() ? Fit{untypedCost, to}
               : converts             ? std::optional(Fit{conversionCost, to})
                                      : std::nullopt;
    };
    // The costs make an untyped column a decimal beside a number, and an untyped constant an interval beside a time.
    switch (takes) {
    case Takes::Text:
        return when(type.kind == Kind::Text, {Kind::Text}, 0);
    case Takes::TextOnly:
        return argument.isUntyped() && !argument.constant ? std::nullopt : fitOf(argument, Takes::Text);
    case Takes::Integer:
        return when(type.kind == Kind::Integer, {Kind::Integer}, 2, type.kind == Kind::Decimal);
    case Takes::IntegerOnly:
        return type.kind == Kind::Integer ? std::optional(Fit()) : std::nullopt;
    case Takes::Exact:
        return when(isExact(type), {Kind::Decimal}, 1);
    case Takes::Float:
        return when(type.kind == Kind::Float, {Kind::Float}, 2, isExact(type));
    case Takes::Boolean:
        return when(type.kind == Kind::Boolean, {Kind::Boolean}, 1);
    case Takes::Date:
        return when(type.kind == Kind::Date, {Kind::Date}, 2);
    case Takes::Time:
        return when(type.isTime(), {Kind::Timestamp}, 2, type.kind == Kind::Text);
    case Takes::Interval:
        return when(false, intervalType, isWords(argument) ? 2 : 4);
    default:
        return Fit();
    }
}

const Slot& slotFor(const Overload& overload, std::size_t at) {
    return overload.parameters[std::min(at, overload.parameters.size() - 1)];
}

bool takesCount(const Overload& overload, std::size_t count) {
    return count >= static_cast<std::size_t>(std::ranges::count(overload.parameters, false, &Slot::isOptional)) &&
           (overload.repeats || count <= overload.parameters.size());
}

bool refusesConstant(const Slot& slot, const Term& argument) {
    try {
        if (slot.check != nullptr && argument.constant && !argument.isNull()) {
            slot.check(argument.constant->text());
        }
        return false;
    } catch (const RowFault&) {
        return true;
    }
}

std::optional<int> costOf(const Overload& overload, const Terms& arguments) {
    // So the format of to_char tells whether an untyped column is a time or a number.
    constexpr int lastResort = 100;
    int cost = 0;
    for (std::size_t at = 0; at < arguments.size(); ++at) {
        const auto fit = fitOf(*arguments[at], slotFor(overload, at).takes);
        if (!fit) {
            return std::nullopt;
        }
        cost += fit->cost + (refusesConstant(slotFor(overload, at), *arguments[at]) ? lastResort : 0);
    }
    return cost;
}

/// The type that a constant looks like, to order an untyped column by.
Type typeShownBy(std::string_view text) {
    Arena arena;
    for (const Kind kind : {Kind::Decimal, Kind::Timestamp, Kind::TimestampTz}) {
        if (const Reading reading = readConstant(text, {kind}, arena); !reading.value.isNull() || reading.isAmbiguous) {
            return {kind};
        }
    }
    return {Kind::Text};
}

bool isRunTime(const Term& term) {
    return term.form == Form::Parameter && term.field.name == runTimeName;
}

} // namespace

TermPtr TermBuilder::literal(Value value, Type type) const {
    return std::make_shared<Term>(Term{Form::Literal, {{}, type, spellingOfConstants()}, {}, span, value});
}

TermPtr TermBuilder::text(std::string_view text) const {
    return literal(constants_.text(text), {});
}

TermPtr TermBuilder::number(const std::string& digits) const {
    const std::size_t point = std::min(digits.find('.'), digits.size());
    const int scale = static_cast<int>(digits.size() - std::min(point + 1, digits.size()));
    const int precision = static_cast<int>(std::ranges::count_if(digits, isDigit));
    const bool isFixed = digits.find_first_of("eE") == std::string::npos && precision <= Type::maxPrecision;
    Type type{Kind::Integer};
    if (point < digits.size() || readConstant(digits, type, constants_).fault != nullptr) {
        type = isFixed ? Type{Kind::Decimal, precision, scale} : Type{Kind::Decimal};
    }
    const Reading reading = readConstant(digits, type, constants_);
    if (reading.fault != nullptr) {
        failAt(span, fmt::format("{} {}. Correct it.", quote(digits), reading.fault));
    }
    return literal(reading.value, type);
}

TermPtr TermBuilder::parameter(const std::string& name) const {
    try {
        const Parameter& given = parameters_[name];
        Term term =
            *literal(given.text ? readConstant(*given.text, given.type, constants_).value : Value(), given.type);
        term.form = Form::Parameter;
        term.field.name = name;
        return std::make_shared<Term>(std::move(term));
    } catch (const Failure& failure) {
        Fault fault = failure.fault();
        fault.span = span;
        throw Failure(std::move(fault));
    }
}

std::string TermBuilder::describe(const Term& term) const {
    return fmt::format("{} is {}", quote(source_.substr(term.span.start, term.span.end - term.span.start)),
                       nameOf(term.type()));
}

TermPtr TermBuilder::fold(Term term) const {
    if (std::ranges::all_of(term.arguments, [](const TermPtr& argument) { return argument->constant.has_value(); })) {
        Batch one;
        one.rows = 1;
        Refusals refusals;
        Frame frame{one, constants_, refusals, source_};
        try {
            const std::uint32_t row = 0;
            const Value value = evaluate(term, {&row, 1}, frame)[0];
            // Anything else that fails may stand in a branch that no row takes.
            if (term.form != Form::Call && !term.arguments.empty() && term.arguments[0]->isUntyped()) {
                refusals.failOnAny(one, "Correct it.");
            }
            term.constant = refusals.empty() ? std::optional(value) : std::nullopt;
        } catch (const Failure& failure) {
            failAt(term.span, failure.what());
        }
    }
    return std::make_shared<Term>(std::move(term));
}

TermPtr TermBuilder::make(Form form, Field field, Terms arguments) const {
    return fold({form, std::move(field), std::move(arguments), span});
}

TermPtr TermBuilder::cast(const TermPtr& value, CastTarget target) const {
    if (!canCast(value->type(), target.type)) {
        failAt(span, fmt::format("{}, which cannot be cast to {}. Use a function such as extract or to_char.",
                                 describe(*value), nameOf(target.type)));
    }
    return fold({.form = Form::Cast,
                 .field = {{}, target.type, value->type().isTextual() ? value->field.spelling : nullptr},
                 .arguments = {value},
                 .span = span,
                 .cast = target});
}

TermPtr TermBuilder::convert(const TermPtr& value, Type to) const {
    if (value->type() == to) {
        return value;
    }
    return fold({Form::Conversion, {{}, to, value->field.spelling}, {value}, value->span});
}

TermPtr TermBuilder::condition(const TermPtr& value) const {
    if (!fitOf(*value, Takes::Boolean)) {
        failAt(value->span, describe(*value) + ", and a condition is true or false. Compare it with something.");
    }
    return convert(value, {Kind::Boolean});
}

Type TermBuilder::commonTypeOf(std::span<const TermPtr> values, bool ordered) const {
    const bool hasZone =
        std::ranges::any_of(values, [](const TermPtr& one) { return one->type().kind == Kind::TimestampTz; });
    const Term* typed = nullptr;
    const Term* column = nullptr;
    const Term* constant = nullptr;
    Type common;
    for (const TermPtr& value : values) {
        if (value->isUntyped()) {
            (value->constant ? constant : column) = value->isNull() ? constant : value.get();
            continue;
        }
        // The time of the run is known to be in UTC.
        const Type own = hasZone && isRunTime(*value) ? Type{Kind::TimestampTz} : value->type();
        const auto wider = typed == nullptr || own == common               ? own
                           : own == intervalType || common == intervalType ? std::nullopt
                                                                           : commonType(common, own);
        if (!wider) {
            failAt(span, fmt::format("{} and {}, which do not go together. {}", describe(*typed), describe(*value),
                                     own.isTime() && common.isTime() ? "Use AT TIME ZONE on one of them."
                                                                     : "CAST one of them."));
        }
        common = *wider;
        typed = value.get();
    }
    if (typed != nullptr) {
        const bool isOpen = column != nullptr || (constant != nullptr && common.kind == Kind::Decimal) ||
                            (constant != nullptr && constant->form == Form::Parameter);
        return isExact(common) && isOpen ? Type{Kind::Decimal} : common;
    }
    if (column == nullptr) {
        return constant != nullptr ? Type{Kind::Text} : Type();
    }
    if (ordered && constant == nullptr) {
        failAt(column->span,
               describe(*column) + ", so its order is not known. Give it a type in its source's types, or CAST it.");
    }
    return ordered ? typeShownBy(constant->constant->text()) : Type();
}

Field TermBuilder::unify(std::span<TermPtr> values, bool ordered) const {
    Field common{{}, commonTypeOf(values, ordered)};
    std::vector<SpellingPtr> spellings;
    for (TermPtr& value : values) {
        const bool showsMark = value->constant && !value->isNull() && value->isUntyped() &&
                               value->constant->text().find_first_of(".,") != std::string_view::npos &&
                               looksLikeNumber(value->constant->text());
        if (!value->constant || showsMark) {
            spellings.push_back(value->field.spelling);
        }
        value = convert(value, common.type);
    }
    if (common.type.isTextual()) {
        common.spelling = spellings.empty() ? spellingOfConstants() : Spelling::ofAll(spellings);
    }
    return common;
}

TermPtr TermBuilder::share(const TermPtr& value, const std::function<TermPtr(const TermPtr&)>& use) const {
    if (value->constant || value->arguments.empty()) {
        return use(value);
    }
    const TermPtr body = use(std::make_shared<Term>(Term{Form::Shared, value->field, {value}, value->span}));
    return make(Form::Share, body->field, {value, body});
}

TermPtr TermBuilder::total(Total::Kind kind, TermPtr argument, Type type) {
    const Field field{{}, type, type.isTextual() ? argument->field.spelling : nullptr};
    totals_.push_back({kind, std::move(argument), type, isDistinct});
    return std::make_shared<Term>(Term{.form = Form::Total, .field = field, .span = span, .place = totals_.size() - 1});
}

TermPtr TermBuilder::call(std::string_view name, Terms arguments) {
    return call(*findFunction(name), std::move(arguments));
}

TermPtr TermBuilder::call(const Function& function, Terms arguments) {
    const Rewrite& rewrite = function.rewrite;
    if (rewrite.make != nullptr && arguments.size() >= rewrite.fewest && arguments.size() <= rewrite.most) {
        return rewrite.make(*this, arguments);
    }
    const Overload* best = nullptr;
    int bestCost = 0;
    for (const Overload& overload : function.overloads) {
        const auto cost = takesCount(overload, arguments.size()) ? costOf(overload, arguments) : std::nullopt;
        if (cost && (best == nullptr || *cost < bestCost)) {
            best = &overload;
            bestCost = *cost;
        }
    }
    if (best == nullptr) {
        failOnArguments(function, arguments);
    }
    try {
        return apply(function, *best, std::move(arguments));
    } catch (const RowFault& fault) {
        failAt(span, fmt::format("{} {}.", quote(source_.substr(span.start, span.end - span.start)), fault.why));
    }
}

TermPtr TermBuilder::apply(const Function& function, const Overload& overload, Terms arguments) const {
    const Takes first = overload.parameters[0].takes;
    SpellingPtr spelling = function.keepsSpelling ? arguments[0]->field.spelling : spellingOfMadeText();
    if (first == Takes::Comparable || first == Takes::Ordered) {
        spelling = unify(arguments, first == Takes::Ordered).spelling;
    }
    for (std::size_t at = 0; at < arguments.size(); ++at) {
        const Slot& slot = slotFor(overload, at);
        TermPtr& argument = arguments[at];
        argument = convert(argument, fitOf(*argument, slot.takes)->type.value_or(argument->type()));
        if (slot.check != nullptr && argument->constant && !argument->isNull()) {
            slot.check(argument->constant->text());
        }
    }
    const Type type = overload.resultOf(arguments);
    return fold({.form = Form::Call,
                 .field = {{}, type, type.isTextual() ? spelling : nullptr},
                 .arguments = std::move(arguments),
                 .span = span,
                 .function = &function,
                 .overload = &overload});
}

void TermBuilder::failOnArguments(const Function& function, const Terms& arguments) const {
    const auto fitsCount = [&](const Overload& overload) { return takesCount(overload, arguments.size()); };
    if (std::ranges::none_of(function.overloads, fitsCount)) {
        failAt(span, fmt::format("{} does not take {}. Write {}.", function.names[0],
                                 counted(std::ssize(arguments), "argument"), function.usage()));
    }
    std::vector<std::string> given;
    for (const TermPtr& argument : arguments) {
        given.push_back(describe(*argument));
    }
    const bool addsText = function.names[0] == "+" && arguments[0]->type().kind == Kind::Text;
    failAt(span, fmt::format("{}, which {} does not take. {}", joined(given, " and "),
                             function.help.empty() ? "this operator" : function.usage(),
                             addsText ? "Join text with ||, or CAST it to a number." : "Use CAST to change a type."));
}

} // namespace mw
