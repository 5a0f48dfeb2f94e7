#include "core/db/mysql/mysql_login.h"

#include <QDir>
#include <QRegularExpression>

#include <mysql.h>

#include <map>

namespace mw {
namespace {

QString optionValue(const QString& text) {
    static const QRegularExpression inQuotes(R"(^(["'])((?:\\.|.)*?)\1\s*(#.*)?$)");
    const auto match = inQuotes.match(text);
    const QString bare = match.hasMatch() ? match.captured(2) : text.section('#', 0, 0).trimmed();
    const QString letters = R"(btnrs\"')";
    const QString meanings = "\b\t\n\r \\\"'";
    QString value;
    for (qsizetype at = 0; at < bare.size(); ++at) {
        const qsizetype escape = bare[at] == '\\' && at + 1 < bare.size() ? letters.indexOf(bare[at + 1]) : -1;
        value += escape < 0 ? bare[at] : meanings[escape];
        at += escape < 0 ? 0 : 1;
    }
    return value;
}

/// The library would let these files overrule the job, down to turning verification off, so they are read here.
std::map<QString, std::string> clientOptions() {
    std::map<QString, std::string> options{{"password", qgetenv("MYSQL_PWD").toStdString()}};
    for (const QString& path : QStringList{"/etc/my.cnf", "/etc/mysql/my.cnf", QDir::home().filePath(".my.cnf")}) {
        QFile file(path);
        bool applies = false;
        for (file.open(QFile::ReadOnly); file.isOpen() && !file.atEnd();) {
            const QString line = QString::fromUtf8(file.readLine()).trimmed();
            if (line.startsWith('[')) {
                applies = line.startsWith("[client]") || line.startsWith("[client-mariadb]");
            } else if (applies && line.contains('=')) {
                options[line.section('=', 0, 0).trimmed()] = optionValue(line.section('=', 1).trimmed()).toStdString();
            }
        }
    }
    return options;
}

const char* orNull(const std::string& text) {
    return text.empty() ? nullptr : text.c_str();
}

void setTls(MYSQL* handle, const ConnectionSettings& settings, bool isRequired) {
    const my_bool on = 1;
    // The library checks the authority only together with the host, so verify-ca is as strict as verify-full.
    const auto verifies = static_cast<my_bool>(settings.tls.starts_with("verify"));
    mysql_ssl_set(handle, orNull(settings.tlsKey), orNull(settings.tlsCert), orNull(settings.tlsCa), nullptr, nullptr);
    mysql_options(handle, MYSQL_OPT_SSL_ENFORCE, &on);
    mysql_options(handle, MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &verifies);
    if (isRequired && verifies == 0) {
        // Without verifying, the lack of TLS shows only after the login, which must then not give the password away.
        mysql_options(handle, MARIADB_OPT_RESTRICTED_AUTH,
                      "mysql_native_password,caching_sha2_password,sha256_password,client_ed25519");
    }
}

} // namespace

MysqlHandle logInToMysql(const ConnectionSettings& settings) {
    static const bool isReady = mysql_library_init(0, nullptr, nullptr) == 0;
    MysqlHandle handle(isReady ? mysql_init(nullptr) : nullptr, mysql_close);
    if (!handle) {
        failUnreachable(settings, "MariaDB's client library did not start");
    }
    const std::string host = settings.host.empty() ? qgetenv("MYSQL_HOST").toStdString() : settings.host;
    const bool isPath = host.starts_with('/');
    // To the library, localhost means the usual socket, whatever the port.
    const bool isSocket = isPath || (settings.port.empty() && (host.empty() || host == "localhost"));
    const unsigned protocol = isSocket ? MYSQL_PROTOCOL_SOCKET : MYSQL_PROTOCOL_TCP;
    const auto seconds = static_cast<unsigned>(std::clamp<std::int64_t>(settings.connectTimeout.count(), 0, 1'000'000));
    const unsigned off = 0;
    mysql_options(handle.get(), MYSQL_OPT_PROTOCOL, &protocol);
    mysql_options(handle.get(), MYSQL_OPT_CONNECT_TIMEOUT, &seconds);
    mysql_options(handle.get(), MYSQL_OPT_LOCAL_INFILE, &off);
    mysql_options(handle.get(), MYSQL_SET_CHARSET_NAME, "utf8mb4");
    const bool needsTls = settings.tls == "require" || settings.tls.starts_with("verify");
    if (needsTls || (settings.tls != "disable" && !isSocket)) {
        setTls(handle.get(), settings, needsTls);
    }

    auto options = settings.allowsLoosePasswords ? clientOptions() : std::map<QString, std::string>();
    const std::string user = settings.user.empty() ? options["user"] : settings.user;
    const std::string password = settings.password.value_or(options["password"]);
    if (mysql_real_connect(handle.get(), isSocket || host.empty() ? "localhost" : host.c_str(), orNull(user),
                           password.c_str(), orNull(settings.database),
                           settings.port.empty() ? 0 : std::stoi(settings.port), isPath ? host.c_str() : nullptr,
                           CLIENT_FOUND_ROWS | CLIENT_MULTI_RESULTS) == nullptr) {
        failUnreachable(settings, mysql_error(handle.get()));
    }
    if (needsTls && mysql_get_ssl_cipher(handle.get()) == nullptr) {
        failUnreachable(settings, "TLS is required, and the server does not offer it");
    }
    return handle;
}

} // namespace mw
