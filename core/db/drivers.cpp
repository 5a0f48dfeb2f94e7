#include "core/db/drivers.h"

#include "core/db/mysql/mysql_database.h"
#include "core/db/odbc/open_odbc.h"
#include "core/db/postgres/postgres_database.h"
#include "core/db/sqlite/sqlite_database.h"
#include "core/db/trino/trino_database.h"

#include <algorithm>

namespace mw {

const SettingSpecs& connectionSettings() {
    static const SettingSpecs specs = [] {
        const Condition isServer{"driver", {"postgresql", "mysql", "odbc", "trino"}};
        const Condition hasHost{"driver", {"postgresql", "mysql", "trino"}};
        const Condition hasOwnProtocol{"driver", {"postgresql", "mysql"}};
        const Condition isTrino{"driver", {"trino"}};
        const auto certificate = [&](const char* name, const char* label, const char* help) {
            return SettingSpec{.name = name,
                               .label = label,
                               .kind = SettingKind::InputFile,
                               .help = help,
                               .group = "TLS",
                               .onlyWhen = hasHost};
        };
        return SettingSpecs{
            {.name = "driver",
             .label = "Kind",
             .kind = SettingKind::Choice,
             .help = "The kind of database.",
             .required = true,
             .choices = {{"sqlite", "SQLite"},
                         {"postgresql", "PostgreSQL"},
                         {"mysql", "MySQL or MariaDB"},
                         {"odbc", "ODBC"},
                         {"trino", "Trino"}}},
            {.name = "host",
             .label = "Host",
             .help = "The server's name or address, or the path of its socket.",
             .onlyWhen = hasHost},
            {.name = "port",
             .label = "Port",
             .help = "The server's port, if it is not the usual one.",
             .onlyWhen = hasHost},
            {.name = "database",
             .label = "File",
             .kind = SettingKind::OutputFile,
             .help = "The database's file. A load creates it if it is missing.",
             .required = true,
             .onlyWhen = Condition{"driver", {"sqlite"}}},
            {.name = "database",
             .label = "Database",
             .help = "The database on the server.",
             .onlyWhen = hasOwnProtocol},
            {.name = "database",
             .label = "Catalog.schema",
             .help = "Where tables are looked for, and work tables are made: lake.vault, say.",
             .onlyWhen = isTrino},
            {.name = "database",
             .label = "Data source",
             .help = "The name of an ODBC data source, or a connection string without a password.",
             .required = true,
             .onlyWhen = Condition{"driver", {"odbc"}}},
            {.name = "user", .label = "User", .help = "Who to log in as.", .onlyWhen = isServer},
            {.name = "tls",
             .label = "TLS",
             .kind = SettingKind::Choice,
             .help = "How far the connection must be encrypted and the server verified.",
             .choices = {{"disable", "Off"},
                         {"prefer", "If the server has it"},
                         {"require", "Required"},
                         {"verify-ca", "Verify the certificate"},
                         {"verify-full", "Verify certificate and host"}},
             .group = "TLS",
             .onlyWhen = hasOwnProtocol},
            {.name = "tls",
             .label = "TLS",
             .kind = SettingKind::Choice,
             .help = "Unless set, certificate and host are verified where there is a password, a certificate or the "
                     "port 443 or 8443, and otherwise TLS is off.",
             .choices = {{"disable", "Off"},
                         {"require", "Required"},
                         {"verify-ca", "Verify the certificate"},
                         {"verify-full", "Verify certificate and host"}},
             .group = "TLS",
             .onlyWhen = isTrino},
            certificate("tls_ca", "Authority", "The certificate of the authority that signed the server's."),
            certificate("tls_cert", "Certificate", "This client's certificate."),
            certificate("tls_key", "Private key", "The key of this client's certificate."),
            {.name = "connect_timeout",
             .label = "Wait for server",
             .kind = SettingKind::Count,
             .help = "Seconds to wait for the server to answer.",
             .fallback = Setting::integer(10),
             .group = "Waiting",
             .onlyWhen = isServer},
            {.name = "lock_timeout",
             .label = "Wait for locks",
             .kind = SettingKind::Count,
             .help = "Seconds to wait for another program's lock. Runs of Mapwright wait for each other without limit.",
             .fallback = Setting::integer(15),
             .group = "Waiting",
             .onlyWhen = Condition{"driver", {"sqlite", "postgresql", "mysql", "odbc"}}},
        };
    }();
    return specs;
}

SettingSpecs connectionSettingsFor(const Setting& settings) {
    SettingSpecs specs = connectionSettings();
    std::erase_if(specs, [&](const SettingSpec& spec) { return !applies(spec, connectionSettings(), settings); });
    return specs;
}

std::unique_ptr<Database> openDatabase(const ConnectionSettings& settings, const Patience& patience) {
    if (settings.driver == "odbc") {
        return openOdbc(settings, patience);
    }
    if (settings.driver == "mysql") {
        return openMysql(settings, patience);
    }
    if (settings.driver == "postgresql") {
        return openPostgres(settings, patience);
    }
    if (settings.driver == "trino") {
        return openTrino(settings, patience);
    }
    return openSqlite(settings, patience);
}

} // namespace mw
