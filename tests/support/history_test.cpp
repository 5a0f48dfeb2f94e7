#include "tests/support/history_test.h"

#include <QRegularExpression>

#include <fmt/core.h>

namespace mw::test {

std::string target(const std::string& kind, const std::string& id, const std::string& input,
                   const std::string& settings, const std::string& table) {
    return node(id, kind + "_target",
                fmt::format(R"("input": "{}", "connection": "dw", "table": "{}", {})", input,
                            table.empty() ? id : table, settings));
}

std::string plain(const std::string& rows) {
    static const QRegularExpression zeros(R"(( 00:00:00)?(\.000000)?(?=[,\n]))");
    static const QRegularExpression yes(R"(\bt(rue)?(?=[,\n]))");
    static const QRegularExpression no(R"(\bf(alse)?(?=[,\n]))");
    return QString::fromStdString(rows).remove(zeros).replace(yes, "1").replace(no, "0").toStdString();
}

void HistoryTest::setTarget(const std::string& kind, const std::string& columns, const std::string& settings,
                            const Words& moreNodes) {
    header_ = columns + '\n';
    feed("");
    const bool hasTime = QString::fromStdString(columns).split(',').contains("at");
    Words nodes{csvSource("in", hasTime ? fmt::format(R"("types": {{"at": "{}"}})", timeType) : ""),
                target(kind, "t", "in", settings)};
    nodes.insert(nodes.end(), moreNodes.begin(), moreNodes.end());
    setJob(nodes);
}

void HistoryTest::feed(const std::string& rows) {
    write("in.csv", header_ + rows);
}

std::string HistoryTest::night(const std::string& rows, const std::string& runTime) {
    feed(rows);
    if (!runTime.empty()) {
        given["run_time"] = runTime;
    }
    return run();
}

std::string HistoryTest::wholeSeconds() const {
    return isMysql() ? "datetime" : driver() == "sqlite" ? "timestamp" : "timestamp(0)";
}

} // namespace mw::test
