#include "core/db/odbc/odbc_session.h"

#include "core/base/text.h"
#include "core/db/qt_connection.h"

#include <QRegularExpression>

#include <fmt/core.h>

#include <algorithm>
#include <condition_variable>

namespace mw {
namespace {

using TextBuffer = std::array<SQLWCHAR, 2048>;

QString textOf(const TextBuffer& buffer) {
    return QString::fromUtf16(reinterpret_cast<const char16_t*>(buffer.data()));
}

/// Not every driver knows braces, so a value gets them only if it has one of `marks`.
QString escaped(const std::string& value, const char* marks) {
    QString text = QString::fromStdString(value);
    const bool isPlain = value.find_first_of(marks) == std::string::npos && trimmed(value) == value;
    return isPlain ? text : '{' + text.replace('}', "}}") + '}';
}

/// Qt puts DSN= before whatever names no driver and no server.
QString sourceForQt(const std::string& database) {
    QString source = QString::fromStdString(database).trimmed().remove(QRegularExpression(";+$"));
    if (source.contains(QRegularExpression(R"(=\s*\{(?:[^}]|\}\})*+$)"))) {
        failJob("The connection string leaves a brace open. Close it.", "connection");
    }
    const auto anyCase = QRegularExpression::CaseInsensitiveOption;
    return source.contains(QRegularExpression("(driver|server)=", anyCase))
               ? source
               : source.remove(QRegularExpression("^(file)?dsn=", anyCase));
}

/// Without the names of the drivers that it came through.
std::string tidied(QString message) {
    static const QRegularExpression noise(R"(^(\[[^\]]*\]\s*)*(ERROR: )?|;\nError while [^\n]*$)");
    static const QRegularExpression part(R"(\.?\n(DETAIL|HINT): )");
    std::string text = message.remove(noise).replace(part, ". ").simplified().toStdString();
    text.erase(text.find_last_not_of(".;") + 1);
    return text;
}

} // namespace

OdbcSession::OdbcSession(ConnectionSettings settings, std::stop_token stop, std::string_view attributes)
    : settings_(std::move(settings)), stop_(std::move(stop)),
      connection_(std::make_unique<QtConnection>("QODBC", "libqt6sql6-odbc")) {
    throwIfStopped(stop_);
    // psqlODBC decodes % and + in a password without braces.
    const QString password = escaped(settings_.password.value_or(""), ";{}=%+'\"");
    QtConnection& qt = *connection_;
    qt->setDatabaseName(sourceForQt(settings_.database) + QString::fromUtf8(attributes));
    qt->setUserName(escaped(settings_.user, ";{}"));
    qt->setPassword(password);
    qt->setConnectOptions(
        QString("SQL_ATTR_ODBC_VERSION=SQL_OV_ODBC3;SQL_ATTR_LOGIN_TIMEOUT=%1").arg(settings_.connectTimeout.count()));
    if (const auto complaint = qt.open()) {
        throwIfStopped(stop_);
        QString reason = QString::fromStdString(*complaint);
        if (!password.isEmpty()) {
            const QString plain = QString::fromStdString(*settings_.password).simplified();
            reason.replace(password.simplified(), "***").replace(plain.isEmpty() ? password : plain, "***");
        }
        failUnreachable(settings_, tidied(reason));
    }
    handle_ = qt.handle<void>("void*");
    dbms_ = info(SQL_DBMS_NAME);
    if (stop_.stop_possible()) {
        canceller_ = std::jthread([this](const std::stop_token& closing) { cancelOnStop(closing); });
    }
}

OdbcSession::~OdbcSession() {
    // Some drivers refuse to disconnect inside a transaction, and others commit it.
    if (isInTransaction_) {
        SQLEndTran(SQL_HANDLE_DBC, handle_, SQL_ROLLBACK);
    }
}

/// SQLCancel may wait for the server, so it has a thread of its own. It is repeated, since one that comes just before
/// the call does nothing.
void OdbcSession::cancelOnStop(const std::stop_token& closing) {
    constexpr std::chrono::milliseconds betweenLooks(50);
    std::condition_variable_any pause;
    std::unique_lock lock(mutex_);
    while (!pause.wait_for(lock, closing, betweenLooks, [&] { return closing.stop_requested(); })) {
        if (awaited_ != nullptr && stop_.stop_requested()) {
            SQLCancel(awaited_);
        }
    }
}

void OdbcSession::setAwaited(SQLHSTMT statement) {
    const std::scoped_lock lock(mutex_);
    awaited_ = statement;
}

void OdbcSession::ignoreStop() {
    const std::scoped_lock lock(mutex_);
    stop_ = {};
}

SQLRETURN OdbcSession::await(SQLHSTMT statement, const std::function<SQLRETURN()>& call) {
    throwIfStopped(stop_);
    setAwaited(statement);
    const SQLRETURN result = call();
    setAwaited(nullptr);
    // A cancel closes the cursor, which must not pass for its end.
    throwIfStopped(stop_);
    return check(result, SQL_HANDLE_STMT, statement);
}

std::string OdbcSession::info(SQLUSMALLINT what) {
    TextBuffer text{};
    check(SQLGetInfoW(handle_, what, text.data(), text.size(), nullptr), SQL_HANDLE_DBC, handle_);
    return textOf(text).toStdString();
}

void OdbcSession::setAttribute(SQLINTEGER attribute, SQLULEN value) {
    check(SQLSetConnectAttrW(handle_, attribute, asPointer(value), SQL_IS_UINTEGER), SQL_HANDLE_DBC, handle_);
}

void OdbcSession::begin() {
    setAttribute(SQL_ATTR_AUTOCOMMIT, SQL_AUTOCOMMIT_OFF);
    isInTransaction_ = true;
}

void OdbcSession::commit() {
    check(SQLEndTran(SQL_HANDLE_DBC, handle_, SQL_COMMIT), SQL_HANDLE_DBC, handle_);
}

void OdbcSession::rollBack() {
    check(SQLEndTran(SQL_HANDLE_DBC, handle_, SQL_ROLLBACK), SQL_HANDLE_DBC, handle_);
}

SQLRETURN OdbcSession::check(SQLRETURN result, SQLSMALLINT kind, SQLHANDLE handle) const {
    if (!SQL_SUCCEEDED(result) && result != SQL_NO_DATA) {
        fail(kind, handle);
    }
    return result;
}

void OdbcSession::fail(SQLSMALLINT kind, SQLHANDLE handle) const {
    constexpr SQLINTEGER sqlServerLockTimeout = 1222;
    constexpr std::array<SQLINTEGER, 2> oracleLockTimeouts{54, 30006};
    constexpr SQLSMALLINT mostRecords = 32;
    TextBuffer message{};
    TextBuffer stateText{};
    SQLINTEGER code = 0;
    // Warnings, of the class 01, may stand before the error.
    for (SQLSMALLINT record = 1; record <= mostRecords; ++record) {
        const SQLRETURN found =
            SQLGetDiagRecW(kind, handle, record, stateText.data(), &code, message.data(), message.size() - 1, nullptr);
        if (!SQL_SUCCEEDED(found) || !textOf(stateText).startsWith("01")) {
            break;
        }
    }
    const QString state = textOf(stateText);
    const std::string reason = state.isEmpty() ? "the driver gives no reason" : tidied(textOf(message));
    SQLUINTEGER isDead = SQL_CD_FALSE;
    SQLGetConnectAttrW(handle_, SQL_ATTR_CONNECTION_DEAD, &isDead, SQL_IS_UINTEGER, nullptr);
    if (isDead == SQL_CD_TRUE || state.startsWith("08") || state.startsWith("57P")) {
        failUnreachable(settings_, reason);
    }
    if (state == "55P03" || (dbms_ == "Microsoft SQL Server" && code == sqlServerLockTimeout) ||
        (dbms_ == "Oracle" && std::ranges::count(oracleLockTimeouts, code) > 0)) {
        failLocked(settings_);
    }
    throw Failure(fmt::format("{} says: {}.", printable(dbms_), printable(reason)));
}

} // namespace mw
