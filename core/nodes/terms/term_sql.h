// Expressions as SQL. A value that has a fault is null there and refuses its row, so the database raises no error in
// whatever order it works.
#pragma once

#include "core/engine/pushdown/translation.h"
#include "core/expr/expression.h"

namespace mw {

/// Works out expressions over some rows, in as many further steps as their shared parts need.
class TermSql {
public:
    TermSql(Translation& node, sql::Query rows, std::string what = {});

    /// `totals` has a value for each of the expression's.
    sql::Expr valueOf(const Expression& expression, const sql::Exprs& columns, const sql::Exprs& totals = {});
    /// What a total adds up.
    sql::Expr valueOf(const Expression& expression, const Total& total, const sql::Exprs& columns);
    /// The expressions that follow are only for the rows that do not meet the condition, which is returned.
    sql::Expr setAside(const sql::Expr& condition);
    /// As a column, unless it is a constant.
    sql::Expr named(const std::string& name, const sql::Expr& value);

    /// Has all that the values so far need.
    const sql::Query& query() const { return steps_.back(); }
    const SqlRefusals& refusals() const { return refusals_; }

private:
    friend class SqlCall;

    sql::Expr of(const Term& term);
    sql::Expr constant(const Term& term);
    sql::Expr choice(const Term& term);
    sql::Expr inTurn(const Term& term);
    sql::Expr among(const Term& term);
    sql::Expr applied(const Term& term);
    sql::Expr readByClient(const Term& term);
    sql::Expr monthsOf(const Term& term) const;
    sql::Expr kept(const sql::Expr& value);
    bool isFixed(const Term& term) const;
    void refuse(const sql::Expr& when, const sql::Expr& reason);

    Translation& node_;
    std::string what_;
    /// The first is the rows themselves.
    std::vector<sql::Query> steps_;
    SqlRefusals refusals_;
    /// What a row meets if it comes to the part in hand.
    sql::Exprs path_;

    const Expression* expression_ = nullptr;
    sql::Exprs columns_;
    sql::Exprs totals_;
    std::map<const Term*, sql::Expr> shared_;
    /// An interval's value is its microseconds, and these are its months.
    std::map<const Term*, sql::Expr> months_;
};

} // namespace mw
