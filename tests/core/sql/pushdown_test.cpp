// What a run inside PostgreSQL must keep besides its rows: marks, limits, staging, stopping, and its refusals.
#include "tests/support/loading.h"
#include "tests/support/test_servers.h"

#include <QTcpServer>
#include <QTcpSocket>

#include <fmt/core.h>

#include <future>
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

    /// Runs the nodes through a relay, which counts what the server sends.
    qint64 bytesReceived(const std::string& nodes, const std::string& outcome) {
        qint64 received = 0;
        QTcpServer relay;
        relay.listen(QHostAddress::LocalHost);
        connect(&relay, &QTcpServer::newConnection, [&] {
            QTcpSocket* client = relay.nextPendingConnection();
            auto* server = new QTcpSocket(client);
            server->connectToHost(QHostAddress::LocalHost, QString::fromStdString(serverPort("postgresql")).toUShort());
            connect(client, &QTcpSocket::readyRead, server, [=] { server->write(client->readAll()); });
            connect(server, &QTcpSocket::readyRead, client,
                    [=, &received] { received += client->write(server->readAll()); });
        });
        write(jobFile, fmt::format(R"({{"format": 1, "nodes": [{}], "connections": {{"dw": {{"driver": "postgresql",
            "host": "127.0.0.1", "port": "{}", "user": "admin", "database": "{}"}}}}}})",
                                   nodes, relay.serverPort(), database().name()));
        auto running = std::async(std::launch::async, [this] { return run(); });
        while (running.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
            QCoreApplication::processEvents();
            std::this_thread::yield();
        }
        expect(running.get(), outcome);
        return received;
    }

private slots:
    void rowsStayOnTheServer() {
        constexpr qint64 sizeOfRows = 50'000LL * 32;
        sql("CREATE TABLE s AS SELECT n AS k, md5(n::text) AS v FROM generate_series(1, 50000) n");
        const std::string nodes = tableSource("in", "s") + ", " + tableTarget("t", "in", byKey);
        tuning.pushesDown = true;
        QCOMPARE_LT(bytesReceived(nodes, "done t +50000 ~0 -0"), sizeOfRows / 20);
        tuning.pushesDown = false;
        QCOMPARE_GT(bytesReceived(nodes, "done t +0 ~0 -0"), sizeOfRows);
    }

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

    void noStageOutlivesItsRun() {
        setLoad("k,v\n1,a\n", byKey);
        expect(pushed(), "done t +1 ~0 -0");
        setLoad("k,v\n2,b\n", byKey + R"(, "post_sql": ["SELECT 1 / 0"])");
        expect(pushed(), failed({"division by zero"}));
        expect(sql("SELECT count(*) FROM pg_class WHERE starts_with(relname, 'mw_')"), "0\n");
    }

    void stagingNeedsNoRightToCreateTables() {
        sql("CREATE TABLE t (k text PRIMARY KEY, v text); GRANT ALL ON t TO pg_monitor");
        write("in.csv", "k,v\n1,a\n");
        setJob({csvSource("in"), tableTarget("t", "in", byKey)});
        sql("ALTER DATABASE " + database().name() + " SET role = pg_monitor");
        const std::string outcome = pushed();
        sql("SET role = none; ALTER DATABASE " + database().name() + " RESET role");
        expect(outcome, "done t +1 ~0 -0");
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
