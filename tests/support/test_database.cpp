#include "tests/support/test_database.h"

#include <QFile>
#include <QSqlDatabase>
#include <QSqlError>
#include <QSqlQuery>
#include <QSqlRecord>
#include <QVariant>

#include <stdexcept>

namespace mw::test {
namespace {

std::string runStatements(const QSqlDatabase& database, const std::string& statements) {
    std::string rows;
    for (const QString& statement : QString::fromStdString(statements).split("; ")) {
        QSqlQuery query(database);
        if (!query.exec(statement)) {
            throw std::runtime_error((statement + ": " + query.lastError().text()).toStdString());
        }
        const int columns = query.record().count();
        while (query.next()) {
            for (int column = 0; column < columns; ++column) {
                rows += query.value(column).toString().toStdString() + (column + 1 < columns ? ',' : '\n');
            }
        }
    }
    return rows;
}

class SqliteDatabase final : public TestDatabase {
public:
    explicit SqliteDatabase(const std::string& folder) : file_(QString::fromStdString(folder) + "/dw.sqlite") {
        QSqlDatabase::addDatabase("QSQLITE", file_).setDatabaseName(file_);
    }
    ~SqliteDatabase() override { QSqlDatabase::removeDatabase(file_); }

    std::string name() const override { return "dw.sqlite"; }
    std::string connection() const override {
        return R"({"driver": "sqlite", "database": "dw.sqlite", "lock_timeout": 1})";
    }
    void reset() override {
        QSqlDatabase::database(file_, false).close();
        QFile::remove(file_);
    }
    std::string sql(const std::string& statements) override {
        const QSqlDatabase database = QSqlDatabase::database(file_);
        // Qt's driver crashes if a table gains a column between preparing and running, so the schema is read anew.
        runStatements(database, "SELECT count(*) FROM sqlite_master");
        return runStatements(database, statements);
    }

private:
    QString file_;
};

} // namespace

std::unique_ptr<TestDatabase> sqliteDatabase(const std::string& folder) {
    return std::make_unique<SqliteDatabase>(folder);
}

} // namespace mw::test
