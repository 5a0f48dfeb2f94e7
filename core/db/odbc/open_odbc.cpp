#include "core/db/odbc/open_odbc.h"

#include "core/db/odbc/odbc_database.h"
#include "core/db/odbc/oracle_database.h"
#include "core/db/odbc/psqlodbc_link.h"
#include "core/db/odbc/sqlserver_database.h"
#include "core/db/postgres/postgres_database.h"

namespace mw {

std::unique_ptr<Database> openOdbc(const ConnectionSettings& settings, const Patience& patience) {
    try {
        auto session = std::make_unique<OdbcSession>(settings, patience.stop);
        if (session->dbms() == "PostgreSQL") {
            // It connects again, with attributes that mean something else to other drivers.
            return openPostgres(
                settings, patience, [settings, stop = patience.stop] { return connectPsqlOdbc(settings, stop); },
                false);
        }
        if (session->dbms() == "Microsoft SQL Server") {
            return openSqlServer(settings, patience, std::move(session));
        }
        if (session->dbms() == "Oracle") {
            return openOracle(settings, patience, std::move(session));
        }
        return std::make_unique<OdbcDatabase>(settings, patience,
                                              handOver(std::make_unique<OdbcLink>(std::move(session), SqlSyntax())));
    } catch (const Failure& failure) {
        return std::make_unique<OdbcDatabase>(
            settings, patience, [fault = failure.fault()]() -> std::unique_ptr<Link> { throw Failure(fault); });
    }
}

} // namespace mw
