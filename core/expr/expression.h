// An SQL expression over the columns of a wire, checked once and then run a batch at a time.
#pragma once

#include "core/expr/term_builder.h"

namespace mw {

struct Scope {
    const Schema& columns;
    const Parameters& parameters;
    /// Where aggregates are allowed: the columns of the rows that they total.
    const Schema* totalled = nullptr;
};

/// Several threads may use one.
class Expression {
public:
    enum class Purpose { Column, Condition, Message };

    /// Throws a Failure with the span of the first fault. `label` starts the reason of a row that it fails for.
    Expression(std::string source, const Scope& scope, Purpose purpose, const std::string& label = {});

    const std::string& source() const { return source_; }
    /// What the reason of a rejected row starts with.
    const std::string& label() const { return label_; }
    const Term& term() const { return *term_; }
    /// Its type and spelling.
    const Field& field() const { return term_->field; }
    const std::vector<Total>& totals() const { return totals_; }

    /// The values live as long as `batch` does. `totals` has a column for each of `totals()`.
    Column evaluate(Batch& batch, Refusals& refusals, std::span<const Column> totals = {}) const;
    /// What one of `totals()` adds up.
    Column evaluate(const Total& total, Batch& batch, Refusals& refusals) const;
    /// Of a condition: moves the rows for which it is true out of `rows`, and returns them.
    Selection takeTrue(const Batch& batch, Selection& rows, Refusals& refusals) const;

private:
    Column columnOf(const Term& term, Batch& batch, Refusals& refusals, std::span<const Column> totals) const;

    std::string source_;
    std::string label_;
    std::shared_ptr<Arena> constants_ = std::make_shared<Arena>();
    std::vector<Total> totals_;
    TermPtr term_;
};

} // namespace mw
