// Oracle's SQL*Plus. DDL commits, so all of it comes before the load or after it.
#include "core/base/text.h"
#include "core/exports/script/client.h"
#include "core/exports/script/table_definitions.h"

#include <QRegularExpression>

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

namespace mw::script {
namespace {

/// SQL*Plus ignores a line of some thousand characters, and takes a minus at the end of one for a joint.
std::string wrapped(std::string sql) {
    constexpr std::size_t longest = 200;
    char closer = 0;
    for (std::size_t at = 0, start = 0; at < sql.size(); ++at) {
        const char letter = sql[at];
        if (closer == 0 && at - start > longest && letter == ' ' && sql[at - 1] != '-' &&
            ((sql[at - 1] == ',' && at - start > 2 * longest) ||
             std::isalpha(static_cast<unsigned char>(sql[at + 1])) != 0)) {
            sql.replace(at, 1, "\n           ");
        }
        start = sql[at] == '\n' ? at : start;
        closer = closer != 0                       ? (letter == closer ? '\0' : closer)
                 : letter == '\'' || letter == '"' ? letter
                 : sql.compare(at, 2, "--") == 0   ? '\n'
                                                   : '\0';
    }
    return sql;
}

class SqlPlus : public Client {
public:
    using Client::Client;

    std::string usage() const override {
        return "Run it with sqlplus, with NLS_LANG set to .AL32UTF8, one run at a time. The tables are defined first, "
               "which commits; the load is then one transaction. It is written for 19c, and Mapwright's makers have "
               "not "
               "run it there. Oracle stores empty text as null.";
    }

    std::string settings() override {
        return "WHENEVER SQLERROR EXIT FAILURE ROLLBACK\nWHENEVER OSERROR EXIT FAILURE ROLLBACK\nSET DEFINE OFF\n"
               "SET SQLBLANKLINES ON\nSET AUTOCOMMIT OFF\nSET FEEDBACK OFF\n" +
               statements(dialect_.prepareSession());
    }

    std::string statement(const std::string& sql) override {
        static const QRegularExpression command(R"((*ANYCRLF)^\s*([/.]\s*$|[#@])|(?<!-)-[ \t]*$)",
                                                QRegularExpression::MultilineOption);
        static const QRegularExpression earlyEnd(R"(;[ \t\r]*\n)");
        const bool isBlock = sql.ends_with("\nEND;");
        if (const QString text = QString::fromStdString(sql);
            text.contains(command) || (!isBlock && text.contains(earlyEnd))) {
            failJob("SQL*Plus would take a line of this SQL for a command of its own. Put it on one line.");
        }
        const std::string lines = wrapped(sql);
        // It would run the rest of the statement without that line.
        constexpr std::ptrdiff_t longestLine = 2400;
        const auto isTooLong = [](const auto& line) { return std::ranges::distance(line) > longestLine; };
        if (std::ranges::any_of(lines | std::views::split('\n'), isTooLong)) {
            failJob(
                fmt::format("SQL*Plus may skip a line of more than {} bytes. Shorten the text, or join it from parts.",
                            longestLine));
        }
        return lines + (isBlock ? "\n/\n" : ";\n");
    }

    std::string reference(const sql::Expr& parameter) override {
        const std::string variable = ':' + variableOf(parameter);
        const Type type = parameter.type();
        return type.isTextual()                 ? variable
               : type.kind == Kind::TimestampTz ? "from_tz(to_timestamp(" + variable + "), '+00:00')"
                                                : fmt::format("CAST({} AS {})", variable, dialect_.typeName(type));
    }

    std::string declare(const sql::Exprs& parameters) override {
        std::string lines;
        std::string values;
        for (const sql::Expr& parameter : parameters) {
            const std::string given = parameter->value.value_or("");
            lines += variable(parameter);
            values += fmt::format("    :{} := {};\n", variableOf(parameter),
                                  parameter->name == runTimeName && given.empty() ? "to_char(localtimestamp(6))"
                                  : parameter.type() == sql::booleanType ? context_.text(given == "true" ? "1" : "0")
                                                                         : context_.text(given));
        }
        return lines.empty() ? "" : lines + statement("BEGIN\n" + values + "END;");
    }

    std::string ask(const sql::Expr& parameter, const std::string& query) override {
        const char* value = parameter.type().kind == Kind::TimestampTz ? "sys_extract_utc(answer)"
                            : parameter.type().kind == Kind::Timestamp ? "CAST(answer AS timestamp(6))"
                                                                       : "answer";
        return variable(parameter) +
               statement(
                   fmt::format("BEGIN\nWITH asked (answer) AS (\n{}\n)\nSELECT to_char({}) INTO :{} FROM asked;\nEND;",
                               query, value, variableOf(parameter)));
    }

    std::string workTable(const std::string& name) override { return sharedWorkTable(context_, name); }

    std::string keep(const std::string& table, const sql::Printed& query) override {
        const sql::Statements both = dialect_.keep(table, query);
        stale_.push_back(context_.text(table));
        work_ += statement(both[0]);
        drops_ += statement("DROP TABLE " + table);
        return statement(both[1]);
    }

    std::string check(const sql::Printed& query) override {
        return statement(
            "BEGIN\nFOR failed IN (\n" + dialect_.firstRow(query) +
            "\n) LOOP\n    raise_application_error(-20000, substrb(failed.mw_message, 1, 2000));\nEND LOOP;\nEND;");
    }

    /// Numbers would be rounded to ten characters, and rows broken into lines.
    std::string show(const sql::Printed& query) override {
        return "SET MARKUP CSV ON\nSET NUMWIDTH 50\n" + Client::show(query);
    }

    /// An index takes neither long texts nor a time zone.
    std::string columnType(Type type, bool isKey) const override {
        return isKey && type.isTextual()                 ? "varchar2(1000)"
               : isKey && type.kind == Kind::TimestampTz ? "timestamp(6) with local time zone"
                                                         : dialect_.typeName(type);
    }

    std::string createTable(const std::string& table, const std::string& definition) override {
        constexpr int nameIsTaken = -955;
        return ignoring(nameIsTaken, fmt::format("CREATE TABLE {} (\n    {}\n)", table, definition));
    }

    std::string addColumn(const std::string& table, const std::string& /*column*/,
                          const std::string& definition) override {
        constexpr int columnIsThere = -1430;
        return ignoring(columnIsThere, fmt::format("ALTER TABLE {} ADD ({})", table, definition));
    }

    std::string begin(const std::vector<const Table*>& targets, const std::string& definitions) override {
        std::string lines = definitions;
        if (!stale_.empty()) {
            lines += '\n' + comment("Work tables, in place of any that a failed run has left") +
                     statement(fmt::format("BEGIN\n    FOR stale IN (SELECT table_name FROM user_tables WHERE "
                                           "temporary = 'Y' AND lower(table_name) IN (\n"
                                           "        {})) LOOP\n        EXECUTE IMMEDIATE 'DROP TABLE ' || "
                                           "stale.table_name;\n    END LOOP;\nEND;",
                                           listOf(stale_, 8))) +
                     work_;
        }
        lines += '\n' + comment("The transaction starts here.");
        for (const Table* table : targets) {
            lines += statement("LOCK TABLE " + context_.tableName(*table) + " IN EXCLUSIVE MODE");
        }
        return lines;
    }

    std::string write(const sql::PrintedWrite& write, bool isOrdered) override {
        for (const std::string& column : write.counters) {
            constexpr int hasNoCounter = -30673;
            drops_ += ignoring(
                hasNoCounter,
                fmt::format("ALTER TABLE {} MODIFY ({} GENERATED BY DEFAULT AS IDENTITY (START WITH LIMIT VALUE))",
                            write.table, dialect_.quoted(column)));
        }
        return Client::write(write, isOrdered);
    }

    std::string commit() override { return "COMMIT;\n" + drops_ + "EXIT\n"; }

private:
    bool merges(const sql::PrintedWrite& write) const override {
        const auto count = [&](auto kind) {
            return std::ranges::count(write.actions, kind, &sql::PrintedWrite::Action::kind);
        };
        return count(sql::PrintedWrite::Delete) + count(sql::PrintedWrite::Park) == 0 &&
               count(sql::PrintedWrite::Insert) < 2;
    }

    std::string variable(const sql::Expr& parameter) {
        return "VARIABLE " + variableOf(parameter) + " VARCHAR2(4000)\n";
    }

    std::string ignoring(int error, const std::string& sql) {
        return statement(fmt::format("BEGIN\n    EXECUTE IMMEDIATE {};\nEXCEPTION WHEN OTHERS THEN\n    IF SQLCODE <> "
                                     "{} THEN RAISE; END IF;\nEND;",
                                     sql::quotedText('\'', sql), error));
    }

    std::vector<std::string> stale_;
    std::string work_;
    std::string drops_;
};

} // namespace

std::unique_ptr<Client> sqlplus(Context& context) {
    return std::make_unique<SqlPlus>(context);
}

} // namespace mw::script
