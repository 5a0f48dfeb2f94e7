#include "tests/support/job_test.h"

namespace mw::test {

void TunedTest::initTestCase_data() {
    QTest::addColumn<int>("threads");
    QTest::addColumn<std::size_t>("batchRows");
    for (const int threads : {1, 4}) {
        for (const std::size_t batchRows : {std::size_t{1}, std::size_t{3}, Tuning().batchRows}) {
            QTest::addRow("threads %d, batch %zu", threads, batchRows) << threads << batchRows;
        }
    }
}

void TunedTest::init() {
    QFETCH_GLOBAL(int, threads);
    QFETCH_GLOBAL(std::size_t, batchRows);
    tuning = {threads, batchRows};
}

} // namespace mw::test
