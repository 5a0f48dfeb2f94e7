// One SQL statement, with its parameters apart from its text.
#pragma once

#include "core/job/parameters.h"

namespace mw {

/// The marks by which a dialect sets text apart from code, besides '...', "...", -- and /* */.
struct SqlSyntax {
    bool brackets = false;
    bool backticks = false;
    /// PostgreSQL's: $tag$...$tag$, E'...' with backslashes, and comments within comments.
    bool dollarQuotes = false;
    /// MySQL's: backslashes in every string, and # comments.
    bool backslashes = false;
};

struct Statement {
    /// The text around the parameters: one piece more than there are of them.
    std::vector<std::string> pieces{""};
    std::vector<Parameter> values;
    /// An analyst wrote it, so it is not trusted to keep to the transaction.
    bool isUsers = false;
    /// It may give very many rows, so a costlier start pays.
    bool isBulk = false;
    /// For an analyst's statement: its first two words in lower case, with a space between, past any comments.
    std::string opening;

    Statement() = default;
    Statement(std::string sql) : pieces{std::move(sql)} {}
    Statement(const char* sql) : pieces{sql} {}

    /// Binds each :name, and drops a closing semicolon. Throws a Failure for an unknown name.
    static Statement fromUser(std::string_view sql, const SqlSyntax& syntax, const Parameters& parameters);

    Statement& operator<<(std::string_view sql);
    Statement& operator<<(Parameter value);
    Statement& append(const Statement& other);

    /// With `mark` in place of each parameter, followed by its number if `numbered`.
    std::string text(std::string_view mark, bool numbered) const;
    /// Differs between any two statements that could give different rows.
    std::string fingerprint() const;
    /// The same, but blind to values that are meant to differ from run to run.
    std::string subject() const;
};

/// The words, marks and quoted pieces of SQL in lower case, without spaces and comments.
std::vector<std::string> codeTokens(std::string_view sql, const SqlSyntax& syntax);

inline Parameter textValue(std::string text) {
    return {{Kind::Text}, std::move(text)};
}

} // namespace mw
