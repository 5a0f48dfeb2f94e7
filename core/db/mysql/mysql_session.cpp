#include "core/db/mysql/mysql_session.h"

#include "core/base/text.h"

#include <QByteArray>

#include <errmsg.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <mysql.h>
#include <mysqld_error.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <future>
#include <thread>

namespace mw {
namespace {

/// From the output spelling, in which each part has its fixed place.
MYSQL_TIME timeOf(const std::string& text) {
    const std::string bare = text.substr(0, text.find('+'));
    const auto part = [&](std::size_t at, std::size_t digits) {
        std::string found = at < bare.size() ? bare.substr(at, digits) : "";
        found.resize(digits, '0');
        return static_cast<unsigned>(std::stoul(found));
    };
    return {part(0, 4),  part(5, 2),  part(8, 2),
            part(11, 2), part(14, 2), part(17, 2),
            part(20, 6), 0,           MYSQL_TIMESTAMP_DATETIME};
}

/// A parameter in the form that the library sends.
class BoundValue {
public:
    MYSQL_BIND bind(const Parameter& parameter) {
        if (!parameter.text) {
            return as(MYSQL_TYPE_NULL, nullptr);
        }
        text_ = *parameter.text;
        const Kind kind = parameter.type.kind;
        if (kind == Kind::Integer || kind == Kind::Boolean) {
            integer_ = kind == Kind::Integer ? std::stoll(text_) : text_ == "true" ? 1 : 0;
            return as(MYSQL_TYPE_LONGLONG, &integer_);
        }
        if (kind == Kind::Float) {
            real_ = QByteArray::fromStdString(text_).toDouble();
            return as(MYSQL_TYPE_DOUBLE, &real_);
        }
        if (parameter.type.isTime()) {
            time_ = timeOf(text_);
            return as(kind == Kind::Date ? MYSQL_TYPE_DATE : MYSQL_TYPE_DATETIME, &time_);
        }
        return as(kind == Kind::Decimal ? MYSQL_TYPE_NEWDECIMAL : MYSQL_TYPE_STRING, text_.data());
    }

private:
    MYSQL_BIND as(enum_field_types type, void* buffer) const {
        MYSQL_BIND bound{};
        bound.buffer_type = type;
        bound.buffer = buffer;
        bound.buffer_length = text_.size();
        return bound;
    }

    std::string text_;
    long long integer_ = 0;
    double real_ = 0;
    MYSQL_TIME time_{};
};

bool isLost(unsigned code) {
    return code == CR_SERVER_LOST || code == CR_SERVER_GONE_ERROR || code == CR_SSL_CONNECTION_ERROR ||
           code == CR_ERR_NET_READ || code == CR_ERR_NET_WRITE || code == ER_CONNECTION_KILLED ||
           code == ER_SERVER_SHUTDOWN;
}

} // namespace

MysqlSession::Socket::Socket(MYSQL* handle) : descriptor_(fcntl(mysql_get_socket(handle), F_DUPFD_CLOEXEC, 0)) {
    // These make a server that has died in mid-query an error within a minute.
    const auto set = [&](int level, int option, int value) {
        setsockopt(descriptor_, level, option, &value, sizeof value);
    };
    set(SOL_SOCKET, SO_KEEPALIVE, 1);
    set(IPPROTO_TCP, TCP_KEEPIDLE, 30);
    set(IPPROTO_TCP, TCP_KEEPINTVL, 10);
    set(IPPROTO_TCP, TCP_KEEPCNT, 3);
}

MysqlSession::Socket::~Socket() {
    close(descriptor_);
}

void MysqlSession::Socket::hangUp() const {
    shutdown(descriptor_, SHUT_RDWR);
}

MysqlSession::MysqlSession(ConnectionSettings settings, std::stop_token stop)
    : settings_(std::move(settings)), stop_(std::move(stop)), handle_(logInToMysql(settings_)),
      id_(mysql_thread_id(handle())), socket_(handle()), onStop_(stop_, [this] { socket_.hangUp(); }) {}

std::int64_t MysqlSession::run(std::string_view sql) {
    throwIfStopped(stop_);
    std::int64_t matched = 0;
    for (int status = mysql_real_query(handle(), sql.data(), sql.size()); status >= 0;
         status = mysql_next_result(handle())) {
        if (status == 0 && mysql_field_count(handle()) > 0) {
            mysql_free_result(mysql_store_result(handle()));
        }
        if (status != 0 || mysql_errno(handle()) != 0) {
            fail(mysql_errno(handle()), mysql_error(handle()));
        }
        matched = static_cast<std::int64_t>(mysql_affected_rows(handle()));
    }
    return matched;
}

MysqlStatement MysqlSession::prepare(const Statement& statement) {
    throwIfStopped(stop_);
    MysqlStatement prepared(mysql_stmt_init(handle()), [](MYSQL_STMT* done) { mysql_stmt_close(done); });
    if (!prepared) {
        throw std::bad_alloc();
    }
    const std::string sql = statement.text("?", false);
    if (mysql_stmt_prepare(prepared.get(), sql.data(), sql.size()) != 0) {
        fail(prepared.get());
    }
    if (mysql_stmt_param_count(prepared.get()) != statement.values.size()) {
        failJob("In SQL a parameter is written :name, not as a question mark.");
    }
    return prepared;
}

MysqlStatement MysqlSession::start(const Statement& statement) {
    MysqlStatement prepared = prepare(statement);
    std::vector<BoundValue> values(statement.values.size());
    std::vector<MYSQL_BIND> binds(values.size());
    for (std::size_t at = 0; at < values.size(); ++at) {
        binds[at] = values[at].bind(statement.values[at]);
    }
    if ((!binds.empty() && mysql_stmt_bind_param(prepared.get(), binds.data()) != 0) ||
        mysql_stmt_execute(prepared.get()) != 0) {
        fail(prepared.get());
    }
    return prepared;
}

void MysqlSession::finish(MYSQL_STMT* statement) {
    for (int status = 0; status >= 0;
         status = mysql_stmt_more_results(statement) != 0 ? mysql_stmt_next_result(statement) : -1) {
        if (status != 0) {
            fail(statement);
        }
        mysql_stmt_free_result(statement);
    }
}

void MysqlSession::abandon(MysqlStatement statement) noexcept {
    if (stop_.stop_requested()) {
        killQuery(std::chrono::seconds(1));
    } else if (!killQuery(settings_.connectTimeout + std::chrono::seconds(1))) {
        // The rest could take for ever to arrive, and a late kill could hit another query.
        socket_.hangUp();
    }
    statement.reset();
    // This takes the kill, if the query had ended by itself.
    mysql_query(handle(), "DO 0");
}

bool MysqlSession::killQuery(std::chrono::seconds patience) const {
    // It takes a connection of its own, which a dead server would hold up.
    std::packaged_task<bool()> request([settings = settings_, id = id_] {
        try {
            return mysql_query(logInToMysql(settings).get(), fmt::format("KILL QUERY {}", id).c_str()) == 0;
        } catch (const Failure&) {
            return false;
        }
    });
    auto sent = request.get_future();
    std::thread(std::move(request)).detach();
    return sent.wait_for(patience) == std::future_status::ready && sent.get();
}

void MysqlSession::fail(MYSQL_STMT* statement) {
    // An error among the rows is left on the connection.
    if (mysql_stmt_errno(statement) == 0) {
        fail(mysql_errno(handle()), mysql_error(handle()));
    }
    fail(mysql_stmt_errno(statement), mysql_stmt_error(statement));
}

void MysqlSession::fail(unsigned code, std::string message) {
    if (stop_.stop_requested()) {
        // The server does not notice that a client has hung up until it has something to send.
        killQuery(std::chrono::seconds(1));
        throw Stopped();
    }
    message.erase(message.find_last_not_of('.') + 1);
    if (isLost(code)) {
        failUnreachable(settings_, message);
    }
    if (code == ER_LOCK_WAIT_TIMEOUT) {
        failLocked(settings_);
    }
    if (code == ER_LOCK_DEADLOCK) {
        throw Failure(fmt::format("The load and another program were waiting for each other's rows on {}, and the "
                                  "server rolled the load back. Run the job again.",
                                  quote(settings_.name)),
                      "connection");
    }
    if (code == ER_XAER_RMFAIL) {
        throw Failure("The statement would commit the load half done, as CREATE, ALTER, DROP and TRUNCATE do on this "
                      "server. Remove it, or write DELETE for TRUNCATE.");
    }
    throw Failure(
        fmt::format("{} says: {}.", mariadb_connection(handle()) != 0 ? "MariaDB" : "MySQL", printable(message)));
}

} // namespace mw
