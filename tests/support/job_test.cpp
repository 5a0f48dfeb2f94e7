#include "tests/support/job_test.h"

#include "core/store/memory.h"

namespace mw::test {

void TunedTest::initTestCase_data() {
    QTest::addColumn<int>("threads");
    QTest::addColumn<std::size_t>("batchRows");
    QTest::addColumn<bool>("spills");
    QTest::newRow("spilled") << 4 << std::size_t{3} << true;
    for (const int threads : {1, 4}) {
        for (const std::size_t batchRows : {std::size_t{1}, std::size_t{3}, Tuning().batchRows}) {
            QTest::addRow("threads %d, batch %zu", threads, batchRows) << threads << batchRows << false;
        }
    }
}

void TunedTest::init() {
    QFETCH_GLOBAL(int, threads);
    QFETCH_GLOBAL(std::size_t, batchRows);
    QFETCH_GLOBAL(bool, spills);
    tuning = {threads, batchRows};
    memory::setLimit(spills ? noMemory : 0);
}

void DatabasesTest::initTestCase_data() {
    QTest::addColumn<QString>("driver");
    QTest::addColumn<bool>("pushesDown");
    QTest::addColumn<int>("threads");
    QTest::addColumn<std::size_t>("batchRows");
    QTest::addColumn<bool>("spills");
    const QString wanted = qEnvironmentVariable("MAPWRIGHT_TEST_DRIVERS");
    int rows = 0;
    for (const std::string& name : drivers()) {
        const QString driver = QString::fromStdString(name);
        if (!wanted.isEmpty() && !wanted.split(',').contains(driver)) {
            continue;
        }
        ++rows;
        QTest::newRow(name.c_str()) << driver << false << Tuning().threads << Tuning().batchRows << false;
        if (isTuned()) {
            QTest::addRow("%s, batch 3", name.c_str()) << driver << false << 4 << std::size_t{3} << false;
        }
        if (isTuned()) {
            QTest::addRow("%s, spilled", name.c_str()) << driver << false << 2 << std::size_t{3} << true;
        }
        if (isTuned() && name == "postgresql") {
            QTest::newRow("postgresql, pushed down")
                << driver << true << Tuning().threads << Tuning().batchRows << false;
        }
        if (isTuned() && name == "sqlite") {
            QTest::addRow("%s, batch 1", name.c_str()) << driver << false << 1 << std::size_t{1} << false;
        }
    }
    QVERIFY2(rows > 0, "MAPWRIGHT_TEST_DRIVERS leaves this test no database.");
}

void DatabasesTest::init() {
    QFETCH_GLOBAL(QString, driver);
    QFETCH_GLOBAL(int, threads);
    QFETCH_GLOBAL(std::size_t, batchRows);
    QFETCH_GLOBAL(bool, pushesDown);
    use(driver.toStdString());
    QFETCH_GLOBAL(bool, spills);
    tuning = {threads, batchRows, pushesDown};
    memory::setLimit(spills ? noMemory : 0);
}

} // namespace mw::test
