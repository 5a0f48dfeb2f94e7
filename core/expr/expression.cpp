#include "core/expr/expression.h"

#include "core/base/text.h"
#include "core/expr/tokens.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace mw {
namespace {

/// Resolves the names in what was parsed.
class Resolver {
public:
    Resolver(const Scope& scope, TermBuilder& builder) : scope_(scope), builder_(builder) {}

    TermPtr resolve(const Syntax& syntax) {
        builder_.span = syntax.span;
        switch (syntax.form) {
        case Syntax::Form::Name:
            return name(syntax);
        case Syntax::Form::Parameter:
            return builder_.parameter(syntax.text);
        case Syntax::Form::Number:
            return builder_.number(syntax.text);
        case Syntax::Form::Text:
            return builder_.text(syntax.text);
        case Syntax::Form::Cast:
            return builder_.cast(argumentsOf(syntax)[0], syntax.cast);
        case Syntax::Form::Star:
            failAt(syntax.span, "Only count takes a *. Name a column.");
        default:
            return call(syntax);
        }
    }

private:
    Terms argumentsOf(const Syntax& syntax) {
        Terms arguments;
        for (const Syntax& argument : syntax.arguments) {
            const bool isEveryRow = argument.form == Syntax::Form::Star && syntax.text == "count";
            arguments.push_back(isEveryRow ? builder_.number("1") : resolve(argument));
        }
        builder_.span = syntax.span;
        return arguments;
    }

    TermPtr name(const Syntax& syntax) {
        const Schema& columns = isInAggregate_ ? *scope_.totalled : scope_.columns;
        if (const auto place = columns.find(syntax.text)) {
            return std::make_shared<Term>(
                Term{.form = Term::Form::Column, .field = columns[*place], .span = syntax.span, .place = *place});
        }
        if (const Function* clock = findFunction(folded(syntax.text));
            clock != nullptr && clock->parameters.empty() && !clock->help.empty()) {
            return builder_.call(*clock, {});
        }
        if (scope_.totalled != nullptr && scope_.totalled->find(syntax.text)) {
            failAt(syntax.span,
                   fmt::format("{} can differ within a group. Add it to group_by, or use an aggregate such as max({}).",
                               quote(syntax.text), printable(nameInExpression(syntax.text))));
        }
        const bool isQuoted = syntax.span.end - syntax.span.start > syntax.text.size();
        failAt(syntax.span,
               fmt::format("The input has no column {}. {}{}", quote(syntax.text),
                           isQuoted ? "Text stands in single quotes. " : "", suggestion(syntax.text, columns.names())));
    }

    TermPtr call(const Syntax& syntax) {
        const Function* function = findFunction(syntax.text);
        if (function == nullptr) {
            failOnFunction(syntax);
        }
        if (function->isAggregate) {
            return aggregate(*function, syntax);
        }
        if (syntax.isDistinct || syntax.isFiltered) {
            failAt(syntax.span, "DISTINCT and FILTER belong to aggregates, such as count. Remove it.");
        }
        return builder_.call(*function, argumentsOf(syntax));
    }

    TermPtr aggregate(const Function& function, const Syntax& syntax) {
        if (scope_.totalled == nullptr || isInAggregate_) {
            failAt(syntax.span, isInAggregate_ ? "An aggregate cannot stand inside another. Use two aggregate nodes."
                                               : syntax.text + " totals many rows. Use it in an aggregate node; "
                                                               "within one row, use +, least or greatest.");
        }
        isInAggregate_ = true;
        Terms arguments = argumentsOf(syntax);
        isInAggregate_ = false;
        if (syntax.isFiltered) {
            arguments = arguments.size() == 2 ? Terms{builder_.call("iif", {arguments[1], arguments[0]})} : Terms();
        }
        builder_.isDistinct = syntax.isDistinct;
        return builder_.call(function, std::move(arguments));
    }

    [[noreturn]] static void failOnFunction(const Syntax& syntax) {
        std::vector<std::string> names;
        for (const FunctionGroup& group : functionGroups()) {
            for (const Function& function : group.functions) {
                std::ranges::copy_if(function.names, std::back_inserter(names),
                                     [&](auto&) { return !function.help.empty(); });
            }
        }
        const auto meant = closest(syntax.text, names);
        failAt({syntax.span.start, std::min(syntax.span.start + syntax.text.size(), syntax.span.end)},
               fmt::format("There is no function {}. {}", quote(syntax.text),
                           meant ? "Did you mean " + *meant + '?' : "`mapwright functions` lists them."));
    }

    const Scope& scope_;
    TermBuilder& builder_;
    bool isInAggregate_ = false;
};

} // namespace

Expression::Expression(std::string source, const Scope& scope, Purpose purpose, const std::string& label)
    : source_(std::move(source)), label_(label.empty() ? "" : "in " + printable(label) + ", ") {
    TermBuilder builder(source_, scope.parameters, *constants_, totals_);
    term_ = Resolver(scope, builder).resolve(parseExpression(source_));
    if (purpose == Purpose::Condition) {
        term_ = builder.condition(term_);
    } else if (term_->type() == intervalType) {
        failAt(term_->span, "This is an interval, which no column can hold. Use datediff, or extract(epoch FROM ...) "
                            "for its seconds.");
    } else if (purpose == Purpose::Message ||
               (term_->isUntyped() && term_->form == Term::Form::Literal && !term_->isNull())) {
        term_ = builder.cast(term_, {{Kind::Text}});
    }
}

Column Expression::columnOf(const Term& term, Batch& batch, Refusals& refusals, std::span<const Column> totals) const {
    if (term.form == Term::Form::Column) {
        return batch.columns[term.place];
    }
    Selection rows(batch.rows);
    std::iota(rows.begin(), rows.end(), 0);
    batch.keepAlive(constants_);
    Frame frame{batch, batch.newArena(), refusals, source_, label_, totals};
    const auto values = std::make_shared<Values>(mw::evaluate(term, rows, frame));
    if (values->cells() != nullptr) {
        batch.keepAlive(values);
        return values->cells();
    }
    Value* column = frame.arena.column(batch.rows);
    std::ranges::transform(rows, column, [&](std::uint32_t row) { return (*values)[row]; });
    return column;
}

Column Expression::evaluate(Batch& batch, Refusals& refusals, std::span<const Column> totals) const {
    return columnOf(*term_, batch, refusals, totals);
}

Column Expression::evaluate(const Total& total, Batch& batch, Refusals& refusals) const {
    return columnOf(*total.argument, batch, refusals, {});
}

Selection Expression::takeTrue(const Batch& batch, Selection& rows, Refusals& refusals) const {
    Arena arena;
    Frame frame{batch, arena, refusals, source_, label_};
    const Values holds = mw::evaluate(*term_, rows, frame);
    refusals.removeFrom(rows);
    Selection taken(rows.size());
    std::size_t takenCount = 0;
    std::size_t leftCount = 0;
    for (const std::uint32_t row : rows) {
        const std::size_t isTrue = holds[row].integer() != 0 ? 1 : 0;
        taken[takenCount] = rows[leftCount] = row;
        takenCount += isTrue;
        leftCount += 1 - isTrue;
    }
    taken.resize(takenCount);
    rows.resize(leftCount);
    return taken;
}

} // namespace mw
