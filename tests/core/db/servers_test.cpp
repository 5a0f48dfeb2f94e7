// What every database server must do: limits, schemas, locks, stops and lost connections.
#include "core/engine/source_cache.h"
#include "tests/support/loading.h"

#include <fmt/core.h>

#include <future>

using namespace mw;
using namespace mw::test;

class ServersTest : public LoadingTest {
    Q_OBJECT

private slots:
    void nothingIsRoundedOrCut();
    void otherTypesPassThrough();
    void schemas();
    void counterStaysAhead();
    void functionInAQueryCannotWrite();
    void lockOfAnotherProgram();
    void otherWritersWait();
    void stopEndsTheQueryOnTheServer();
    void connectionLostInMidRead();
    void connectionLostInMidWrite();
    void errorInMidRead();
    void unfinishedReadLeavesTheConnectionUsable();

private:
    Words drivers() const override { return {"postgresql", "mysql", "odbc"}; }

    /// The numbers of the other sessions on this database, a line each.
    std::string sessions(const std::string& running = {}) {
        return sql(fmt::format(
            fmt::runtime(isMysql() ? "SELECT id FROM information_schema.processlist WHERE db = DATABASE() AND "
                                     "id <> CONNECTION_ID() AND coalesce(info, '') LIKE '%{}%'"
                                   : "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND "
                                     "pid <> pg_backend_pid() AND query LIKE '%{}%'"),
            running));
    }

    void killSessions() {
        for (const QString& id : QString::fromStdString(sessions()).split(QChar::LineFeed, Qt::SkipEmptyParts)) {
            sql((isMysql() ? "KILL " + id : "SELECT pg_terminate_backend(" + id + ", 60000)").toStdString());
        }
    }

    std::string sleep() const { return isMysql() ? "SELECT sleep(3000) AS n" : "SELECT 1 AS n FROM pg_sleep(3000)"; }

    /// Runs the job, and calls `meanwhile` once the server has begun to sleep for it.
    std::string runAsleep(const std::function<void(std::stop_source&)>& meanwhile) {
        std::stop_source stop;
        Request asked = request();
        asked.stop = stop.get_token();
        auto running = std::async(std::launch::async, [&] { return mw::run(asked); });
        const std::string asleep = isMysql() ? "SELECT 1 FROM information_schema.processlist WHERE db = DATABASE() "
                                               "AND state = 'User sleep'"
                                             : "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() "
                                               "AND wait_event = 'PgSleep'";
        while (running.wait_for(std::chrono::milliseconds(10)) != std::future_status::ready) {
            if (!sql(asleep).empty()) {
                meanwhile(stop);
                break;
            }
        }
        return outcome(running.get());
    }

    /// Far more than fits in the buffers on the way.
    std::string manyRows() {
        expect(load("n\n" + repeated("1\n", 600)), "done t +600 ~0 -0");
        return "SELECT repeat(a.n, 200) AS v FROM t a, t b";
    }
};

void ServersTest::nothingIsRoundedOrCut() {
    sql(fmt::format("CREATE TABLE t (k integer, small smallint, name varchar(3), code char(3), price decimal(4,2), "
                    "wide decimal(50,2), single {}, ts {}(1))",
                    isMysql() ? "float" : "real", isMysql() ? "datetime" : "timestamp"));
    for (const auto& [column, value] :
         std::vector<std::pair<std::string, std::string>>{{"k", "2147483648"},
                                                          {"small", "-32769"},
                                                          {"name", "abcd"},
                                                          {"name", "abc "},
                                                          {"code", "abcd"},
                                                          {"price", "1.005"},
                                                          {"price", "100"},
                                                          {"wide", "0.001"},
                                                          {"single", "16777217"},
                                                          {"ts", "2024-01-01 00:00:00.25"}}) {
        expect(load(fmt::format("{}\n\"{}\"\n", column, value)), failed({"in.csv line 2", column, value}));
    }
    const std::string rows = "k,small,name,code,price,wide,single,ts\n2147483647,-32768,é🙂é,a,-99.99," +
                             repeated("9", 48) + ".25,0.1234567,2024-01-01 00:00:00.5\n";
    expect(load(rows, byKey), "done t +1 ~0 -0");
    expect(run(), "done t +0 ~0 -0");
    expect(select("SELECT * FROM t"), rows);
}

void ServersTest::otherTypesPassThrough() {
    sql(fmt::format("CREATE TABLE s (k uuid, doc json, clock time(3), bytes {})", isMysql() ? "blob" : "bytea"));
    const std::string rows = "k,doc,clock,bytes\n00000000-0000-0000-0000-000000000000,\"{\"\"a\"\":  [1.10]}\","
                             "23:59:59.125,\\x00ff5c27\n123e4567-e89b-12d3-a456-426614174000,,,\\x\n";
    write("in.csv", rows);
    setJob({csvSource("in"), tableTarget("s", "in")});
    expect(run(), "done s +2 ~0 -0");
    setJob({tableSource("in", "s"), tableTarget("t", "in", byKey)});
    expect(run(), "done t +2 ~0 -0");
    expect(run(), "done t +0 ~0 -0");
    expect(select("SELECT * FROM t ORDER BY clock IS NULL"), rows);
    expect(sql("SELECT octet_length(bytes) FROM t ORDER BY 1"), "0\n4\n");
    // Other spellings of the same values are no change.
    expect(load("k,clock\n123E4567E89B12D3A456426614174000,10:00\n", byKey), "done t +0 ~1 -0");
    expect(run(), "done t +0 ~0 -0");
}

void ServersTest::schemas() {
    const std::string schema = "Other " + database().name();
    sql(fmt::format(R"(CREATE SCHEMA "{}"; CREATE TABLE t (k integer))", schema));
    write("in.csv", "k,v\n1,a\n");
    const auto into = [&](const std::string& table) {
        setJob({csvSource("in"), node("t", "table_target",
                                      R"("input": "in", "connection": "dw", "table": )" + json(table) + ", " + byKey)});
        return run();
    };
    expect(into(schema + ".t"), "done t +1 ~0 -0");
    write("in.csv", "k,v\n1,b\n");
    expect(into("\"other " + database().name() + "\".T"), "done t +0 ~1 -0");
    expect(sql(fmt::format(R"(SELECT * FROM t; SELECT * FROM "{}".t)", schema)), "1,b\n");
    expect(into("absent.t"), mentions({"no schema", "absent"}));
}

void ServersTest::counterStaysAhead() {
    sql(fmt::format("CREATE TABLE t (sk integer {} PRIMARY KEY, k text, v varchar(9) DEFAULT 'none')",
                    isMysql() ? "AUTO_INCREMENT" : "GENERATED ALWAYS AS IDENTITY"));
    expect(load("k\na\nb\n", byKey + R"(, "surrogate_key": "sk")"), "done t +2 ~0 -0");
    sql("INSERT INTO t (k) VALUES ('c')");
    setLoad("k\nd\n");
    const std::string rows = "1,a,none\n2,b,none\n3,c,none\n4,d,none\n";
    expect(preview("t.table"), "sk,k,v\n" + rows);
    expect(run(), "done t +1 ~0 -0");
    expect(sql("SELECT * FROM t ORDER BY sk"), rows);
}

void ServersTest::functionInAQueryCannotWrite() {
    sql("CREATE TABLE log (n integer)");
    sql(isMysql() ? "CREATE FUNCTION f() RETURNS integer BEGIN INSERT INTO log VALUES (1);RETURN 1;END"
                  : "CREATE FUNCTION f() RETURNS integer LANGUAGE sql AS 'INSERT INTO log VALUES (1) RETURNING n'");
    setJob({querySource("SELECT f() AS n"), tableTarget("t", "in")});
    const Expected isRefused = isMysql() ? refused({"READ ONLY"}) : failed({"read-only"});
    expect(preview("in"), isRefused);
    expect(run(), isRefused);
    expect(tables() + sql("SELECT * FROM log"), "log\n");
}

void ServersTest::lockOfAnotherProgram() {
    sql("CREATE TABLE t (k integer PRIMARY KEY, v integer); INSERT INTO t VALUES (1, 1); BEGIN; UPDATE t SET v = 2");
    setLoad("k,v\n1,2\n", byKey);
    expect(preview("t"), "k,v,row_flag\n1,2,update\n");
    expect(run(), failed({"locked", "lock_timeout"}));
    sql("COMMIT");
    expect(run(), "done t +0 ~0 -0");
}

void ServersTest::otherWritersWait() {
    sql("CREATE TABLE t (k integer PRIMARY KEY, v integer); INSERT INTO t VALUES (1, 1)");
    sql(isMysql() ? "SET innodb_lock_wait_timeout = 0" : "SET lock_timeout = 1");
    setLoad("k,v\n1,1\n", byKey + ", \"pre_sql\": [" + json(sleep()) + ']');
    expect(runAsleep([&](std::stop_source& stop) {
               const auto stopper = qScopeGuard([&] { stop.request_stop(); });
               expect(sql("SELECT * FROM t"), "1,1\n");
               QVERIFY_THROWS_EXCEPTION(std::runtime_error, sql("UPDATE t SET v = 2"));
               QVERIFY_THROWS_EXCEPTION(std::runtime_error, sql("INSERT INTO t VALUES (2, 2)"));
           }),
           {"stopped", {}});
}

void ServersTest::stopEndsTheQueryOnTheServer() {
    const auto stopNow = [](std::stop_source& stop) { stop.request_stop(); };
    setJob({querySource(sleep()), tableTarget("t", "in")});
    expect(runAsleep(stopNow), {"stopped", {}});
    setLoad("k\n1\n", "\"post_sql\": [" + json(sleep()) + ']');
    expect(runAsleep(stopNow), {"stopped", {}});
    QTRY_VERIFY_WITH_TIMEOUT(sessions("sleep").empty(), 60'000);
    expect(tables(), "");
}

void ServersTest::connectionLostInMidRead() {
    setJob({querySource(manyRows())});
    PreviewOptions options{.port = Wire::parse("in")};
    options.onRows = [&, isFirst = true](const Batch& /*rows*/) mutable {
        if (std::exchange(isFirst, false)) {
            killSessions();
        }
        return true;
    };
    expect(outcome(mw::preview(request(), options)), failed({"Cannot reach \"dw\""}));
}

void ServersTest::connectionLostInMidWrite() {
    sql("CREATE TABLE t (k integer); INSERT INTO t VALUES (1)");
    setLoad("k\n2\n", R"("mode": "replace", "post_sql": [)" + json(sleep()) + ']');
    expect(runAsleep([&](std::stop_source& /*stop*/) { killSessions(); }), failed({"Cannot reach \"dw\""}));
    expect(sql("SELECT * FROM t"), "1\n");
}

void ServersTest::errorInMidRead() {
    sql("CREATE TABLE s (n bigint PRIMARY KEY); INSERT INTO s VALUES (1), (2), (9223372036854775807)");
    setJob({querySource("SELECT n + 1 AS m FROM s"), tableTarget("t", "in")});
    expect(run(), failed({"out of range"}));
    expect(tables(), "s\n");
}

void ServersTest::unfinishedReadLeavesTheConnectionUsable() {
    setJob({querySource(manyRows()), tableSource("next", "t")});
    SourceCache cache;
    cache.setRowCap(10);
    const Report report = mw::preview(request(), {.port = Wire::parse("in"), .wholeJob = true, .cache = &cache});
    expect(outcome(report), "done");
    QVERIFY(report.find("in")->capped && report.find("next")->capped);
}

QTEST_GUILESS_MAIN(ServersTest)
#include "servers_test.moc"
