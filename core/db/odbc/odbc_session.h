// An open ODBC connection: its transaction, its errors, and the cancelling of what it is doing.
#pragma once

#include "core/db/database.h"

#include <QString>

#include <sql.h>
#include <sqlext.h>

#include <mutex>
#include <thread>

namespace mw {

class QtConnection;

class OdbcSession {
public:
    /// `attributes` go at the end of the connection string, each after a semicolon.
    OdbcSession(ConnectionSettings settings, std::stop_token stop, std::string_view attributes = {});
    ~OdbcSession();

    SQLHDBC handle() const { return handle_; }
    const std::string& dbms() const { return dbms_; }
    /// What SQLGetInfo gives as text.
    std::string info(SQLUSMALLINT what);
    void setAttribute(SQLINTEGER attribute, SQLULEN value);

    /// Leaves autocommit. What follows is undone unless `commit` is called.
    void begin();
    void commit();
    void rollBack();

    /// Makes a call on a statement, which a stop cancels. Throws unless it succeeds or finds no data.
    SQLRETURN await(SQLHSTMT statement, const std::function<SQLRETURN()>& call);
    /// From now on a stop cancels nothing, so that a stopped run can clear up.
    void ignoreStop();
    /// Throws unless the call on that handle succeeded or found no data.
    SQLRETURN check(SQLRETURN result, SQLSMALLINT kind, SQLHANDLE handle) const;
    [[noreturn]] void fail(SQLSMALLINT kind, SQLHANDLE handle) const;

private:
    void cancelOnStop(const std::stop_token& closing);
    void setAwaited(SQLHSTMT statement);

    ConnectionSettings settings_;
    std::stop_token stop_;
    std::unique_ptr<QtConnection> connection_;
    SQLHDBC handle_ = nullptr;
    std::string dbms_;
    bool isInTransaction_ = false;
    std::mutex mutex_;
    SQLHSTMT awaited_ = nullptr;
    std::jthread canceller_;
};

/// Text as ODBC's wide calls take it. They only read it, though they do not say const.
inline SQLWCHAR* wide(const QString& text) {
    return const_cast<SQLWCHAR*>(text.utf16());
}

/// A number where ODBC takes either that or an address.
inline SQLPOINTER asPointer(SQLULEN number) {
    return reinterpret_cast<SQLPOINTER>(number);
}

} // namespace mw
