// An open libpq connection whose every wait can be cut short.
#pragma once

#include "core/db/database.h"
#include "core/db/qt_connection.h"

struct pg_conn;
struct pg_result;

namespace mw {

using PostgresResult = std::unique_ptr<pg_result, void (*)(pg_result*)>;

class PostgresSession {
public:
    PostgresSession(ConnectionSettings settings, std::stop_token stop);
    ~PostgresSession();

    pg_conn* handle() const { return handle_; }

    /// By the extended protocol, which takes one statement only.
    void send(const Statement& statement);
    /// The columns that the query would give.
    PostgresResult describe(const Statement& query);
    /// The next result of what was sent, or null after the last. An error ends them, and is thrown.
    PostgresResult next();
    /// Returns the last result.
    PostgresResult finish();
    /// Drops the rest of a result that is no longer wanted, and leaves the transaction usable.
    void abandon();

    /// Until the server has sent more.
    void awaitInput();
    void putCopyData(std::string_view bytes);
    void endCopy();

    /// What the server said in the last error about where it happened.
    const std::string& errorContext() const { return errorContext_; }

private:
    void await(short events);
    void flush();
    void check(int succeeded) const;
    void cancel();
    [[noreturn]] void fail(const pg_result* result);

    ConnectionSettings settings_;
    std::stop_token stop_;
    QtConnection connection_;
    pg_conn* handle_ = nullptr;
    bool isBusy_ = false;
    bool isCommitting_ = false;
    std::string errorContext_;
};

} // namespace mw
