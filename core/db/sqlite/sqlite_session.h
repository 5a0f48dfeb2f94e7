// An open SQLite file: its locks, its errors and its prepared statements.
#pragma once

#include "core/db/database.h"
#include "core/db/qt_connection.h"
#include "core/db/sqlite/sqlite_turn.h"

#include <chrono>
#include <filesystem>
#include <mutex>

struct sqlite3;
struct sqlite3_stmt;

namespace mw {

using SqliteStatement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

class SqliteSession {
public:
    SqliteSession(std::filesystem::path path, std::chrono::seconds lockTimeout, Patience patience);
    ~SqliteSession();

    bool isMissing() const { return handle_ == nullptr && !std::filesystem::exists(path_); }
    const std::filesystem::path& path() const { return path_; }
    void beginWriting();

    /// Starts a read-only transaction if there is none yet.
    SqliteStatement prepare(const Statement& statement);
    /// True if there is a row.
    bool step(sqlite3_stmt* statement);
    std::int64_t changes() const;
    void execute(const Statement& statement);
    /// Writes what has changed to the file, which takes the lock and the room that a commit needs.
    void flush();

    /// Held by whoever reads, since a column may be surveyed while another thread fetches.
    std::mutex& mutex() { return mutex_; }

private:
    void open(bool forWriting);
    bool keepWaiting(int attempts);
    void announce(const std::string& who) const;
    [[noreturn]] void fail(int status) const;

    std::filesystem::path path_;
    std::chrono::seconds lockTimeout_;
    Patience patience_;
    SqliteTurn turn_;
    std::optional<QtConnection> connection_;
    sqlite3* handle_ = nullptr;
    bool madeFile_ = false;
    bool preparingUsers_ = false;
    std::chrono::steady_clock::time_point waitingSince_;
    std::mutex mutex_;
};

/// The value must outlive the statement's next step. `spelling` holds the text of one that has none of its own.
void bindSqlite(sqlite3_stmt* statement, int number, Value value, Type type, std::string& spelling);

} // namespace mw
