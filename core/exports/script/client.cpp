#include "core/exports/script/client.h"

#include "core/base/text.h"

#include <fmt/core.h>

namespace mw::script {

std::string Client::statements(const sql::Statements& all) {
    std::string lines;
    for (const std::string& sql : all) {
        lines += statement(sql);
    }
    return lines;
}

std::string Client::keep(const std::string& table, const sql::Printed& query) {
    return statements(dialect_.keep(table, query)) + statements(dialect_.afterFilling(table));
}

std::string Client::key(const TableIndex& index) const {
    std::vector<std::string> columns;
    for (const std::string& column : index.columns) {
        columns.push_back(dialect_.quoted(column));
    }
    return fmt::format("{} ({})", index.isPrimary ? "PRIMARY KEY" : "UNIQUE", joined(columns));
}

std::string Client::createTable(const std::string& table, const std::string& definition) {
    return statement(fmt::format("CREATE TABLE IF NOT EXISTS {} (\n    {}\n)", table, definition));
}

std::string Client::addColumn(const std::string& table, const std::string& /*column*/, const std::string& definition) {
    return statement(fmt::format("ALTER TABLE {} ADD COLUMN IF NOT EXISTS {}", table, definition));
}

std::string Client::write(const sql::PrintedWrite& write, bool isOrdered) {
    if (!dialect_.traits().hasTransactions) {
        return write.actions.empty() && !write.empties ? "" : statement(dialect_.merge(write));
    }
    std::string lines = write.empties ? statement("DELETE FROM " + write.table) : "";
    if (!isOrdered && !write.actions.empty() && merges(write)) {
        lines += statement(dialect_.merge(write));
    } else {
        for (const sql::PrintedWrite::Action& action : write.actions) {
            lines += statement(dialect_.apply(write, action));
        }
    }
    return lines + statements(dialect_.afterInserting(write));
}

std::string Client::variableOf(const sql::Expr& parameter) {
    std::string& variable = variables_[parameter->name];
    if (variable.empty()) {
        variable = names_.take("p_" + sql::plainName(parameter->name));
    }
    return variable;
}

std::string Client::firstRow(sql::Printed query) const {
    query.with.clear();
    return dialect_.firstRow(query);
}

std::string Client::notOneRow(const sql::Expr& parameter) {
    return fmt::format("The query of the parameter {} must give one row. Correct it.", parameter->name);
}

} // namespace mw::script
