#include "tests/support/loading.h"

#include <QJsonArray>
#include <QJsonDocument>

#include <algorithm>

namespace mw::test {

std::string json(const std::string& text) {
    const QByteArray list = QJsonDocument(QJsonArray{QString::fromStdString(text)}).toJson(QJsonDocument::Compact);
    return list.sliced(1, list.size() - 2).toStdString();
}

void LoadingTest::setLoad(const std::string& rows, const std::string& settings, const std::string& types) {
    write("in.csv", rows);
    setJob({csvSource("in", "\"types\": " + types), tableTarget("t", "in", settings)});
}

std::string LoadingTest::load(const std::string& rows, const std::string& settings, const std::string& types) {
    setLoad(rows, settings, types);
    return run();
}

std::string LoadingTest::querySource(const std::string& query) const {
    std::string own = query;
    std::ranges::replace(own, '"', isMysql() ? '`' : '"');
    return node("in", "table_source", R"("connection": "dw", "query": )" + json(own));
}

std::string LoadingTest::select(const std::string& query, const std::string& parameters) {
    setJob({querySource(query)}, parameters);
    return preview("in");
}

std::string LoadingTest::tables() const {
    return sql(driver() == "sqlite" ? "SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY 1"
               : isMysql()          ? "SHOW TABLES"
                                    : "SELECT tablename FROM pg_tables WHERE schemaname = 'public' ORDER BY 1");
}

} // namespace mw::test
