// Trino's command line. It has no variables, so parameters are tables of one row, and work tables are dropped by hand.
#include "core/base/text.h"
#include "core/exports/script/client.h"
#include "core/exports/script/table_definitions.h"

#include <fmt/core.h>

namespace mw::script {
namespace {

class TrinoCli : public Client {
public:
    using Client::Client;

    std::string usage() const override {
        return "Run it with trino --catalog CATALOG --schema SCHEMA --file, one run at a time; the first error stops "
               "it. Each table changes in one statement, after all checks, and each statement commits. If it stops "
               "among the writes, run the rest from that statement on: the work tables are still there. Starting "
               "again is right too, unless a target appends, obeys flags, or stores another target's flags.";
    }

    std::string settings() override { return statements(dialect_.prepareSession()); }

    std::string reference(const sql::Expr& parameter) override {
        return fmt::format("(SELECT {} FROM {})", dialect_.quoted(parameter->name), tableOf(parameter));
    }

    std::string declare(const sql::Exprs& parameters) override {
        std::vector<std::string> columns;
        for (const sql::Expr& parameter : parameters) {
            const std::string value = parameter->value ? dialect_.literal(*parameter->value, parameter.type())
                                      : parameter->name == runTimeName ? "localtimestamp(6)"
                                                                       : "NULL";
            columns.push_back(typed(value, parameter));
        }
        return columns.empty() ? "" : keep(tableOf(parameters[0]), {.columns = listOf(columns, 7)});
    }

    std::string ask(const sql::Expr& parameter, const std::string& query) override {
        const std::string message = notOneRow(parameter);
        return keep(
            tableOf(parameter),
            {.columns = typed("IF(count(*) = 1, arbitrary(answer), fail(" + context_.text(message) + "))", parameter),
             .from = "\nFROM (\n" + query + "\n) asked (answer)"});
    }

    std::string workTable(const std::string& name) override { return sharedWorkTable(context_, name); }

    std::string keep(const std::string& table, const sql::Printed& query) override {
        drops_ += statement("DROP TABLE " + table);
        return statement("DROP TABLE IF EXISTS " + table) + Client::keep(table, query);
    }

    std::string check(const sql::Printed& query) override {
        return statement(
            fmt::format("{}SELECT CAST(fail(mw_message) AS varchar) FROM (\n{}\n)", query.with, firstRow(query)));
    }

    std::string counter() const override { return {}; }
    std::string key(const TableIndex& /*index*/) const override { return {}; }

    std::string begin(const std::vector<const Table*>& /*targets*/, const std::string& definitions) override {
        return definitions;
    }

    std::string commit() override { return drops_; }

private:
    std::string tableOf(const sql::Expr& parameter) {
        const bool isAsked = context_.queryOf(parameter->name).has_value();
        return dialect_.quoted(workTable(isAsked ? "mw_asked_" + folded(parameter->name) : "mw_parameters"));
    }

    std::string typed(const std::string& value, const sql::Expr& parameter) const {
        const bool isTyped = value.starts_with("CAST(") || value.starts_with("DECIMAL ");
        return (isTyped ? value : fmt::format("CAST({} AS {})", value, dialect_.typeName(parameter.type()))) + " AS " +
               dialect_.quoted(parameter->name);
    }

    std::string drops_;
};

} // namespace

std::unique_ptr<Client> trinoCli(Context& context) {
    return std::make_unique<TrinoCli>(context);
}

} // namespace mw::script
