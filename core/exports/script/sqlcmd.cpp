// SQL Server's sqlcmd, or Management Studio. The load is one batch, since variables last no longer.
#include "core/exports/script/client.h"
#include "core/sql/expr_printer.h"

#include <QRegularExpression>

#include <fmt/core.h>

#include <algorithm>

namespace mw::script {
namespace {

class Sqlcmd : public Client {
public:
    using Client::Client;

    std::string usage() const override {
        return "Run it with sqlcmd -b -i, reading it as UTF-8 (-f 65001). Without -y 0, sqlcmd cuts the texts that it "
               "shows at 256 characters. The load is one transaction, which the first error rolls back. It is written "
               "for SQL Server 2019, and Mapwright's makers have not run it there.";
    }

    /// A batch is compiled with the columns that its tables have at its start.
    std::string settings() override {
        return statements(dialect_.prepareSession()) + (additions_.empty() ? "" : additions_ + "GO\n");
    }

    std::string statement(const std::string& sql) override {
        static const QRegularExpression command(
            R"((*ANYCRLF)^\s*(:|!!|(go|exit|quit|reset|ed)\b\s*(\d*\s*$|\(|--))|\$\()",
            QRegularExpression::MultilineOption | QRegularExpression::CaseInsensitiveOption);
        if (QString::fromStdString(sql).contains(command)) {
            failJob("sqlcmd would take $( or a line of this SQL for a command of its own. Write it another way.");
        }
        return Client::statement(sql);
    }

    std::string reference(const sql::Expr& parameter) override { return '@' + variableOf(parameter); }

    std::string declare(const sql::Exprs& parameters) override {
        std::string lines;
        for (const sql::Expr& parameter : parameters) {
            lines += assigned(parameter, parameter->name == runTimeName && !parameter->value
                                             ? "sysutcdatetime()"
                                             : printLiteral(dialect_, parameter->value, parameter.type()));
        }
        return lines;
    }

    std::string ask(const sql::Expr& parameter, const std::string& query) override {
        return assigned(parameter, "NULL") +
               statement(fmt::format("SELECT {} = answer FROM (\n{}\n) asked (answer)", reference(parameter), query)) +
               statement(fmt::format("IF @@ROWCOUNT <> 1 THROW 50000, {}, 1", context_.text(notOneRow(parameter))));
    }

    std::string keep(const std::string& table, const sql::Printed& query) override {
        drops_ += statement("DROP TABLE " + table);
        return Client::keep(table, query);
    }

    /// THROW would take a single % for the start of a format.
    std::string check(const sql::Printed& query) override {
        return statement(query.with + "SELECT @mw_message = replace(left(mw_message, 1000), N'%', N'%%') FROM (\n" +
                         firstRow(query) + "\n) failed") +
               statement("IF @mw_message IS NOT NULL THROW 50000, @mw_message, 1");
    }

    /// An index takes 900 bytes.
    std::string columnType(Type type, bool isKey) const override {
        return isKey && type.isTextual() ? "nvarchar(400) COLLATE Latin1_General_100_BIN2" : dialect_.typeName(type);
    }

    std::string counter() const override { return " IDENTITY(1, 1)"; }

    std::string createTable(const std::string& table, const std::string& definition) override {
        return statement(fmt::format("IF object_id({}) IS NULL\nCREATE TABLE {} (\n    {}\n)", context_.text(table),
                                     table, definition));
    }

    std::string addColumn(const std::string& table, const std::string& column, const std::string& definition) override {
        additions_ += statement(
            fmt::format("IF object_id({0}) IS NOT NULL AND col_length({0}, {1}) IS NULL\nALTER TABLE {2} ADD {3}",
                        context_.text(table), context_.text(column), table, definition));
        return {};
    }

    std::string begin(const std::vector<const Table*>& targets, const std::string& definitions) override {
        std::string lines =
            "DECLARE @mw_message nvarchar(2048), @mw_locked int;\nBEGIN TRANSACTION;\n" + definitions + '\n';
        for (const Table* table : targets) {
            lines += statement("SELECT TOP (1) @mw_locked = 1 FROM " + context_.tableName(*table) +
                               " WITH (TABLOCKX, HOLDLOCK)");
        }
        return lines;
    }

    std::string write(const sql::PrintedWrite& write, bool isOrdered) override {
        const auto identityInsert = [&](const char* state) {
            return write.counters.empty()
                       ? ""
                       : statement(fmt::format(
                             "IF objectproperty(object_id({}), 'TableHasIdentity') = 1 SET IDENTITY_INSERT {} {}",
                             context_.text(write.table), write.table, state));
        };
        return identityInsert("ON") + Client::write(write, isOrdered) + identityInsert("OFF");
    }

    std::string commit() override { return drops_ + "COMMIT;\nGO\n"; }

private:
    bool merges(const sql::PrintedWrite& write) const override {
        return std::ranges::count(write.actions, sql::PrintedWrite::Insert, &sql::PrintedWrite::Action::kind) < 2;
    }

    std::string assigned(const sql::Expr& parameter, const std::string& value) {
        return statement(
            fmt::format("DECLARE {} {} = {}", reference(parameter), dialect_.typeName(parameter.type()), value));
    }

    std::string additions_;
    std::string drops_;
};

} // namespace

std::unique_ptr<Client> sqlcmd(Context& context) {
    return std::make_unique<Sqlcmd>(context);
}

} // namespace mw::script
