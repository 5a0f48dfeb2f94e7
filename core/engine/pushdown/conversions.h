// Turns the values of one type into those of another in SQL, exactly or not at all, as core/values/convert does.
#pragma once

#include "core/engine/pushdown/translation.h"
#include "core/values/column_limits.h"

namespace mw {

/// A value that does not convert refuses its row and gives null. A staged column is read by the client, in any
/// spelling. Other text is read in its plain spellings, and fails the run in one that SQL cannot judge.
sql::Expr convert(Translation& node, const sql::Expr& value, const Field& from, Type to, SqlRefusals& refusals);
/// The value as such a column gives it back. One that it would round or cut refuses its row.
sql::Expr withinLimits(const sql::Expr& value, const ColumnLimits& limits, SqlRefusals& refusals);
/// A constant in any spelling that a job may have.
sql::Expr constantOf(const std::optional<std::string>& text, Type type);
sql::Expr constantOf(Value value, Type type);

} // namespace mw
