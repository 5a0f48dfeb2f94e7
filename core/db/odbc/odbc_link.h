// Statements and rows through any ODBC driver. A dialect overrides what its server spells in another way.
#pragma once

#include "core/db/link.h"
#include "core/db/odbc/odbc_statement.h"

namespace mw {

class OdbcLink : public Link {
public:
    OdbcLink(std::unique_ptr<OdbcSession> session, SqlSyntax syntax) : session_(std::move(session)), syntax_(syntax) {}

    std::int64_t execute(const Statement& statement) override;
    std::vector<TableColumn> describe(const Statement& query) override;
    std::unique_ptr<Cursor> read(const Statement& query) override;
    void insert(const std::string& target, const Table& table, const RowSet& rows,
                const Database::Progress& progress) override;

    /// Runs `sql` for every row, in arrays. Its parameters are the rows' columns at `places`. Returns how many stored
    /// rows were matched in all.
    std::int64_t executeForEach(const std::string& sql, std::span<const std::size_t> places, const Table& table,
                                const RowSet& rows, const Database::Progress& progress);
    /// What such a column is to Mapwright, and what it would round or cut.
    virtual TableColumn columnOf(const OdbcColumn& described) const;

    OdbcSession& session() { return *session_; }
    const SqlSyntax& syntax() const { return syntax_; }

protected:
    /// Every value is bound as text. This is what stands for it in the SQL, and gives it its type.
    virtual std::string markFor(const Parameter& value) const;
    /// From the output spelling to one that the server reads.
    virtual std::string spelt(std::string text, Type type) const;
    /// Throws unless an analyst's query, with these codeTokens, only reads.
    virtual void checkQuery(const std::vector<std::string>& tokens) const;

    /// The columns as the driver has them, without running the query.
    std::vector<OdbcColumn> columnsOf(const Statement& query);
    /// Runs the statement as it is.
    std::unique_ptr<OdbcStatement> start(const Statement& statement);
    /// As it is bound.
    std::optional<std::string> parameterFor(Value value, Type type, bool asBytes) const;
    /// Where the rows from `first` on have to be cut to be sent together.
    static std::size_t chunkEnd(const Batch& batch, std::span<const Type> types, std::size_t first,
                                std::size_t mostRows);

private:
    /// Binds its values, and returns its SQL.
    std::string bind(const Statement& statement, OdbcStatement& target) const;

    std::unique_ptr<OdbcSession> session_;
    SqlSyntax syntax_;
};

/// Whether any of `words` is among the tokens.
bool hasAny(std::span<const std::string> tokens, std::initializer_list<std::string_view> words);

} // namespace mw
