// One ODBC statement: its parameters, its columns, and its rows as text.
#pragma once

#include "core/db/odbc/odbc_session.h"

#include <deque>

namespace mw {

/// A column as the driver describes it.
struct OdbcColumn {
    std::string name;
    /// The server's name for the type, in lower case.
    std::string typeName;
    SQLSMALLINT type = SQL_UNKNOWN_TYPE;
    /// Characters or digits; 0 or less if there is no limit, or none is known.
    std::int64_t size = 0;
    int scale = 0;
};

/// The values of one parameter, one for each time that the statement runs. Absent for null.
using OdbcValues = std::vector<std::optional<std::string>>;

class OdbcStatement : public Cursor {
public:
    explicit OdbcStatement(OdbcSession& session);
    ~OdbcStatement() override;
    OdbcStatement(const OdbcStatement&) = delete;
    OdbcStatement& operator=(const OdbcStatement&) = delete;

    /// Binds the next parameter. Every parameter has the same number of values.
    void bind(const OdbcValues& values, bool areBytes = false);
    /// Only so that `columns` can be asked; nothing runs.
    void prepare(const std::string& sql);
    void run(const std::string& sql);
    /// Runs one of ODBC's catalogue calls in place of SQL.
    void call(const std::function<SQLRETURN(SQLHSTMT)>& function);
    /// Goes through all that `run` gave, where an error may still wait. Returns how many rows the statement matched.
    std::int64_t finish();
    /// After a failure: the first set of values that the driver blames.
    std::optional<std::size_t> refusedSet() const;

    std::vector<OdbcColumn> columns();
    Batch fetch(std::size_t mostRows) override;

private:
    struct Bound {
        std::string bytes;
        std::vector<SQLLEN> lengths;
    };

    SQLRETURN check(SQLRETURN result) const { return session_.check(result, SQL_HANDLE_STMT, handle_); }
    SQLRETURN await(const std::function<SQLRETURN()>& function) { return session_.await(handle_, function); }
    void checkSets() const;
    std::optional<std::string_view> bytesAt(SQLUSMALLINT place, SQLSMALLINT form);
    Value valueAt(SQLUSMALLINT place, Arena& arena);

    OdbcSession& session_;
    SQLHSTMT handle_ = nullptr;
    std::deque<Bound> bound_;
    std::vector<SQLUSMALLINT> statuses_;
    std::vector<OdbcColumn> columns_;
    std::string buffer_;
    bool foundNothing_ = false;
    bool atEnd_ = false;
};

} // namespace mw
