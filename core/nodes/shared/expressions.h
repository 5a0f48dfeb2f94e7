// Binds the settings that hold expressions.
#pragma once

#include "core/engine/binder.h"
#include "core/expr/expression.h"
#include "core/nodes/terms/term_sql.h"

namespace mw {

/// The setting `columns`, whose entries are {"name", "value"}.
SettingSpec formulasSetting(std::string help);

/// Of a setting that is one expression over the input. Absent if it is not given, or has a fault.
std::optional<Expression> bindExpression(Binder& binder, const std::string& setting, Expression::Purpose purpose);

/// An entry of a list of expressions.
struct Entry {
    std::string setting;
    std::size_t place = 0;
    std::string name;
    std::string source;

    void fault(Binder& binder, std::string message) const;
    /// Absent if it has a fault.
    std::optional<Expression> bind(Binder& binder, const Schema& columns, Expression::Purpose purpose,
                                   const Schema* totalled = nullptr) const;
};

std::vector<Entry> entriesOf(const Node& node, const SettingSpec& spec);

struct Formula {
    Expression value;
    /// The column that it replaces or adds.
    std::size_t column = 0;

    void apply(Batch& batch, Refusals& refusals, std::span<const Column> totals = {}) const;
    void apply(TermSql& terms, SqlRows& rows, const Schema& out, const sql::Exprs& totals = {}) const;
};

/// Of the setting `columns`. Each changes `columns`, and the next sees that.
std::vector<Formula> bindFormulas(Binder& binder, Schema& columns, const Schema* totalled = nullptr);

/// The first line of an expression, short enough for a card.
std::string captionOfExpression(const Setting& expression, const std::string& otherwise);

} // namespace mw
