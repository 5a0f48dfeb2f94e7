#include "core/db/statement.h"

#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw {
namespace {

bool isWordLetter(char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

std::size_t lengthThrough(std::string_view sql, std::string_view closer, std::size_t from) {
    const std::size_t at = sql.find(closer, from);
    return at == std::string_view::npos ? sql.size() : at + closer.size();
}

/// How much of the start of `sql` is one piece in which a colon starts no parameter.
std::size_t inertLength(std::string_view sql, const SqlSyntax& syntax) {
    if (sql[0] == '\'' || sql[0] == '"' || (sql[0] == '`' && syntax.backticks)) {
        return lengthThrough(sql, sql.substr(0, 1), 1);
    }
    if (sql[0] == '[' && syntax.brackets) {
        return lengthThrough(sql, "]", 1);
    }
    if (sql.starts_with("--") || sql.starts_with("/*")) {
        return lengthThrough(sql, sql[0] == '-' ? "\n" : "*/", 2);
    }
    return sql.starts_with("::") ? 2 : 1;
}

} // namespace

Statement Statement::fromUser(std::string_view sql, const SqlSyntax& syntax, const Parameters& parameters) {
    Statement statement;
    statement.isUsers = true;
    while (!sql.empty()) {
        std::size_t length = inertLength(sql, syntax);
        if (sql[0] == ':' && length == 1 && sql.size() > 1 && isWordLetter(sql[1]) && std::isdigit(sql[1]) == 0) {
            length = std::find_if_not(sql.begin() + 1, sql.end(), isWordLetter) - sql.begin();
            statement << parameters[std::string(sql.substr(1, length - 1))];
        } else if (sql.starts_with("${")) {
            failJob(fmt::format("In SQL a parameter is written :name, not as in {}.",
                                quote(sql.substr(0, lengthThrough(sql, "}", 0)))));
        } else {
            statement << sql.substr(0, length);
        }
        sql.remove_prefix(length);
    }
    return statement;
}

Statement& Statement::operator<<(std::string_view sql) {
    pieces.back() += sql;
    return *this;
}

Statement& Statement::operator<<(Parameter value) {
    values.push_back(std::move(value));
    pieces.emplace_back();
    return *this;
}

std::string Statement::text(std::string_view mark, bool numbered) const {
    std::string sql = pieces[0];
    for (std::size_t number = 1; number < pieces.size(); ++number) {
        sql.append(mark).append(numbered ? std::to_string(number) : "").append(pieces[number]);
    }
    return sql;
}

std::string Statement::fingerprint() const {
    std::string all = text("?", true);
    for (const Parameter& value : values) {
        all += value.text ? fmt::format("\n{} {}:{}", value.type.name(), value.text->size(), *value.text) : "\nnull";
    }
    return all;
}

} // namespace mw
