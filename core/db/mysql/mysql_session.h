// An open connection to MySQL or MariaDB whose every wait can be cut short.
#pragma once

#include "core/db/mysql/mysql_login.h"

namespace mw {

using MysqlStatement = std::unique_ptr<MYSQL_STMT, void (*)(MYSQL_STMT*)>;

class MysqlSession {
public:
    MysqlSession(ConnectionSettings settings, std::stop_token stop);

    MYSQL* handle() const { return handle_.get(); }

    /// Drops any rows that it gives, and returns how many it matched.
    std::int64_t run(std::string_view sql);
    MysqlStatement prepare(const Statement& statement);
    /// Prepares it, and runs it with its values. Its rows are then waiting to be fetched.
    MysqlStatement start(const Statement& statement);
    /// Drops what is left of its results. An error among them is thrown.
    void finish(MYSQL_STMT* statement);
    /// Ends a query whose rows are no longer wanted, and leaves the transaction usable.
    void abandon(MysqlStatement statement) noexcept;

    /// Throws the statement's error, or Stopped.
    [[noreturn]] void fail(MYSQL_STMT* statement);

private:
    /// The connection's socket, by a descriptor that the library will not close.
    class Socket {
    public:
        explicit Socket(MYSQL* handle);
        ~Socket();
        Socket(const Socket&) = delete;
        Socket& operator=(const Socket&) = delete;

        /// Returns at once, and makes every call of the library return too.
        void hangUp() const;

    private:
        int descriptor_;
    };

    [[noreturn]] void fail(unsigned code, std::string message);
    /// Returns whether the server had done so within that time.
    bool killQuery(std::chrono::seconds patience) const;

    ConnectionSettings settings_;
    std::stop_token stop_;
    MysqlHandle handle_;
    unsigned long id_;
    Socket socket_;
    std::stop_callback<std::function<void()>> onStop_;
};

} // namespace mw
