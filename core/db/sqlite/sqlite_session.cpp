#include "core/db/sqlite/sqlite_session.h"

#include "core/base/text.h"
#include "core/values/convert.h"
#include "core/values/print.h"

#include <QUrl>

#include <fmt/core.h>
#include <sqlite3.h>

#include <thread>

namespace mw {
namespace {

using namespace std::chrono_literals;

int allowUsersSql(void* isUsers, int action, const char* /*first*/, const char* /*second*/, const char* /*database*/,
                  const char* /*trigger*/) {
    const bool leavesTransaction = action == SQLITE_TRANSACTION || action == SQLITE_SAVEPOINT ||
                                   action == SQLITE_ATTACH || action == SQLITE_DETACH;
    return leavesTransaction && *static_cast<bool*>(isUsers) ? SQLITE_DENY : SQLITE_OK;
}

void bindParameter(sqlite3_stmt* statement, int number, const Parameter& parameter) {
    Arena arena;
    std::string unused;
    if (parameter.text && (parameter.type.isNumber() || parameter.type.kind == Kind::Boolean)) {
        const Type type = parameter.type.kind == Kind::Decimal ? Type{Kind::Float} : parameter.type;
        bindSqlite(statement, number, readConstant(*parameter.text, type, arena).value, type, unused);
    } else if (parameter.text) {
        sqlite3_bind_text64(statement, number, parameter.text->data(), parameter.text->size(), SQLITE_TRANSIENT,
                            SQLITE_UTF8);
    }
}

} // namespace

void bindSqlite(sqlite3_stmt* statement, int number, Value value, Type type, std::string& spelling) {
    if (value.isNull()) {
        sqlite3_bind_null(statement, number);
    } else if (type.kind == Kind::Integer || type.kind == Kind::Boolean) {
        sqlite3_bind_int64(statement, number, value.integer());
    } else if (type.kind == Kind::Float) {
        sqlite3_bind_double(statement, number, value.real());
    } else {
        const std::string_view text = type.isHeldAsText() ? value.text() : spelling = print(value, type);
        sqlite3_bind_text64(statement, number, text.data(), text.size(), SQLITE_STATIC, SQLITE_UTF8);
    }
}

SqliteSession::SqliteSession(std::filesystem::path path, std::chrono::seconds lockTimeout, Patience patience)
    : path_(std::move(path)), lockTimeout_(lockTimeout), patience_(std::move(patience)), turn_(path_) {}

SqliteSession::~SqliteSession() {
    connection_.reset();
    std::error_code ignored;
    if (madeFile_ && std::filesystem::file_size(path_, ignored) == 0) {
        std::filesystem::remove(path_, ignored);
    }
}

void SqliteSession::open(bool forWriting) {
    auto& connection = connection_.emplace("QSQLITE", "libqt6sql6-sqlite");
    // A reader opens the file for writing too where it may, since only then can SQLite recover from a crash.
    connection->setDatabaseName("file:" + QUrl::toPercentEncoding(QString::fromStdString(path_.string()), "/") +
                                (forWriting ? "?mode=rwc" : "?mode=rw"));
    connection->setConnectOptions("QSQLITE_OPEN_URI");
    if (const auto complaint = connection.open()) {
        throw Failure(fmt::format("Cannot open {}: {}. Check the path and its permissions.", printable(path_.string()),
                                  *complaint),
                      "connection");
    }
    handle_ = connection.handle<sqlite3>("sqlite3*");
    sqlite3_busy_handler(
        handle_,
        [](void* self, int attempts) { return static_cast<SqliteSession*>(self)->keepWaiting(attempts) ? 1 : 0; },
        this);
    constexpr int stepsBetweenLooks = 10'000;
    sqlite3_progress_handler(
        handle_, stepsBetweenLooks,
        [](void* stop) { return static_cast<std::stop_token*>(stop)->stop_requested() ? 1 : 0; }, &patience_.stop);
    sqlite3_set_authorizer(handle_, allowUsersSql, &preparingUsers_);
    // Otherwise a misspelt "column" is taken for a text.
    sqlite3_db_config(handle_, SQLITE_DBCONFIG_DQS_DML, 0, nullptr);
    try {
        execute(forWriting ? "PRAGMA cache_size = -131072" : "PRAGMA query_only = ON");
        execute(forWriting ? "BEGIN IMMEDIATE" : "BEGIN");
    } catch (...) {
        handle_ = nullptr;
        connection_.reset();
        throw;
    }
}

void SqliteSession::announce(const std::string& who) const {
    if (patience_.onWait) {
        patience_.onWait(fmt::format("Waiting for {} to finish with {}.", who, printable(path_.filename().string())));
    }
}

void SqliteSession::beginWriting() {
    patience_.waitFor("another run to finish with " + path_.filename().string(), [&] { return turn_.tryToTake(); });
    madeFile_ = isMissing();
    open(true);
}

bool SqliteSession::keepWaiting(int attempts) {
    const auto now = std::chrono::steady_clock::now();
    const bool isAnotherRun = turn_.isAnothers();
    if (attempts == 0 || isAnotherRun) {
        waitingSince_ = now;
    }
    constexpr int attemptsPerSecond = 50;
    if (attempts == attemptsPerSecond) {
        announce(isAnotherRun ? "another run" : "another program");
    }
    std::this_thread::sleep_for(1000ms / attemptsPerSecond);
    return !patience_.stop.stop_requested() &&
           (isAnotherRun || std::chrono::floor<std::chrono::seconds>(now - waitingSince_) < lockTimeout_);
}

void SqliteSession::fail(int status) const {
    throwIfStopped(patience_.stop);
    const std::string file = printable(path_.string());
    switch (status & 0xFF) {
    case SQLITE_BUSY:
        throw Failure(fmt::format("{} is locked by another program, and still was after {}. Close that program or "
                                  "let it commit, and try again; or raise the connection's lock_timeout.",
                                  file, counted(lockTimeout_.count(), "second")),
                      "connection");
    case SQLITE_NOTADB:
        throw Failure(file + " is not a SQLite database. Check the connection's path.", "connection");
    case SQLITE_AUTH:
        failOnTransactionControl();
    case SQLITE_ERROR:
    case SQLITE_CONSTRAINT:
    case SQLITE_MISMATCH:
        throw Failure(fmt::format("SQLite says: {}.", printable(sqlite3_errmsg(handle_))));
    default:
        throw Failure(
            fmt::format("{}: {}. Check the file, its permissions and the free space.", file, sqlite3_errmsg(handle_)));
    }
}

SqliteStatement SqliteSession::prepare(const Statement& statement) {
    if (handle_ == nullptr) {
        open(false);
    }
    const std::string sql = statement.text("?", true);
    const auto compile = [&](const char*& rest) {
        sqlite3_stmt* prepared = nullptr;
        preparingUsers_ = statement.isUsers;
        const int status = sqlite3_prepare_v2(handle_, rest, -1, &prepared, &rest);
        preparingUsers_ = false;
        if (status != SQLITE_OK) {
            fail(status);
        }
        return SqliteStatement(prepared, sqlite3_finalize);
    };
    const char* rest = sql.c_str();
    SqliteStatement prepared = compile(rest);
    if (!prepared || compile(rest)) {
        failJob(prepared ? "This is more than one statement. Give each on its own." : "The statement is empty.");
    }
    if (statement.isUsers &&
        static_cast<std::size_t>(sqlite3_bind_parameter_count(prepared.get())) != statement.values.size()) {
        failJob("The statement has a parameter such as ? or @name. Write it as :name.");
    }
    for (std::size_t at = 0; at < statement.values.size(); ++at) {
        bindParameter(prepared.get(), static_cast<int>(at) + 1, statement.values[at]);
    }
    return prepared;
}

bool SqliteSession::step(sqlite3_stmt* statement) {
    const int status = sqlite3_step(statement);
    if (status != SQLITE_ROW && status != SQLITE_DONE) {
        fail(status);
    }
    return status == SQLITE_ROW;
}

void SqliteSession::flush() {
    if (const int status = sqlite3_db_cacheflush(handle_); status != SQLITE_OK) {
        fail(status);
    }
}

std::int64_t SqliteSession::changes() const {
    return sqlite3_changes64(handle_);
}

void SqliteSession::execute(const Statement& statement) {
    const SqliteStatement prepared = prepare(statement);
    while (step(prepared.get())) {
    }
}

} // namespace mw
