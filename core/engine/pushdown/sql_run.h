// Runs a program's SQL in its database, up to the changes of its tables, which it hands to the writer.
#pragma once

#include "core/db/workshop.h"
#include "core/engine/operator.h"
#include "core/engine/pushdown/stager.h"

namespace mw {

class SqlRun {
public:
    /// The program's stages are filled already, and the names of their tables taken.
    SqlRun(const Plan& plan, Database& database, SqlProgram program, const RowNumbers& numbers);

    /// Checks and counts, in the order of the nodes. Throws a Failure that names one.
    void runSteps(const std::function<void(double share)>& onProgress);
    const SqlOutcome& outcomeOf(std::size_t node) { return outcomes_[node]; }
    /// Null for a node that changes no table.
    std::shared_ptr<TableChange> changeOf(std::size_t node);
    void emit(PortRef port, NodeContext& context);

private:
    std::string ready(std::string sql);
    void prepareFor(const sql::Query& result);
    void runStep(const SqlProgram::Step& step);

    const Plan& plan_;
    Database& database_;
    Workshop& workshop_;
    const sql::Dialect& dialect_;
    const SqlProgram program_;
    const RowNumbers& numbers_;
    sql::Printer printer_;
    std::map<std::size_t, SqlOutcome> outcomes_;
    std::set<std::string> routines_;
};

/// Prints every statement, so that a refusal comes before any work.
void checkPrintable(const SqlProgram& program, sql::Printer printer);

} // namespace mw
