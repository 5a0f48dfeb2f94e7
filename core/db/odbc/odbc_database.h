// A database as ODBC's own catalogue calls show it. By itself it can only be read; a dialect adds the writing.
#pragma once

#include "core/db/odbc/odbc_link.h"
#include "core/db/server_database.h"

namespace mw {

class OdbcDatabase : public ServerDatabase {
public:
    /// `connect` gives an OdbcLink.
    using ServerDatabase::ServerDatabase;

    std::string version() override;
    SqlSyntax syntax() override { return odbc().syntax(); }
    std::string quoted(std::string_view name) override;
    TableColumn columnFor(const Field& field, bool isKey) override;
    Statement atOrAfter(const std::string& columnSql, const TableColumn& column, const Parameter& since) override;
    std::vector<std::string> tableNames() override;
    Table table(const std::string& name) override;
    std::string incarnation(const Table& table, bool forWriting) override;
    void define(const std::string& sql, const std::string& undo) override;
    std::int64_t execute(const Statement& statement) override;
    void commit() override;

protected:
    /// The exact names of something in the database. `kind` is TABLE or VIEW, or empty if it is not there.
    struct Object {
        std::string schema;
        std::string name;
        std::string kind;
    };

    /// Where a name without a schema is looked for and created. Empty for anywhere.
    virtual std::string defaultSchema() { return {}; }
    /// Adds what ODBC's calls do not tell, also for a table that is yet to be created.
    virtual void complete(Table& table, const Object& object);

    void configure() override {}
    void begin(const std::vector<std::string>& claimed) override;
    std::string createStage(const Table& table, const RowSet& rows, const std::string& columns) override;
    std::pair<std::int64_t, std::int64_t> updateFrom(const Table& table, const RowSet& rows,
                                                     const Staged& staged) override;
    std::int64_t deleteBy(const Table& table, const Staged& staged) override;

    /// Gives the column of that name the type and the limits of `typed`. Returns null if there is none.
    static TableColumn* retype(Table& table, TableColumn typed);

    OdbcLink& odbc() { return static_cast<OdbcLink&>(link()); }
    Object find(const std::string& name);
    std::string sqlFor(const Object& object);
    /// Takes the turn of each table, by a key that is the same for every spelling of its name, in an order that all
    /// runs share. Returns the SQL of those that exist.
    std::vector<std::string> takeTurns(const std::vector<std::string>& claimed,
                                       const std::function<bool(const std::string& key)>& tryLock);

private:
    using Rows = std::vector<std::vector<std::string>>;

    Rows ask(const std::function<SQLRETURN(SQLHSTMT)>& call);
    const std::vector<Object>& objects();
    void readColumns(Table& table, const Object& object);
    void readIndexes(Table& table, const Object& object);
    std::string whyReadOnly();
    [[noreturn]] void failOnWrite();

    std::optional<std::vector<Object>> objects_;
    std::string quoteMark_;
};

/// For a link that is connected already: gives it away once.
ServerDatabase::Connect handOver(std::unique_ptr<Link> link);

} // namespace mw
