#include "core/nodes/terms/term_sql.h"

#include "core/engine/pushdown/conversions.h"
#include "core/expr/interval.h"
#include "core/job/parameters.h"
#include "core/nodes/terms/sql_call.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace mw {

using namespace sql;

namespace {

using Form = Term::Form;

bool isLeaf(const Expr& value) {
    return value->form == ExprNode::Form::Column || value->arguments.empty();
}

bool isDeeperThan(const Expr& value, int depth) {
    return !isLeaf(value) && (depth == 0 || std::ranges::any_of(value->arguments, [&](const Expr& part) {
                                  return isDeeperThan(part, depth - 1);
                              }));
}

/// Whether it has a fault that is not foreseen, and so must be kept from the rows that do not come to it.
bool mayFail(const Expr& value) {
    return !isLeaf(value) && (value.type() == floatType || value->name == "fail" || value->name == "like any" ||
                              std::ranges::any_of(value->arguments, mayFail));
}

/// A collation that is written out may not meet another, and that of a column gives way.
bool hasOwnCollation(const Expr& value) {
    return !isLeaf(value) && value.type().isTextual() &&
           (value->name.starts_with("regexp_") || std::ranges::any_of(value->arguments, hasOwnCollation));
}

/// Whether it has more parts than `budget`, once a planner has put each column's definition in its place.
bool outgrows(const Expr& value, int& budget) {
    const auto owner = value->owner.lock();
    --budget;
    return budget < 0 ||
           ((!owner || !owner->isFence) &&
            std::ranges::any_of(value->arguments, [&](const Expr& part) { return outgrows(part, budget); }));
}

template <typename Test>
bool hasPart(const Term& term, const Test& isIt) {
    return isIt(term) || std::ranges::any_of(term.arguments, [&](const TermPtr& part) { return hasPart(*part, isIt); });
}

/// Whether it takes a number or a time from text, where spellings matter.
bool readsText(const Term& term) {
    static const std::set<std::string> readers{"to_date", "to_timestamp", "to_number", "is_number", "is_date"};
    return term.arguments[0]->type().isTextual() && !term.type().isTextual() && term.type() != intervalType &&
           (term.form != Form::Call || readers.contains(term.function->names[0]));
}

bool takesNulls(const Term& term) {
    static const std::set<std::string> names{"is null", "is same", "greatest", "least", "concat", "concat_ws"};
    return term.form == Form::Call && names.contains(term.function->names[0]);
}

const SqlFunctions& sqlFunctions() {
    static const SqlFunctions all = [] {
        SqlFunctions functions;
        for (const auto list : {comparisonSql, numberSql, textSql, patternSql, timeSql, formatSql}) {
            functions.merge(list());
        }
        return functions;
    }();
    return all;
}

} // namespace

TermSql::TermSql(Translation& node, Query rows, std::string what)
    : node_(node), what_(std::move(what)), steps_{std::move(rows)} {}

Expr TermSql::valueOf(const Expression& expression, const Exprs& columns, const Exprs& totals) {
    expression_ = &expression;
    columns_ = columns;
    totals_ = totals;
    return of(expression.term());
}

Expr TermSql::valueOf(const Expression& expression, const Total& total, const Exprs& columns) {
    expression_ = &expression;
    columns_ = columns;
    const Expr value = of(*total.argument);
    return lengthSql(monthsOf(*total.argument), value);
}

Expr TermSql::setAside(const Expr& condition) {
    Expr met = kept(condition);
    path_.push_back(!isTrue(met));
    return met;
}

Expr TermSql::named(const std::string& name, const Expr& value) {
    if (value.isLiteral() || value->form == ExprNode::Form::Column || value->form == ExprNode::Form::Parameter) {
        return value;
    }
    const Expr guarded = mayFail(value) ? iif(allOf(path_), value) : value;
    std::size_t level = 1;
    forEachLeaf(guarded, [&](const Expr& leaf) {
        const auto step = std::ranges::find(steps_, leaf->owner.lock(), &Query::relation);
        level = step == steps_.end() ? level : std::max<std::size_t>(level, step - steps_.begin() + 1);
    });
    if (level == steps_.size()) {
        steps_.push_back(node_.from(steps_.back(), what_));
    }
    int mostParts = 100;
    steps_[level]->isFence = steps_[level]->isFence || outgrows(guarded, mostParts);
    return steps_[level].add(name, guarded);
}

Expr TermSql::kept(const Expr& value) {
    constexpr int deepestRepeated = 2;
    return isDeeperThan(value, deepestRepeated) || hasOwnCollation(value) || (mayFail(value) && !path_.empty())
               ? named("mw_part", value)
               : value;
}

void TermSql::refuse(const Expr& when, const Expr& reason) {
    refusals_.add(allOf(path_) && when, reason);
}

/// A script works out anew what depends on a parameter.
bool TermSql::isFixed(const Term& term) const {
    return term.constant &&
           !(node_.mode().isScript && hasPart(term, [](const Term& part) { return part.form == Form::Parameter; }));
}

Expr TermSql::monthsOf(const Term& term) const {
    const auto found = months_.find(&term);
    return found == months_.end() ? 0 : found->second;
}

Expr TermSql::of(const Term& term) {
    if (isFixed(term)) {
        return constant(term);
    }
    switch (term.form) {
    case Form::Parameter:
        return node_.parameter(node_.parameters()[term.field.name]);
    case Form::Column:
        return columns_[term.place];
    case Form::Total:
        return totals_[term.place];
    case Form::Case:
        return choice(term);
    case Form::And:
    case Form::Or:
    case Form::Coalesce:
        return inTurn(term);
    case Form::Among:
        return among(term);
    case Form::Share:
    case Form::Shared: {
        const Term& once = *term.arguments[0];
        if (term.form == Form::Share) {
            shared_[&once] = kept(of(once));
        }
        const Term& given = *term.arguments.back();
        Expr value = term.form == Form::Share ? of(given) : shared_.at(&once);
        months_[&term] = monthsOf(given);
        return value;
    }
    default:
        return applied(term);
    }
}

Expr TermSql::constant(const Term& term) {
    if (term.type() != intervalType) {
        return constantOf(*term.constant, term.type());
    }
    if (term.isNull()) {
        return null(integerType);
    }
    months_[&term] = number(Interval::from(*term.constant).months);
    return number(Interval::from(*term.constant).micros);
}

Expr TermSql::choice(const Term& term) {
    const std::size_t outer = path_.size();
    Exprs branches;
    Exprs months;
    for (std::size_t at = 0; at + 1 < term.arguments.size(); at += 2) {
        const Expr condition = kept(of(*term.arguments[at]));
        path_.push_back(condition);
        branches.insert(branches.end(), {condition, of(*term.arguments[at + 1])});
        months.insert(months.end(), {condition, monthsOf(*term.arguments[at + 1])});
        path_.back() = !isTrue(condition);
    }
    branches.push_back(of(*term.arguments.back()));
    months.push_back(monthsOf(*term.arguments.back()));
    path_.resize(outer);
    months_[&term] = kept(cases(months));
    return cases(branches);
}

Expr TermSql::inTurn(const Term& term) {
    const std::size_t outer = path_.size();
    Exprs parts;
    Exprs months;
    for (const TermPtr& argument : term.arguments) {
        const Expr part = parts.emplace_back(kept(of(*argument)));
        months.insert(months.end(), {isKnown(part), monthsOf(*argument)});
        path_.push_back(term.form == Form::Coalesce ? isNull(part) : !isTrue(term.form == Form::Or ? part : !part));
    }
    path_.resize(outer);
    months_[&term] = kept(cases(months + Exprs{0}));
    return term.form == Form::Coalesce ? coalesce(parts) : term.form == Form::Or ? anyOf(parts) : allOf(parts);
}

Expr TermSql::among(const Term& term) {
    const Expr subject = kept(of(*term.arguments[0]));
    Exprs items;
    Exprs equalities;
    for (const TermPtr& item : std::span(term.arguments).subspan(1)) {
        equalities.push_back(subject == items.emplace_back(of(*item)));
    }
    // Two forms, of which a dialect picks one. A list is no value, so it must never be named.
    return subject.isAlwaysNull() ? null(booleanType)
                                  : test("among", {subject, call("{*}", subject.type(), items), anyOf(equalities)});
}

/// Absent unless the term depends on one column alone, and that is staged.
Expr TermSql::readByClient(const Term& term) {
    std::set<std::size_t> places;
    const bool isBound = hasPart(term, [&](const Term& part) {
        if (part.form == Form::Column) {
            places.insert(part.place);
        }
        return part.form == Form::Shared || part.form == Form::Total;
    });
    if (isBound || places.size() != 1 || columns_[*places.begin()].isAlwaysNull()) {
        return {};
    }
    const auto twin = [&, place = *places.begin()](bool isReason) {
        const auto compute = [&term, &expression = *expression_, place, isReason](const Batch& staged,
                                                                                  std::size_t column, Arena& arena) {
            Batch batch = staged;
            batch.columns.assign(place + 1, staged.columns[column]);
            Selection rows(batch.rows);
            std::iota(rows.begin(), rows.end(), 0);
            Refusals refused;
            Frame frame{batch, arena, refused, expression.source(), expression.label()};
            const Values values = evaluate(term, rows, frame);
            Value* out = arena.filled(batch.rows, Value());
            if (isReason) {
                refused.forEach([&](std::size_t row, const std::string& why) { out[row] = arena.text(why); });
            } else {
                std::ranges::transform(rows, out, [&](std::uint32_t row) { return values[row]; });
            }
            return out;
        };
        return node_.twin(columns_[place], fmt::format("term {} {}", static_cast<const void*>(&term), isReason),
                          isReason ? textType : term.type(), compute);
    };
    const Expr reason = twin(true);
    if (!reason.isGiven()) {
        return {};
    }
    refuse(isKnown(reason), reason);
    return twin(false);
}

Expr TermSql::applied(const Term& term) {
    if (Expr read = readsText(term) ? readByClient(term) : Expr(); read.isGiven()) {
        return read;
    }
    Exprs values;
    for (const TermPtr& argument : term.arguments) {
        values.push_back(kept(of(*argument)));
    }
    if (!takesNulls(term) && std::ranges::any_of(values, &Expr::isAlwaysNull)) {
        return null(term.type() == intervalType ? integerType : term.type());
    }
    const SqlCall call(*this, term, std::move(values));
    if (term.form != Form::Call) {
        return castSql(call);
    }
    const auto found = sqlFunctions().find(call.name());
    return found == sqlFunctions().end() ? call.direct() : found->second(call);
}

} // namespace mw
