// A node's projections and keys as SQL.
#pragma once

#include "core/engine/pushdown/conversions.h"
#include "core/keyed/keys.h"

namespace mw {

/// As Projection::apply. The values are in terms of the columns of `rows`.
sql::Expr sqlOf(Translation& node, const SqlRows& rows, const ColumnUse& use, SqlRefusals& refusals);
sql::Exprs sqlOf(Translation& node, const SqlRows& rows, const Projection& projection, SqlRefusals& refusals);
/// For a value that only passes through, as one of the output's type.
sql::Expr passedOn(Translation& node, const SqlRows& rows, ColumnUse use, Type type, SqlRefusals& refusals);
sql::Exprs pick(const sql::Exprs& columns, const std::vector<std::size_t>& places);

/// In the form in which keys are matched.
sql::Exprs loosened(const sql::Exprs& keys, KeyRules rules);
void refuseNullKeys(const Projection& keys, const sql::Exprs& values, SqlRefusals& refusals);
/// Whether an index has made sure that no key is there twice.
bool hasUniqueKeys(const SqlRows& rows, const Projection& keys, KeyRules rules);
/// For rows that have no port to go to.
void failOnAny(Translation& node, const SqlRows& rows, const SqlRefusals& refusals, std::string_view wayOut);

/// Whether the row ties with the first of its window in all of `ties`, and yet differs from it.
sql::Expr rivalsTheFirst(const sql::Window& window, const sql::Exprs& ties, const sql::Exprs& identity);

/// Works out, in two further steps, each value as it was in the latest row of the window that met its condition.
class LatestValues {
public:
    LatestValues(Translation& node, const sql::Query& rows, sql::Window window, const std::string& what);

    /// `otherwise` until a row has met it.
    sql::Expr of(const std::string& name, const sql::Expr& condition, const sql::Expr& value,
                 const sql::Expr& otherwise);
    /// Has all that `of` has given.
    const sql::Query& query() const { return values_; }

private:
    sql::Window window_;
    sql::Query numbered_;
    sql::Expr number_;
    sql::Query distances_;
    sql::Query values_;
    std::map<const sql::ExprNode*, std::pair<sql::Expr, sql::Expr>> known_;
};

} // namespace mw
