// The TestDatabases on the test servers. They use the client libraries directly, to be independent of the drivers.
#include "tests/support/test_database.h"
#include "tests/support/test_servers.h"

#include <QTemporaryFile>
#include <QUuid>

#include <fmt/core.h>
#include <libpq-fe.h>
#include <mysql.h>

#include <stdexcept>

namespace mw::test {
namespace {

class DatabaseOnServer : public TestDatabase {
public:
    explicit DatabaseOnServer(std::string driver) : driver_(std::move(driver)) {}

    std::string name() const final { return name_; }
    std::string connection() const override {
        return fmt::format(
            R"({{"driver": "{}", "host": "127.0.0.1", "port": "{}", "user": "admin", "database": "{}", "lock_timeout": 1}})",
            driver_, serverPort(driver_), name_);
    }
    std::string sql(const std::string& statements) final {
        std::string rows;
        for (const QString& statement : QString::fromStdString(statements).split("; ")) {
            rows += run(statement.toStdString());
        }
        return rows;
    }

private:
    virtual std::string run(const std::string& statement) = 0;

    std::string driver_;
    std::string name_ = "test_" + QUuid::createUuid().toString(QUuid::Id128).left(12).toStdString();
};

class PostgresDatabase : public DatabaseOnServer {
public:
    PostgresDatabase() : DatabaseOnServer("postgresql") {
        open("postgres");
        run("CREATE DATABASE " + name());
        open(name());
    }

    void reset() override {
        sql("ROLLBACK; DISCARD ALL; ALTER DATABASE " + name() + " RESET ALL");
        sql(run("SELECT string_agg(format('DROP SCHEMA %I CASCADE; ', nspname), '') FROM pg_namespace "
                "WHERE nspname !~ '^pg_|^information_schema$'") +
            "CREATE SCHEMA public; GRANT USAGE ON SCHEMA public TO PUBLIC");
    }

private:
    void open(const std::string& database) {
        const std::string options = fmt::format("host=127.0.0.1 port={} user=admin dbname={} client_encoding=UTF8 "
                                                "options='-c TimeZone=UTC -c client_min_messages=error'",
                                                serverPort("postgresql"), database);
        handle_.reset(PQconnectdb(options.c_str()));
        if (PQstatus(handle_.get()) != CONNECTION_OK) {
            throw std::runtime_error(PQerrorMessage(handle_.get()));
        }
    }

    std::string run(const std::string& statement) final {
        const std::unique_ptr<PGresult, decltype(&PQclear)> result(PQexec(handle_.get(), statement.c_str()), PQclear);
        if (PQresultStatus(result.get()) == PGRES_FATAL_ERROR) {
            throw std::runtime_error(statement + ": " + PQerrorMessage(handle_.get()));
        }
        std::string rows;
        const int columns = PQnfields(result.get());
        for (int row = 0; row < PQntuples(result.get()); ++row) {
            for (int column = 0; column < columns; ++column) {
                rows.append(PQgetvalue(result.get(), row, column)) += column + 1 < columns ? ',' : '\n';
            }
        }
        return rows;
    }

    std::unique_ptr<PGconn, decltype(&PQfinish)> handle_{nullptr, PQfinish};
};

class OdbcDatabase final : public PostgresDatabase {
public:
    OdbcDatabase() {
        // One file for the process, since unixODBC looks at the variable only once.
        static QTemporaryFile sources;
        sources.open();
        sources.seek(sources.size());
        sources.write(fmt::format("[{0}]\nDriver=PostgreSQL Unicode\nServername=127.0.0.1\nPort={1}\nDatabase={0}\n",
                                  name(), serverPort("postgresql"))
                          .c_str());
        sources.close();
        qputenv("ODBCINI", sources.fileName().toUtf8());
    }

    std::string connection() const override {
        return fmt::format(R"({{"driver": "odbc", "database": "{}", "user": "admin", "lock_timeout": 1}})", name());
    }
};

class MariaDatabase final : public DatabaseOnServer {
public:
    MariaDatabase() : DatabaseOnServer("mysql") { reset(); }

    void reset() override {
        handle_.reset(mysql_init(nullptr));
        mysql_options(handle_.get(), MYSQL_SET_CHARSET_NAME, "utf8mb4");
        if (mysql_real_connect(handle_.get(), "127.0.0.1", "admin", "", nullptr, std::stoi(serverPort("mysql")),
                               nullptr, 0) == nullptr) {
            throw std::runtime_error(mysql_error(handle_.get()));
        }
        sql(fmt::format("SET time_zone = '+00:00', sql_mode = 'ANSI_QUOTES,STRICT_ALL_TABLES'; "
                        "CREATE OR REPLACE DATABASE {0}; USE {0}",
                        name()));
    }

private:
    std::string run(const std::string& statement) override {
        MYSQL* const handle = handle_.get();
        const std::unique_ptr<MYSQL_RES, decltype(&mysql_free_result)> result(
            mysql_query(handle, statement.c_str()) == 0 ? mysql_store_result(handle) : nullptr, mysql_free_result);
        if (mysql_errno(handle) != 0) {
            throw std::runtime_error(statement + ": " + mysql_error(handle));
        }
        std::string rows;
        const unsigned columns = mysql_field_count(handle);
        while (char* const* row = result ? mysql_fetch_row(result.get()) : nullptr) {
            for (unsigned column = 0; column < columns; ++column) {
                rows.append(row[column] != nullptr ? row[column] : "") += column + 1 < columns ? ',' : '\n';
            }
        }
        return rows;
    }

    std::unique_ptr<MYSQL, decltype(&mysql_close)> handle_{nullptr, mysql_close};
};

} // namespace

std::unique_ptr<TestDatabase> serverDatabase(const std::string& driver) {
    if (driver == "mysql") {
        return std::make_unique<MariaDatabase>();
    }
    if (driver == "odbc") {
        return std::make_unique<OdbcDatabase>();
    }
    return std::make_unique<PostgresDatabase>();
}

} // namespace mw::test
