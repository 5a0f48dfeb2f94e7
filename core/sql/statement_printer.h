// Writes one statement of a Printer: a query and the CTEs that it reads.
#pragma once

#include "core/sql/expr_printer.h"
#include "core/sql/names.h"
#include "core/sql/printer.h"

namespace mw::sql {

class StatementPrinter {
public:
    StatementPrinter(const Printer& printer, const Relation& root);

    Printed query();
    PrintedWrite write(const Write& write);

private:
    struct Step {
        /// In SQL.
        std::string name;
        std::map<const ExprNode*, std::string> columns;
    };

    /// What has been met in writing one select.
    struct Select {
        const Relation& relation;
        /// In a union, the branch.
        std::optional<std::size_t> branch;
        /// By source; none if there is one source.
        std::vector<std::string> aliases;
        std::vector<std::string> windows;
    };

    bool onlyPassesOn(const Relation& relation) const;
    bool isShared(const Relation& relation) const;
    void name(const Relation& relation, Names& steps);
    Printed body(const Relation& relation);
    Printed select(Select select);
    std::string text(const Relation& relation) const;
    std::string clauses(Select& select, const ExprPrinter& printer) const;
    ExprPrinter printerFor(Select& select) const;
    std::string leaf(Select& select, const Expr& leaf) const;

    const Printer& printer_;
    const Dialect& dialect_;
    const Relation& root_;
    Usage usage_;
    std::map<const Relation*, Step> steps_;
};

} // namespace mw::sql
