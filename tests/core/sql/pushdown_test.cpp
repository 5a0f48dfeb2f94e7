// What a run inside PostgreSQL must keep besides its rows: marks, limits, staging, stopping, and its refusals.
#include "tests/support/loading.h"

#include <thread>

using namespace mw;
using namespace mw::test;

class PushdownTest : public LoadingTest {
    Q_OBJECT

    Words drivers() const override { return {"postgresql"}; }

    std::string pushed() {
        tuning.pushesDown = true;
        return run();
    }

private slots:
    void markMovesWithTheLoad() {
        sql("CREATE TABLE s (k integer, at date); INSERT INTO s VALUES (1, '2024-01-01'), (2, '2024-01-05')");
        setJob({tableSource("in", "s", R"("incremental": {"column": "at"})"), tableTarget("t", "in", byKey)});
        expect(pushed(), "done t +2 ~0 -0");
        sql("INSERT INTO s VALUES (3, '2024-01-02'), (4, '2024-01-06'), (5, NULL)");
        expect(pushed(), "done t +2 ~0 -0");
        expect(sql("SELECT mark FROM mapwright_marks"), "2024-01-06\n");
    }

    void anotherConnectionIsStaged() {
        const auto other = sqliteDatabase(folder());
        other->sql("CREATE TABLE s (k integer, v text); INSERT INTO s VALUES (1, 'a'), (2, 'b')");
        write(jobFile,
              R"({"format": 1, "connections": {"dw": )" + database().connection() + R"(, "shop": )" +
                  other->connection() +
                  R"(}, "nodes": [{"id": "in", "type": "table_source", "connection": "shop", "table": "s"}, )" +
                  tableTarget("t", "in", byKey) + "]}");
        expect(pushed(), "done t +2 ~0 -0");
        expect(sql("SELECT * FROM t ORDER BY k"), "1,a\n2,b\n");
    }

    void filesAreReadInAnySpelling() {
        sql("CREATE TABLE t (k integer PRIMARY KEY, day date, amount numeric(9,2))");
        setLoad("k,day,amount\n1,03/04/2012,\"$1,234.50\"\n2,13/04/2012,(5)\n", byKey);
        expect(pushed(), "done t +2 ~0 -0");
        expect(sql("SELECT * FROM t ORDER BY k"), "1,2012-04-03,1234.50\n2,2012-04-13,-5.00\n");
        setLoad("k,day,amount\n1,2012-01-01,1\n2,2012-02-30,1\n", byKey);
        expect(pushed(), failed({"in.csv line 3", "2012-02-30", "t.rejected"}));
    }

    void textOfATableIsNeverGuessed() {
        sql("CREATE TABLE s (k integer, day text); INSERT INTO s VALUES (1, '2012-04-03'), (2, '03/04/2012')");
        setJob({tableSource("in", "s", R"("types": {"day": "date"})"), tableTarget("t", "in")});
        expect(pushed(), failed({"day", "03/04/2012", "locally"}));
    }

    void valuesBeyondTheTypesAreRejected() {
        sql("CREATE TABLE s (d date, n numeric); INSERT INTO s VALUES ('0044-03-15 BC', 1), ('2024-01-01', 'NaN'), "
            "('infinity', 2)");
        setJob({tableSource("in", "s")});
        tuning.pushesDown = true;
        expect(preview("in.rejected"), mentions({"\n0044-03-15 BC,1,", "\n2024-01-01,NaN,"}));
        setJob({tableSource("in", "s"), tableTarget("t", "in"), csvTarget("bad", "in.rejected")});
        expect(pushed(), "done t +1 ~0 -0");
    }

    void anotherSpellingOfOneValueIsNoChange() {
        sql("CREATE TABLE t (k integer, doc jsonb)");
        setLoad("k,doc\n1,\"[1,2]\"\n", byKey);
        expect(pushed(), "done t +1 ~0 -0");
        expect(pushed(), "done t +0 ~0 -0");
    }

    void aQueryCannotWrite() {
        sql("CREATE SEQUENCE counter");
        setJob({querySource("SELECT nextval('counter') AS k"), tableTarget("t", "in")});
        expect(pushed(), failed({"in", "read-only"}));
    }

    void stoppingCancelsTheStatement() {
        setJob({querySource("SELECT 1 AS k FROM pg_sleep(500)"), tableTarget("t", "in")});
        const std::stop_source stop;
        Request job = request();
        job.stop = stop.get_token();
        Report report;
        std::jthread running([&] { report = mw::run(job, {.tuning = {.pushesDown = true}}); });
        const std::string sleepers =
            "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()";
        QTRY_COMPARE_WITH_TIMEOUT(sql(sleepers), "1\n", 60'000);
        stop.request_stop();
        running.join();
        QCOMPARE(report.status, Report::Status::Stopped);
        QTRY_COMPARE(sql(sleepers), "0\n");
        expect(tables(), "");
    }

    void otherDatabasesAreRefused() {
        use("sqlite");
        setLoad("k\n1\n");
        expect(pushed(), refused({"PostgreSQL or Trino", "\"dw\"", "locally"}));
    }
};

QTEST_GUILESS_MAIN(PushdownTest)
#include "pushdown_test.moc"
