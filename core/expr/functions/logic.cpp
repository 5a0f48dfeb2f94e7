// Functions that choose among their arguments, or work out only some of them.
#include "core/expr/adapter.h"
#include "core/expr/term_builder.h"
#include "core/values/plain_decimal.h"

#include <algorithm>

namespace mw {
namespace {

using Form = Term::Form;

constexpr std::size_t any = SIZE_MAX;
const Field truth{{}, {Kind::Boolean}};

TermPtr null(TermBuilder& builder) {
    return builder.literal({}, {});
}

template <Form Connective>
TermPtr connect(TermBuilder& builder, Terms& arguments) {
    std::ranges::transform(arguments, arguments.begin(), [&](const TermPtr& one) { return builder.condition(one); });
    return builder.make(Connective, truth, std::move(arguments));
}

/// Conditions and results by turns; without a last result, null.
TermPtr choose(TermBuilder& builder, Terms& arguments) {
    if (arguments.size() % 2 == 0) {
        arguments.push_back(null(builder));
    }
    const auto placeOf = [&](std::size_t branch) { return std::min(2 * branch + 1, arguments.size() - 1); };
    Terms results;
    for (std::size_t branch = 0; branch <= arguments.size() / 2; ++branch) {
        results.push_back(arguments[placeOf(branch)]);
    }
    const Field field = builder.unify(results);
    for (std::size_t branch = 0; branch < results.size(); ++branch) {
        arguments[2 * branch] = branch + 1 < results.size() ? builder.condition(arguments[2 * branch]) : nullptr;
        arguments[placeOf(branch)] = results[branch];
    }
    return builder.make(Form::Case, field, std::move(arguments));
}

TermPtr chooseBy(TermBuilder& builder, const char* comparison, const Terms& arguments) {
    return builder.share(arguments[0], [&](const TermPtr& subject) {
        Terms branches(arguments.begin() + 1, arguments.end());
        for (std::size_t at = 0; at + 1 < branches.size(); at += 2) {
            branches[at] = builder.call(comparison, {subject, branches[at]});
        }
        return choose(builder, branches);
    });
}

TermPtr coalesce(TermBuilder& builder, Terms& arguments) {
    const Field field = builder.unify(arguments);
    return builder.make(Form::Coalesce, field, std::move(arguments));
}

TermPtr in(TermBuilder& builder, Terms& arguments) {
    const Ordering order(builder.unify(arguments).type);
    const auto others = std::stable_partition(arguments.begin() + 1, arguments.end(), [](const TermPtr& item) {
        return item->constant && !item->isNull() && item->type() != intervalType;
    });
    std::sort(arguments.begin() + 1, others,
              [&](const TermPtr& left, const TermPtr& right) { return order.less(*left->constant, *right->constant); });
    return builder.share(arguments[0], [&](const TermPtr& subject) {
        Terms tests;
        if (others != arguments.begin() + 1) {
            Terms list(arguments.begin(), others);
            list[0] = subject;
            tests.push_back(builder.make(Form::Among, truth, std::move(list)));
        }
        std::transform(others, arguments.end(), std::back_inserter(tests),
                       [&](const TermPtr& item) { return builder.call("=", {subject, item}); });
        return tests.size() == 1 ? tests[0] : builder.make(Form::Or, truth, std::move(tests));
    });
}

TermPtr between(TermBuilder& builder, Terms& arguments) {
    return builder.share(arguments[0], [&](const TermPtr& subject) {
        return builder.make(Form::And, truth,
                            {builder.call(">=", {subject, arguments[1]}), builder.call("<=", {subject, arguments[2]})});
    });
}

TermPtr nullIf(TermBuilder& builder, Terms& arguments) {
    return builder.share(arguments[0], [&](const TermPtr& subject) {
        return builder.call("iif", {builder.call("=", {subject, arguments[1]}), null(builder), subject});
    });
}

TermPtr isNull(TermBuilder& builder, Terms& arguments) {
    return builder.call(arguments.size() == 1 ? "is null" : "coalesce", arguments);
}

template <bool IsGreatest>
Overload extreme() {
    return scalar(
        [](Several<Takes::Ordered> values) {
            const auto less = [type = values[0].type](Value left, Value right) {
                return Ordering(type).less(comparable(left, type), comparable(right, type));
            };
            Value best;
            for (std::size_t at = 0; at < values.size(); ++at) {
                const Value value = values[at].value;
                if (best.isNull() || (!value.isNull() && (IsGreatest ? less(best, value) : less(value, best)))) {
                    best = value;
                }
            }
            return best;
        },
        [](const Terms& arguments) {
            if (arguments[0]->type() == intervalType) {
                throw RowFault{"does not take intervals. Use CASE"};
            }
            return arguments[0]->type();
        });
}

template <int Truth>
TermPtr constant(TermBuilder& builder, Terms& /*none*/) {
    return builder.literal(Value::number(Truth), truth.type);
}

} // namespace

std::vector<Function> logicFunctions() {
    return {
        {.names = {"null"}, .rewrite = {0, 0, [](TermBuilder& builder, Terms&) { return null(builder); }}},
        {.names = {"true"}, .rewrite = {0, 0, constant<1>}},
        {.names = {"false"}, .rewrite = {0, 0, constant<0>}},
        {.names = {"and"}, .rewrite = {2, any, connect<Form::And>}},
        {.names = {"or"}, .rewrite = {2, any, connect<Form::Or>}},
        {.names = {"in"}, .rewrite = {2, any, in}},
        {.names = {"between"}, .rewrite = {3, 3, between}},
        {.names = {"case"}, .rewrite = {2, any, choose}},
        {.names = {"case of"},
         .rewrite = {3, any, [](TermBuilder& builder, Terms& all) { return chooseBy(builder, "=", all); }}},
        {{"coalesce", "nvl", "ifnull"}, "value, ...", "The first value that is not null.", {}, {1, any, coalesce}},
        {{"isnull"},
         "value[, instead]",
         "Whether the value is null; with two arguments, as coalesce.",
         {},
         {1, 2, isNull}},
        {{"nullif"}, "value, other", "Null if the two are equal, else the first.", {}, {2, 2, nullIf}},
        {{"nvl2"},
         "value, then, else",
         "The second argument if the first is not null, else the third.",
         {},
         {3, 3,
          [](TermBuilder& builder, Terms& all) {
              return builder.call("iif", {builder.call("is null", {all[0]}), all[2], all[1]});
          }}},
        {{"iif"},
         "condition, then[, else]",
         "The second argument if the condition is true, else the third or null.",
         {},
         {2, 3, choose}},
        {{"decode"},
         "value, search, result, ...[, default]",
         "The result of the first search that equals the value, where null equals null.",
         {},
         {3, any, [](TermBuilder& builder, Terms& all) { return chooseBy(builder, "is same", all); }}},
        {{"greatest"}, "value, ...", "The greatest of the values that are not null.", {extreme<true>()}},
        {{"least"}, "value, ...", "The least of the values that are not null.", {extreme<false>()}},
    };
}

} // namespace mw
