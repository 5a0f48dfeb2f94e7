#include "core/db/postgres/postgres_session.h"

#include "core/base/text.h"

#include <fmt/core.h>
#include <libpq-fe.h>
#include <poll.h>

#include <future>
#include <thread>

namespace mw {
namespace {

/// Qt parts the options at semicolons, and libpq takes the value in single quotes with backslashes.
std::string option(const char* name, const std::string& value) {
    if (value.find(';') != std::string::npos) {
        failJob(quote(value) + " has a semicolon, which the driver cannot pass on. Rename the file.", "connection");
    }
    const QString escaped = QString::fromStdString(value).replace('\\', "\\\\").replace('\'', "\\'");
    return value.empty() ? "" : fmt::format("{}='{}';", name, escaped.toStdString());
}

/// Text is left for the server to type, as a quoted literal would be.
Oid typeOid(Type type) {
    constexpr std::array<Oid, 9> byKind{0, 0, 20, 1700, 701, 16, 1082, 1114, 1184};
    return byKind[static_cast<std::size_t>(type.kind)];
}

std::vector<Oid> typesOf(const Statement& statement) {
    std::vector<Oid> types;
    for (const Parameter& value : statement.values) {
        types.push_back(typeOid(value.type));
    }
    return types;
}

std::string fieldOf(const PGresult* result, int code) {
    const char* text = PQresultErrorField(result, code);
    std::string field = text != nullptr ? QString::fromUtf8(text).simplified().toStdString() : "";
    field.erase(field.find_last_not_of('.') + 1);
    return field;
}

} // namespace

PostgresSession::PostgresSession(ConnectionSettings settings, std::stop_token stop)
    : settings_(std::move(settings)), stop_(std::move(stop)), connection_("QPSQL", "libqt6sql6-psql") {
    connection_->setHostName(QString::fromStdString(settings_.host));
    connection_->setDatabaseName(QString::fromStdString(settings_.database));
    connection_->setUserName(QString::fromStdString(settings_.user));
    connection_->setPassword(QString::fromStdString(settings_.password.value_or("")));
    // The keep-alives make a server that has died in mid-query an error within a minute.
    connection_->setConnectOptions(QString::fromStdString(
        option("port", settings_.port) + option("sslmode", settings_.tls) + option("sslrootcert", settings_.tlsCa) +
        option("sslcert", settings_.tlsCert) + option("sslkey", settings_.tlsKey) +
        option("connect_timeout", std::to_string(settings_.connectTimeout.count())) +
        "fallback_application_name=mapwright;keepalives_idle=30;keepalives_interval=10;keepalives_count=3"));
    if (const auto complaint = connection_.open()) {
        throwIfStopped(stop_);
        failUnreachable(settings_, *complaint);
    }
    handle_ = connection_.handle<PGconn>("pg_conn*");
    PQsetNoticeProcessor(handle_, [](void* /*unused*/, const char* /*notice*/) {}, nullptr);
    PQsetnonblocking(handle_, 1);
}

PostgresSession::~PostgresSession() {
    if (isBusy_) {
        cancel();
    }
}

void PostgresSession::cancel() {
    // A cancel opens a connection of its own, which a dead server would hold up.
    std::packaged_task<void()> request([target = PQgetCancel(handle_)] {
        std::array<char, 256> complaint{};
        PQcancel(target, complaint.data(), complaint.size());
        PQfreeCancel(target);
    });
    const auto sent = request.get_future();
    std::thread(std::move(request)).detach();
    sent.wait_for(std::chrono::seconds(1));
}

void PostgresSession::check(int succeeded) const {
    if (succeeded <= 0) {
        failUnreachable(settings_, QString::fromUtf8(PQerrorMessage(handle_)).simplified().toStdString());
    }
}

void PostgresSession::await(short events) {
    constexpr int millisecondsBetweenLooks = 50;
    pollfd socket{PQsocket(handle_), events, 0};
    check(socket.fd >= 0 ? 1 : 0);
    do {
        // A COMMIT may have succeeded already, and only its answer tells. So it is hurried, and not left.
        if (isCommitting_ && stop_.stop_requested()) {
            constexpr int millisecondsForAnAnswer = 5000;
            cancel();
            if (poll(&socket, 1, millisecondsForAnAnswer) > 0) {
                break;
            }
        }
        throwIfStopped(stop_);
    } while (poll(&socket, 1, millisecondsBetweenLooks) <= 0);
    check(PQconsumeInput(handle_));
}

void PostgresSession::awaitInput() {
    await(POLLIN);
}

void PostgresSession::flush() {
    for (int status = PQflush(handle_); status != 0; status = PQflush(handle_)) {
        check(status);
        await(POLLIN | POLLOUT);
    }
}

void PostgresSession::send(const Statement& statement) {
    abandon();
    std::vector<const char*> values;
    for (const Parameter& value : statement.values) {
        values.push_back(value.text ? value.text->c_str() : nullptr);
    }
    const std::string sql = statement.text("$", true);
    isCommitting_ = sql == "COMMIT";
    check(PQsendQueryParams(handle_, sql.c_str(), static_cast<int>(values.size()), typesOf(statement).data(),
                            values.data(), nullptr, nullptr, 0));
    isBusy_ = true;
    flush();
}

PostgresResult PostgresSession::describe(const Statement& query) {
    abandon();
    check(PQsendPrepare(handle_, "", query.text("$", true).c_str(), static_cast<int>(query.values.size()),
                        typesOf(query).data()));
    finish();
    check(PQsendDescribePrepared(handle_, ""));
    return finish();
}

PostgresResult PostgresSession::next() {
    while (PQisBusy(handle_) != 0) {
        flush();
        if (PQisBusy(handle_) != 0) {
            awaitInput();
        }
    }
    PostgresResult result(PQgetResult(handle_), PQclear);
    isBusy_ = result != nullptr;
    if (result && PQresultStatus(result.get()) == PGRES_FATAL_ERROR) {
        fail(result.get());
    }
    return result;
}

PostgresResult PostgresSession::finish() {
    PostgresResult last(nullptr, PQclear);
    while (PostgresResult result = next()) {
        if (const auto status = PQresultStatus(result.get()); status == PGRES_COPY_IN || status == PGRES_COPY_OUT) {
            failJob("COPY cannot reach the client here. Use a source or a target.");
        }
        last = std::move(result);
    }
    return last;
}

void PostgresSession::abandon() {
    if (!isBusy_) {
        return;
    }
    cancel();
    for (char* row = nullptr;;) {
        const int size = PQgetCopyData(handle_, &row, 1);
        PQfreemem(row);
        if (size == 0 || (size < 0 && PQisBusy(handle_) != 0)) {
            awaitInput();
        } else if (size < 0 && !PostgresResult(PQgetResult(handle_), PQclear)) {
            break;
        }
    }
    isBusy_ = false;
}

void PostgresSession::putCopyData(std::string_view bytes) {
    check(PQputCopyData(handle_, bytes.data(), static_cast<int>(bytes.size())));
    flush();
}

void PostgresSession::endCopy() {
    check(PQputCopyEnd(handle_, nullptr));
}

void PostgresSession::fail(const PGresult* result) {
    const std::string state = fieldOf(result, PG_DIAG_SQLSTATE);
    const std::string primary = fieldOf(result, PG_DIAG_MESSAGE_PRIMARY);
    if (state.empty() || state.starts_with("08") || state.starts_with("57P")) {
        failUnreachable(settings_, primary.empty()
                                       ? QString::fromUtf8(PQresultErrorMessage(result)).simplified().toStdString()
                                       : primary);
    }
    errorContext_ = fieldOf(result, PG_DIAG_CONTEXT);
    while (next()) {
    }
    if (state == "55P03") {
        failLocked(settings_);
    }
    std::vector<std::string> parts{primary, fieldOf(result, PG_DIAG_MESSAGE_DETAIL),
                                   fieldOf(result, PG_DIAG_MESSAGE_HINT)};
    std::erase(parts, "");
    throw Failure(fmt::format("PostgreSQL says: {}.", printable(joined(parts, ". "))));
}

} // namespace mw
