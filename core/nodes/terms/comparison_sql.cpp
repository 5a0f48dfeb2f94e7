// Comparisons, and the functions that choose by them, as SQL.
#include "core/nodes/terms/sql_call.h"

namespace mw {

using namespace sql;

namespace {

Expr left(const SqlCall& call) {
    return lengthSql(call.months(0), call[0]);
}

Expr right(const SqlCall& call) {
    return lengthSql(call.months(1), call[1]);
}

/// Some databases' own give null if any value is.
Expr extreme(const SqlCall& call) {
    Expr best = call[0];
    for (std::size_t at = 1; at < call.size(); ++at) {
        best = call.kept(best);
        best =
            iif(isNull(call[at]) || (call.name() == "greatest" ? best >= call[at] : best <= call[at]), best, call[at]);
    }
    return best;
}

} // namespace

SqlFunctions comparisonSql() {
    return {{"=", [](const SqlCall& call) { return left(call) == right(call); }},
            {"<>", [](const SqlCall& call) { return left(call) != right(call); }},
            {"<", [](const SqlCall& call) { return left(call) < right(call); }},
            {">", [](const SqlCall& call) { return left(call) > right(call); }},
            {"<=", [](const SqlCall& call) { return left(call) <= right(call); }},
            {">=", [](const SqlCall& call) { return left(call) >= right(call); }},
            {"is same", [](const SqlCall& call) { return !differ(left(call), right(call)); }},
            {"is null", [](const SqlCall& call) { return isNull(call[0]); }},
            {"not", [](const SqlCall& call) { return !call[0]; }},
            {"greatest", extreme},
            {"least", extreme}};
}

} // namespace mw
