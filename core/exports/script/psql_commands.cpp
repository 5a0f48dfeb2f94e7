#include "core/exports/script/psql_commands.h"

#include "core/base/text.h"

#include <QString>

#include <fmt/core.h>

#include <algorithm>

namespace mw::script {

std::string psqlArgument(std::string_view text) {
    std::string argument = "'";
    for (const char letter : text) {
        argument += letter == '\'' || letter == '\\'           ? std::string(2, letter)
                    : static_cast<unsigned char>(letter) < ' ' ? fmt::format("\\{:03o}", static_cast<int>(letter))
                                                               : std::string(1, letter);
    }
    return argument + '\'';
}

std::string nameFile(Context& context, std::size_t node) {
    const sql::Expr path = context.filledIn(context.nodeAt(node).settings["path"].text());
    return (path.isLiteral() ? "\\set mw_file " + psqlArgument(*path->value)
                             : "SELECT " + context.print(path) + " AS mw_file \\gset") +
           "\n\\setenv MW_FILE :mw_file\n";
}

std::string programOf(const std::vector<std::string>& filters) {
    const std::string pipe = joined(filters, " | ");
    const std::string inWord = QString::fromStdString(pipe).replace("'", R"('"'"')").toStdString();
    return "PROGRAM " + sql::quotedText('\'', filters.size() == 1 ? pipe : "bash -o pipefail -c '" + inWord + '\'');
}

std::string psqlCheck(const sql::Printed& query, const sql::Dialect& dialect) {
    sql::Printed first = query;
    first.with.clear();
    return fmt::format("{}SELECT pg_temp.mw_fail(mw_message) FROM (\n{}\n) failed;\n", query.with,
                       dialect.firstRow(first));
}

std::string encodingOf(const Node& node) {
    const std::string& name = node.settings["encoding"].text();
    const auto isPlain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '-' || letter == '_';
    };
    if (!std::ranges::all_of(name, isPlain)) {
        failJob(fmt::format("iconv would not know {}. Give a name such as windows-1252.", quote(name)), "encoding");
    }
    return sameName(name, "utf-8") || sameName(name, "utf8") ? "" : name;
}

} // namespace mw::script
