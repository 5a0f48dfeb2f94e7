// What a Qt Test of jobs derives from: each of its functions starts in an empty workspace.
#pragma once

#include "tests/support/workspace.h"

#include <QTest>

namespace mw::test {

/// A limit of memory under which every node that can spill does.
inline constexpr std::size_t noMemory = 1;

class JobTest : public QObject, protected Workspace {
    Q_OBJECT

private slots:
    void cleanup() { reset(); }
};

/// Runs each function at batch sizes 1, 3 and the default, on one thread and on several; and spilled.
class TunedTest : public JobTest {
    Q_OBJECT

private slots:
    void initTestCase_data();
    void init();
};

/// Runs each function on SQLite, PostgreSQL, MariaDB and ODBC, or on those that MAPWRIGHT_TEST_DRIVERS lists.
class DatabasesTest : public JobTest {
    Q_OBJECT

protected:
    virtual Words drivers() const { return {"sqlite", "postgresql", "mysql", "odbc"}; }
    /// Runs each function again at batch sizes 1 and 3 on SQLite, and at 3 elsewhere; and spilled.
    virtual bool isTuned() const { return false; }

private slots:
    void initTestCase_data();
    void init();
};

} // namespace mw::test
