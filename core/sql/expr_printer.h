// Writes expressions in a dialect.
#pragma once

#include "core/sql/dialect.h"

namespace mw::sql {

class ExprPrinter {
public:
    /// What only the statement around an expression knows.
    struct Scope {
        /// A column, a scalar or a parameter.
        std::function<std::string(const Expr&)> leaf;
        /// What stands after OVER for this definition.
        std::function<std::string(const std::string&)> window;
    };

    ExprPrinter(const Dialect& dialect, Scope scope) : dialect_(dialect), scope_(std::move(scope)) {}

    std::string value(const Expr& expr) const;
    std::string condition(const Expr& expr) const;
    /// With commas between. `role` names the pattern that each goes through.
    std::string keys(const char* role, const Exprs& keys) const;
    std::string order(const SortKeys& keys) const;

private:
    std::string own(const Expr& expr) const;
    std::string fill(std::string_view pattern, Type type, const Exprs& arguments) const;
    std::string connective(const Expr& expr, const char* word) const;
    std::string choice(const Expr& expr) const;
    std::string window(const Expr& expr) const;

    const Dialect& dialect_;
    Scope scope_;
};

std::string printLiteral(const Dialect& dialect, const std::optional<std::string>& value, Type type);

} // namespace mw::sql
