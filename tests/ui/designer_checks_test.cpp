// Is it safe to run again, and does the job still give the rows that it gave?
#include "tests/ui/driver.h"

#include <QTest>

using namespace mw;

class DesignerChecksTest : public QObject {
    Q_OBJECT

private slots:
    void replayCheckSaysWhatASecondRunWouldWrite();
    void keptTestShowsTheRowsThatAnEditChanges();
};

void DesignerChecksTest::replayCheckSaysWhatASecondRunWouldWrite() {
    Driver driver;
    driver.open(driver.copyOf("missed-load", "job"), "load");
    driver.click(driver.button("Check replay"));
    driver.waitUntil([&] { return driver.shows("Safe to run again"); }, "the verdict");
    QVERIFY(driver.shows("inserts 2, updates 2"));
    driver.shot("manual-replay");

    driver.write("log.csv", "id\n1\n2\n");
    driver.open(driver.write("log.job.json",
                             R"({"format": 1, "connections": {"dw": {"driver": "sqlite", "database": "dw.sqlite"}},
        "nodes": [{"id": "in", "type": "csv_source", "path": "log.csv"},
                  {"id": "log", "type": "table_target", "input": "in", "connection": "dw", "table": "log"}]})"));
    driver.click(driver.button("Check replay"));
    driver.waitUntil([&] { return driver.shows("Not safe to run again"); }, "the verdict");
    QVERIFY(driver.shows("2 rows more"));
    QVERIFY(!QFile::exists(driver.path("dw.sqlite")));
}

void DesignerChecksTest::keptTestShowsTheRowsThatAnEditChanges() {
    Driver driver;
    const QString job = driver.copyOf("missed-load", "job");
    driver.open(job, "flag");
    driver.press({"Ctrl+Shift+T"});
    driver.waitUntil([&] { return driver.shows("flag passes: 8 rows"); }, "the kept test");
    QCOMPARE(runCommandLine({"test", job}), 0);

    driver.pick("pass", "Each key's last row");
    driver.waitUntil([&] { return driver.shows("flag fails"); }, "the failing test");
    QVERIFY(driver.shows(R"(- ["1", "Lotus Textiles", "Mumbai")"));
    driver.shot("manual-tests");
    driver.click(driver.button("These rows are right"));
    driver.waitUntil([&] { return driver.shows("flag passes"); }, "the accepted test");
    QCOMPARE(runCommandLine({"test", job}), 1);
}

QTEST_MAIN(DesignerChecksTest)
#include "designer_checks_test.moc"
