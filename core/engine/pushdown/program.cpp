#include "core/engine/pushdown/program.h"

namespace mw {

SqlRows SqlRows::in(sql::Query next) const {
    SqlRows rows = *this;
    rows.query = std::move(next);
    return rows;
}

SqlRows SqlRows::in(sql::Query next, sql::Exprs newColumns) const {
    SqlRows rows = in(std::move(next));
    rows.columns = std::move(newColumns);
    rows.uniqueBy.clear();
    return rows;
}

sql::Printer SqlProgram::printer(const sql::Dialect& dialect, sql::Printer::Options options) const {
    std::vector<sql::Query> results;
    std::vector<sql::Write> writes;
    for (const Step& step : steps) {
        results.push_back(step.query);
    }
    for (const Output& output : outputs) {
        results.push_back(output.query);
    }
    for (const Load& load : loads) {
        writes.push_back(load.write);
    }
    return {dialect, results, writes, std::move(options)};
}

} // namespace mw
