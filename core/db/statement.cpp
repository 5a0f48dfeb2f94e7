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

std::size_t quotedLength(std::string_view sql, bool hasEscapes) {
    std::size_t at = 1;
    while (at < sql.size() && sql[at] != sql[0]) {
        at += hasEscapes && sql[at] == '\\' ? 2 : 1;
    }
    // A doubled quote goes on with the same rules.
    const bool goesOn = at + 1 < sql.size() && sql[at + 1] == sql[0];
    return goesOn ? at + 1 + quotedLength(sql.substr(at + 1), hasEscapes) : std::min(at + 1, sql.size());
}

std::size_t commentLength(std::string_view sql, const SqlSyntax& syntax) {
    if (sql.starts_with("--") || (sql.starts_with('#') && syntax.backslashes)) {
        return lengthThrough(sql, "\n", 1);
    }
    std::size_t at = 0;
    for (int depth = 0; at < sql.size() && (depth > 0 || (at == 0 && sql.starts_with("/*")));) {
        const std::string_view rest = sql.substr(at);
        const int change = rest.starts_with("*/")                                          ? -1
                           : rest.starts_with("/*") && (depth == 0 || syntax.dollarQuotes) ? 1
                                                                                           : 0;
        depth += change;
        at += change == 0 ? 1 : 2;
    }
    return at;
}

std::size_t wordLength(std::string_view sql) {
    return std::ranges::find_if_not(sql, isWordLetter) - sql.begin();
}

/// How much of the start of `sql` is one piece in which a colon starts no parameter.
std::size_t tokenLength(std::string_view sql, const SqlSyntax& syntax) {
    if (sql[0] == '\'' || sql[0] == '"' || (sql[0] == '`' && syntax.backticks)) {
        return quotedLength(sql, syntax.backslashes && sql[0] != '`');
    }
    if (sql[0] == '[' && syntax.brackets) {
        return lengthThrough(sql, "]", 1);
    }
    if (syntax.dollarQuotes && (sql.starts_with("E'") || sql.starts_with("e'"))) {
        return 1 + quotedLength(sql.substr(1), true);
    }
    if (const std::size_t tag = 1 + wordLength(sql.substr(1));
        syntax.dollarQuotes && sql[0] == '$' && sql.substr(tag).starts_with('$')) {
        return lengthThrough(sql, sql.substr(0, tag + 1), tag + 1);
    }
    if (const std::size_t word = wordLength(sql); word > 0) {
        // The colon of a slice, as in list[1:n].
        return word + (syntax.dollarQuotes && std::isdigit(static_cast<unsigned char>(sql[0])) != 0 &&
                               sql.substr(word).starts_with(':') && !sql.substr(word).starts_with("::")
                           ? 1
                           : 0);
    }
    return sql.starts_with("::") ? 2 : 1;
}

} // namespace

std::vector<std::string> codeTokens(std::string_view sql, const SqlSyntax& syntax) {
    std::vector<std::string> tokens;
    while (!sql.empty()) {
        const std::size_t comment = commentLength(sql, syntax);
        const std::size_t length = comment > 0 ? comment : tokenLength(sql, syntax);
        if (comment == 0 && std::isspace(static_cast<unsigned char>(sql[0])) == 0) {
            tokens.push_back(folded(sql.substr(0, length)));
        }
        sql.remove_prefix(length);
    }
    return tokens;
}

Statement Statement::fromUser(std::string_view sql, const SqlSyntax& syntax, const Parameters& parameters) {
    Statement statement;
    statement.isUsers = true;
    std::vector<std::string> words;
    // Space, comments and semicolons are kept only if more code follows them.
    std::string pending;
    while (!sql.empty()) {
        const std::size_t comment = commentLength(sql, syntax);
        std::size_t length = comment > 0 ? comment : tokenLength(sql, syntax);
        if (comment > 0 || sql[0] == ';' || std::isspace(static_cast<unsigned char>(sql[0])) != 0) {
            pending += sql.substr(0, length);
        } else if (sql.starts_with("${")) {
            failJob(fmt::format("In SQL a parameter is written :name, not as in {}.",
                                quote(sql.substr(0, lengthThrough(sql, "}", 0)))));
        } else if (sql[0] == ':' && wordLength(sql.substr(1)) > 0 &&
                   std::isdigit(static_cast<unsigned char>(sql[1])) == 0) {
            length += wordLength(sql.substr(1));
            statement << std::exchange(pending, {}) << parameters[std::string(sql.substr(1, length - 1))];
        } else {
            statement << std::exchange(pending, {}) << sql.substr(0, length);
            if (words.size() < 2 && isWordLetter(sql[0])) {
                words.push_back(folded(sql.substr(0, length)));
            }
        }
        sql.remove_prefix(length);
    }
    statement.opening = joined(words, " ");
    return statement;
}

Statement& Statement::append(const Statement& other) {
    for (std::size_t at = 0; at < other.values.size(); ++at) {
        *this << other.pieces[at] << other.values[at];
    }
    isUsers = isUsers || other.isUsers;
    opening = opening.empty() ? other.opening : opening;
    return *this << other.pieces.back();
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

std::string Statement::subject() const {
    Statement lasting = *this;
    for (Parameter& value : lasting.values) {
        value = value.isComputed ? Parameter() : value;
    }
    return lasting.fingerprint();
}

std::string Statement::fingerprint() const {
    std::string all = text("?", true);
    for (const Parameter& value : values) {
        all += value.text ? fmt::format("\n{} {}:{}", value.type.name(), value.text->size(), *value.text) : "\nnull";
    }
    return all;
}

} // namespace mw
