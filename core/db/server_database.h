// What the dialects of database servers share: they speak through a Link, and change rows by way of a staging table.
#pragma once

#include "core/db/link.h"

namespace mw {

bool hasNull(const Spool& rows, std::size_t column);
/// Throws unless each of the rows has found one stored row.
void checkMatches(const Table& table, std::int64_t rows, std::int64_t matched);

class ServerDatabase : public Database {
public:
    using Connect = std::function<std::unique_ptr<Link>()>;

    ServerDatabase(ConnectionSettings settings, Patience patience, Connect connect);

    std::vector<TableColumn> describe(const Statement& query) override;
    std::unique_ptr<Cursor> read(const Statement& query) override;
    std::int64_t execute(const Statement& statement) override;
    void claim(const std::vector<std::string>& tables) final;
    void insert(const Table& table, const RowSet& rows, const Progress& progress) override;
    std::int64_t update(const Table& table, const RowSet& rows, const Progress& progress) override;
    void remove(const Table& table, const RowSet& rows, const Progress& progress) override;
    void commit() override;

protected:
    /// A RowSet in a temporary table, whose columns are c0, c1 and so on. Its SQL calls it s, and the target t.
    struct Staged {
        std::string name;
        /// Holds for a staged row and the stored row that it means.
        std::string match;
        /// The target's quoted column and the staged value, for each column besides the keys.
        std::vector<std::pair<std::string, std::string>> assignments;
    };

    /// Sets the session up: UTC, exact output, strict checks, the lock timeout.
    virtual void configure() = 0;
    /// Starts the transaction: read-only, or for a run with these tables locked before its snapshot is taken.
    virtual void begin(const std::vector<std::string>& claimed) = 0;
    /// Creates an empty temporary table with these columns of `table`, each "column AS c0", and returns its name.
    virtual std::string createStage(const Table& table, const RowSet& rows, const std::string& columns) = 0;
    /// Returns how many stored rows were matched, and how many of them really changed.
    virtual std::pair<std::int64_t, std::int64_t> updateFrom(const Table& table, const RowSet& rows,
                                                             const Staged& staged) = 0;
    virtual std::int64_t deleteBy(const Table& table, const Staged& staged) = 0;
    /// How the server compares a stored key with a staged one, neither of which is null.
    virtual std::string keyEquals(const TableColumn& column, const std::string& stored, const std::string& staged);

    /// Connects, and starts a read-only transaction if there is none. A connection that failed is not tried again.
    Link& link();
    const ConnectionSettings& settings() const { return settings_; }
    /// Asks again and again until `tryLock` holds, and says why nothing is happening.
    void takeTurn(const std::string& table, const std::function<bool()>& tryLock) const;
    /// A name that no other staging table of this session has.
    std::string stageName() { return "mapwright_stage_" + std::to_string(++stages_); }

private:
    void connect(const std::vector<std::string>& claimed);
    Staged stage(const Table& table, const RowSet& rows, const Progress& progress);

    ConnectionSettings settings_;
    Patience patience_;
    Connect connect_;
    std::unique_ptr<Link> link_;
    std::exception_ptr failure_;
    int stages_ = 0;
};

} // namespace mw
