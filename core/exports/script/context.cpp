#include "core/exports/script/context.h"

#include "core/base/text.h"
#include "core/db/table_names.h"
#include "core/engine/pushdown/translator.h"
#include "core/sql/expr_printer.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace mw::script {

Context::Context(Session& own, const Plan& bound, const sql::Dialect& printed)
    : session(own), plan(bound), dialect(printed), home(homeOf(own, false)),
      isNative_(home != nullptr && home->version().find(printed.traits().title) != std::string::npos) {}

const Node& Context::nodeAt(std::size_t node) const {
    return *session.request().job.find(plan.nodes[node].id);
}

std::optional<Statement> Context::queryOf(const std::string& parameter) const {
    const Setting& declared = session.request().job.parameters[parameter];
    if (!declared.isObject() || session.request().parameters.contains(parameter)) {
        return std::nullopt;
    }
    const std::string connection = session.parameters().substitute(declared["connection"].text());
    if (session.connections()[connection].database.get() != home) {
        failJob(fmt::format("Its query needs {}, which the script cannot reach. Give it a value with --set, and the "
                            "script has that at its top.",
                            quote(connection)),
                "parameter " + parameter);
    }
    return session.connections().usersSql(*home, declared["query"].text());
}

sql::Expr Context::parameter(const std::string& name) const {
    const Parameter& value = session.parameters()[name];
    return sql::parameter(name, value.type, value.text);
}

sql::Expr Context::filledIn(std::string_view text) const {
    sql::Exprs parts;
    for (std::size_t start = 0; (start = text.find("${")) != std::string_view::npos;) {
        const std::size_t end = text.find('}', start);
        parts.emplace_back(std::string(text.substr(0, start)));
        parts.push_back(asText(parameter(std::string(text.substr(start + 2, end - start - 2)))));
        text.remove_prefix(end + 1);
    }
    parts.emplace_back(std::string(text));
    return concat(parts);
}

std::string Context::print(const sql::Expr& value) {
    const auto leaf = [this](const sql::Expr& parameter) {
        if (std::ranges::none_of(used, [&](const sql::Expr& other) { return other->name == parameter->name; })) {
            used.push_back(parameter);
        }
        return reference(parameter);
    };
    return sql::ExprPrinter(dialect, {leaf}).value(value);
}

std::string Context::print(const Statement& statement) {
    checkUsersSql(statement.text("?", false));
    std::string sql = statement.pieces[0];
    for (std::size_t at = 0; at < statement.values.size(); ++at) {
        sql += print(parameter(statement.values[at].name)) + statement.pieces[at + 1];
    }
    return sql;
}

void Context::checkUsersSql(const std::string& sql) const {
    static constexpr std::array<std::string_view, 8> controls{"begin",    "start", "commit",    "end",
                                                              "rollback", "abort", "savepoint", "release"};
    const std::string& name = dialect.traits().name;
    const auto tokens =
        codeTokens(sql + "\n;", {.brackets = name == "sqlserver", .dollarQuotes = name == "postgresql"});
    if (std::ranges::count(controls, tokens[0]) > 0 || (tokens[0] == "prepare" && tokens[1] == "transaction")) {
        failOnTransactionControl();
    }
    static constexpr std::array<std::string_view, 9> definers{"create", "alter",  "drop",    "truncate", "rename",
                                                              "grant",  "revoke", "comment", "analyze"};
    if (name == "oracle" && std::ranges::count(definers, tokens[0]) > 0) {
        failJob(fmt::format("Oracle would commit half of the load at {}. Run that before or after the script.",
                            quote(sql)));
    }
    // SQL Server needs nothing between two statements.
    if (name == "sqlserver" && std::ranges::count(tokens, "commit") + std::ranges::count(tokens, "rollback") > 0) {
        failOnTransactionControl();
    }
    int depth = 0;
    const auto breaksOut = [&](const std::string& token) {
        depth += token == "(" ? 1 : token == ")" ? -1 : 0;
        return token == ";" || token == "\\" || depth < 0;
    };
    if (std::ranges::find_if(tokens, breaksOut) != tokens.end() - 1 || depth != 0) {
        failJob(fmt::format("{} is not one whole statement of {}, so it would spoil the script around it. Close its "
                            "quotes and brackets, and give each statement on its own.",
                            quote(sql), dialect.traits().title));
    }
}

std::string Context::tableName(const Table& table) const {
    return dialect.tableName(nameAsGiven(table));
}

std::string comment(std::string_view text) {
    constexpr std::size_t width = 100;
    // Some clients fill in $(name) even in a comment, and join a line that ends in a dash to the next.
    std::string rest = printable(text);
    for (std::size_t at = 0; (at = rest.find("$(", at)) != std::string::npos;) {
        rest.insert(++at, " ");
    }
    std::string lines;
    do {
        const std::size_t end = rest.size() <= width ? std::string::npos : rest.find(' ', width - 10);
        lines += "-- " + rest.substr(0, end);
        lines += lines.ends_with('-') ? ".\n" : "\n";
        rest.erase(0, end == std::string::npos ? end : end + 1);
    } while (!rest.empty());
    return lines;
}

std::string listOf(const std::vector<std::string>& items, std::size_t indent) {
    return joined(items, ",\n" + std::string(indent, ' '));
}

} // namespace mw::script
