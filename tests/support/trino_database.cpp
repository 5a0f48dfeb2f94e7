// The TestDatabase on the test Trino.
#include "core/db/database.h"
#include "core/db/drivers.h"
#include "tests/support/test_database.h"
#include "tests/support/test_servers.h"

#include <QStringList>
#include <QUuid>

#include <fmt/core.h>

namespace mw::test {
namespace {

class TrinoSchema final : public TestDatabase {
public:
    TrinoSchema() { reset(); }

    std::string name() const override { return name_; }
    std::string connection() const override {
        return fmt::format(
            R"({{"driver": "trino", "host": "127.0.0.1", "port": "{}", "user": "admin", "database": "lake.{}"}})",
            trinoFact("port"), name_);
    }

    /// A new schema is quicker than dropping tables.
    void reset() override {
        name_ = "test_" + QUuid::createUuid().toString(QUuid::Id128).left(12).toStdString();
        trino_ = openDatabase(
            {.driver = "trino", .database = "lake." + name_, .host = "127.0.0.1", .port = trinoFact("port")}, {});
        trino_->execute("CREATE SCHEMA " + name_);
    }

    std::string sql(const std::string& statements) override {
        std::string rows;
        for (const QString& statement : QString::fromStdString(statements).split("; ")) {
            const bool isQuery = statement.startsWith("SELECT") || statement.startsWith("SHOW");
            for (const auto& row : trino_->rowsOf(statement.toStdString())) {
                for (std::size_t at = 0; isQuery && at < row.size(); ++at) {
                    rows += row[at].value_or("") + (at + 1 < row.size() ? ',' : '\n');
                }
            }
        }
        return rows;
    }

private:
    std::string name_;
    std::unique_ptr<Database> trino_;
};

} // namespace

std::unique_ptr<TestDatabase> trinoDatabase() {
    return std::make_unique<TrinoSchema>();
}

} // namespace mw::test
