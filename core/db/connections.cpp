#include "core/db/connections.h"

#include "core/base/text.h"
#include "core/db/drivers.h"

#include <QRegularExpression>

#include <fmt/core.h>

#include <algorithm>

namespace mw {
namespace {

/// The name of the variable that holds a connection's password.
std::string passwordVariable(const std::string& connection) {
    return "MAPWRIGHT_PASSWORD_" +
           QString::fromStdString(connection).toUpper().replace(QRegularExpression("[^A-Z0-9]"), "_").toStdString();
}

std::vector<Fault> faultsOf(const std::string& name, const Setting& settings) {
    std::vector<Fault> faults;
    for (const auto& [setting, value] : settings.members()) {
        if (namesPassword(setting) || holdsPassword(value.text())) {
            faults.push_back(
                {Fault::Kind::Job,
                 fmt::format("A job must not hold a password. Remove it; the designer keeps passwords in the "
                             "keychain, and the command line reads {}.",
                             passwordVariable(name)),
                 {},
                 setting});
        }
    }
    const std::string& port = settings["port"].text();
    if (port.find_first_not_of("0123456789") != std::string::npos || port.size() > 5) {
        faults.push_back({Fault::Kind::Job, quote(port) + " is not a port. Give its number.", {}, "port"});
    }
    return faults.empty() ? validateSettings(settings, connectionSettingsFor(settings)) : faults;
}

/// What the driver would take from the environment counts as part of the address.
std::string addressOf(const ConnectionSettings& settings) {
    const bool isPostgres = settings.driver == "postgresql";
    const auto given = [](const std::string& value, const char* variable) {
        return value.empty() ? qgetenv(variable).toStdString() : value;
    };
    if (settings.driver == "odbc") {
        return settings.database;
    }
    if (settings.driver == "trino") {
        return (settings.host.empty() ? "localhost" : settings.host) +
               (settings.port.empty() ? "" : ':' + settings.port);
    }
    const std::string host = given(settings.host, isPostgres ? "PGHOST" : "MYSQL_HOST");
    const std::string port = given(settings.port, isPostgres ? "PGPORT" : "MYSQL_TCP_PORT");
    return fmt::format("{}:{}", host.empty() ? "localhost" : host, !port.empty() ? port : isPostgres ? "5432" : "3306");
}

std::string serverKey(const ConnectionSettings& settings) {
    return fmt::format("{} {} at {}, tls {} {}", settings.driver, quotedWith('"', settings.user),
                       quotedWith('"', addressOf(settings)), settings.tls, settings.tlsCa);
}

} // namespace

Connections::Connections(Setting declared, std::filesystem::path folder, const Parameters& parameters, Access access,
                         Patience patience)
    : declared_(std::move(declared)), folder_(std::move(folder)), parameters_(parameters), access_(std::move(access)),
      patience_(std::move(patience)) {}

Setting Connections::filledIn(const std::string& name) const {
    Setting settings = declared_[name];
    for (const auto& [setting, value] : declared_[name].members()) {
        if (value.isText() && value.text().find("${") != std::string::npos) {
            const std::string text = parameters_.substitute(value.text());
            const SettingSpec* spec = findSpec(connectionSettings(), setting);
            settings.set(setting, text.empty()                                          ? Setting()
                                  : spec != nullptr && spec->kind == SettingKind::Count ? Setting::number(text)
                                                                                        : Setting(text));
        }
    }
    return settings;
}

std::vector<Fault> Connections::faults() const {
    std::vector<Fault> faults;
    for (const auto& [name, settings] : declared_.members()) {
        try {
            for (const Fault& fault : faultsOf(name, filledIn(name))) {
                faults.push_back(
                    {fault.kind, fault.message, {}, fmt::format("connection {}, {}", name, fault.setting)});
            }
        } catch (const Failure& failure) {
            faults.push_back({failure.fault().kind, failure.what(), {}, "connection " + name});
        }
    }
    return faults;
}

ConnectionSettings Connections::resolve(const std::string& name) const {
    if (!declared_.has(name)) {
        std::vector<std::string> names;
        for (const auto& [known, settings] : declared_.members()) {
            names.push_back(known);
        }
        failJob(fmt::format("The job has no connection {}. {}", quote(name),
                            names.empty() ? "Add it to the job's connections." : suggestion(name, names)),
                "connection");
    }
    const Setting given = filledIn(name);
    if (!faultsOf(name, given).empty()) {
        failJob(fmt::format("The connection {} has faults. Correct them first.", quote(name)), "connection");
    }
    const auto text = [&](const char* setting) {
        return settingOr(given, *findSpec(connectionSettings(), setting)).text();
    };
    const auto path = [&](const char* setting) {
        std::error_code ignored;
        const std::filesystem::path whole = folder_ / text(setting);
        const std::filesystem::path resolved = std::filesystem::weakly_canonical(whole, ignored);
        return text(setting).empty() ? "" : (resolved.empty() ? whole : resolved).string();
    };
    return {name,
            text("driver"),
            text("driver") == "sqlite" ? path("database") : text("database"),
            text("host"),
            text("port"),
            text("user"),
            text("tls"),
            path("tls_ca"),
            path("tls_cert"),
            path("tls_key"),
            std::chrono::seconds(std::stoll(text("connect_timeout"))),
            std::chrono::seconds(std::stoll(text("lock_timeout")))};
}

std::optional<std::string> Connections::passwordFor(const ConnectionSettings& settings) const {
    if (access_.password) {
        return access_.password(serverKey(settings));
    }
    const std::string variable = passwordVariable(settings.name);
    return qEnvironmentVariableIsSet(variable.c_str()) ? std::optional(qgetenv(variable.c_str()).toStdString())
                                                       : std::nullopt;
}

Connections::Entry& Connections::operator[](const std::string& name) {
    ConnectionSettings settings = resolve(name);
    const bool isFile = settings.driver == "sqlite";
    if (!isFile && !access_.isTrusted) {
        throw Failure(Fault{Fault::Kind::Untrusted,
                            fmt::format("The server of {} is not contacted until you trust the job.", quote(name)),
                            {},
                            "connection"});
    }
    if (!isFile && access_.offline.contains(name)) {
        failUnreachable(settings, "it did not answer when it was last tried");
    }
    const std::string origin =
        isFile ? std::filesystem::path(filledIn(name)["database"].text()).lexically_normal().string()
               : fmt::format("{} {}/{}", settings.driver, addressOf(settings), settings.database);
    const std::string identity = isFile ? settings.database : origin + ' ' + serverKey(settings);
    Entry& entry = open_[identity];
    if (!entry.database) {
        settings.password = isFile ? std::nullopt : passwordFor(settings);
        settings.allowsLoosePasswords = !access_.password;
        entry = {identity, origin, openDatabase(settings, patience_)};
    }
    return entry;
}

Statement Connections::usersSql(Database& database, std::string_view sql) const {
    if (!access_.isTrusted) {
        throw Failure(Fault{Fault::Kind::Untrusted, "The job's SQL is not run until you trust the job."});
    }
    return Statement::fromUser(sql, database.syntax(), parameters_);
}

bool Connections::isDatabase(const std::filesystem::path& file) const {
    return std::ranges::any_of(declared_.members(), [&](const Setting::Member& connection) {
        if (connection.second["driver"] != "sqlite") {
            return false;
        }
        // SQLite would take such a file for part of the database.
        constexpr std::array endings{"", "-journal", "-wal", "-shm", "-mapwright.lock"};
        const std::string database = resolve(connection.first).database;
        return std::ranges::any_of(endings, [&](const char* ending) { return database + ending == file; });
    });
}

const std::string& Connections::originOf(const Database& database) const {
    const auto holdsIt = [&](const auto& entry) { return entry.second.database.get() == &database; };
    return std::ranges::find_if(open_, holdsIt)->second.origin;
}

std::vector<Server> Connections::servers() const {
    std::vector<Server> found;
    const auto& drivers = findSpec(connectionSettings(), "driver")->choices;
    for (const auto& [name, given] : declared_.members()) {
        try {
            if (const ConnectionSettings settings = resolve(name); settings.driver != "sqlite") {
                const bool hasPath = settings.driver != "odbc" && !settings.database.empty();
                found.push_back(
                    {name,
                     fmt::format("{}, {}{}{}", std::ranges::find(drivers, settings.driver, &Choice::value)->label,
                                 settings.user.empty() ? "" : settings.user + '@', addressOf(settings),
                                 hasPath ? '/' + settings.database : ""),
                     serverKey(settings)});
            }
        } catch (const Failure&) {
            continue;
        }
    }
    return found;
}

void Connections::claim(const std::multimap<std::string, std::string>& tables) {
    // A parameter's query may have been needed to know the tables. Its snapshot is from before the locks.
    for (const auto& [connection, table] : tables) {
        resolve(connection);
    }
    open_.clear();
    std::map<std::string, std::vector<std::string>> byIdentity;
    for (const auto& [connection, table] : tables) {
        byIdentity[(*this)[connection].identity].push_back(table);
    }
    for (const auto& [identity, names] : byIdentity) {
        open_[identity].database->claim(names);
        open_[identity].isClaimed = true;
    }
}

void Connections::closeReaders() {
    std::erase_if(open_, [](const auto& entry) { return !entry.second.isClaimed; });
}

} // namespace mw
