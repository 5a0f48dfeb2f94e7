// Trino as a source, a reference and a parameter's query.
#include "core/db/database.h"
#include "core/db/drivers.h"
#include "tests/support/loading.h"
#include "tests/support/test_servers.h"

#include <fmt/core.h>

#include <thread>

using namespace mw;
using namespace mw::test;

class TrinoSourceTest : public LoadingTest {
    Q_OBJECT

private slots:
    void valuesAreExact();
    void timesAreNeitherRoundedNorGuessed();
    void parametersAreValues();
    void queryCannotWrite();
    void tablesAndViews();
    void manyPages();
    void passwordAndTls();
    void stopCancels();
    void localRunIsRefusedWithTheWayOut();

private:
    Words drivers() const override { return {"trino"}; }
};

void TrinoSourceTest::valuesAreExact() {
    expect(select("SELECT 9223372036854775807 a, -9223372036854775808 b, 12345678901234567890123456789012345.678 c, "
                  "0.0000000001 d, 0.1e0 + 0.2e0 e, 1e300 f, REAL '0.1' g, nan() h, -infinity() i, true j"),
           "a,b,c,d,e,f,g,h,i,j\n9223372036854775807,-9223372036854775808,12345678901234567890123456789012345.678,"
           "0.0000000001,0.30000000000000004,1e+300,0.1,NaN,-Infinity,true\n");
    expect(select("SELECT CAST('a' AS char(4)) a, 'b ' b, X'00ff' c, 'é😀\\' d, NULL e, TIME '01:02:03.456789' f, "
                  "ARRAY['x', NULL] g, MAP(ARRAY['k'], ARRAY[ARRAY[1, 2]]) h"),
           "a,b,c,d,e,f,g,h\na,b ,\\x00ff,é😀\\,,01:02:03.456789,\"[\"\"x\"\",null]\",\"{\"\"k\"\":[1,2]}\"\n");
}

void TrinoSourceTest::timesAreNeitherRoundedNorGuessed() {
    expect(
        select("SELECT DATE '0001-01-01' a, TIMESTAMP '2024-02-29 23:59:59.999999' b, "
               "TIMESTAMP '2024-01-01 00:00:00.123456000' c, TIMESTAMP '2024-07-01 12:00:00.000001 Europe/Berlin' d, "
               "TIMESTAMP '2024-07-01 12:00:00 -03:30' e, TIMESTAMP '2024-07-01 12:00:00 UTC' f"),
        "a,b,c,d,e,f\n0001-01-01,2024-02-29 23:59:59.999999,2024-01-01 00:00:00.123456,"
        "2024-07-01 10:00:00.000001+00,2024-07-01 15:30:00+00,2024-07-01 12:00:00+00\n");
    const std::string nanos = "SELECT TIMESTAMP '2024-01-01 00:00:00.123456789' a";
    expect(select(nanos), failed({"00:00:00.123456789"}));
    setJob({node("in", "table_source", R"("connection": "dw", "types": {"a": "text"}, "query": )" + json(nanos))});
    expect(preview("in"), "a\n2024-01-01 00:00:00.123456789\n");
    expect(select("SELECT TIMESTAMP '2024-10-27 01:30:00 UTC' AT TIME ZONE 'Europe/Berlin' a"),
           failed({"2024-10-27 02:30:00 Europe/Berlin", "AT TIME ZONE 'UTC'"}));
}

void TrinoSourceTest::parametersAreValues() {
    given["run_time"] = "2024-01-02 03:04:05.000006";
    expect(select("WITH w AS (SELECT :t t, ':t ?' u) SELECT t, u, :n + 1 n, :d d, :run_time r, :q q FROM w -- :no",
                  R"({"t": "it's ? \\' --", "n": 41, "d": 1.25,
                      "q": {"connection": "dw", "query": "SELECT TIMESTAMP '2024-01-01 01:00:00 +01:00'"}})"),
           "t,u,n,d,r,q\nit's ? \\' --,:t ?,42,1.25,2024-01-02 03:04:05.000006,2024-01-01 00:00:00+00\n");
}

void TrinoSourceTest::queryCannotWrite() {
    expect(select("CREATE TABLE t AS SELECT 1 a"), refused({"change nothing"}));
    expect(select("SELECT :p p", R"({"p": {"connection": "dw", "query": "CREATE TABLE t AS SELECT 1 a"}})"),
           mentions({"change nothing"}));
    expect(sql("SHOW TABLES"), "");
    expect(select("SELECT nope"), refused({"Trino says", "nope"}));
}

void TrinoSourceTest::tablesAndViews() {
    sql(R"(CREATE TABLE people AS SELECT 1 id, 'Ann' "order"; CREATE VIEW v AS SELECT id FROM people)");
    write("in.csv", "ID\n1\n2\n");
    for (const std::string& name : {std::string("People"), "lake." + database().name() + ".people"}) {
        setJob(
            {csvSource("in"), tableSource("ref", name), lookup("static", R"("keys": ["id"], "returns": ["order"])")});
        expect(preview("find"), "ID,order\n1,Ann\n2,\n");
    }
    setJob({tableSource("in", "v")});
    expect(preview("in"), "id\n1\n");
    setJob({tableSource("in", "v"), tableTarget("v", "in")});
    expect(check(), mentions({"is a view"}));
    setJob({tableSource("in", "peple")});
    expect(check(), mentions({"no table", "people"}));
    setJob({tableSource("in", "system.runtime.nodes"),
            node("n", "aggregate", R"j("input": "in", "columns": [{"name": "n", "value": "count(*)"}])j")});
    expect(preview("n"), "n\n2\n");
}

void TrinoSourceTest::manyPages() {
    setJob({querySource("SELECT a * 1000 + b k, lpad('', 20, 'x') t FROM UNNEST(sequence(0, 299)) x (a), "
                        "UNNEST(sequence(1, 1000)) y (b)"),
            node("n", "aggregate", R"j("input": "in", "columns": [{"name": "n", "value": "sum(k)"}])j")});
    expect(preview("n"), "n\n45000150000\n");
}

void TrinoSourceTest::passwordAndTls() {
    const auto logIn = [&](const std::string& password, const std::string& authority, const std::string& more = {}) {
        qputenv("MAPWRIGHT_PASSWORD_DW", password.c_str());
        connectionChanges = fmt::format(R"("port": "{}", "user": "loader", "tls_ca": {}{})", trinoFact("tls_port"),
                                        json(authority.empty() ? "" : trinoFile(authority)), more);
        std::string answer = select("SELECT current_user u");
        qunsetenv("MAPWRIGHT_PASSWORD_DW");
        return answer;
    };
    const std::string password = trinoFact("password");
    expect(logIn(password, "ca.pem"), "u\nloader\n");
    expect(logIn("wrong", "ca.pem"), mentions({"Cannot reach", "does not let the user in"}));
    expect(logIn(password, "stranger.pem"), mentions({"Cannot reach", "certificate"}));
    expect(logIn(password, ""), mentions({"Cannot reach", "certificate"}));
    expect(logIn(password, "ca.pem", R"(, "host": "localhost")"), mentions({"Cannot reach", "host name"}));
    expect(logIn(password, "", R"(, "tls": "require")"), "u\nloader\n");
}

void TrinoSourceTest::stopCancels() {
    const std::string mine = " FROM system.runtime.queries WHERE query LIKE 'SELECT sum(%" + database().name() + "%'";
    const std::stop_source stop;
    const auto trino =
        openDatabase({.driver = "trino", .host = "127.0.0.1", .port = trinoFact("port")}, {stop.get_token()});
    const std::jthread stopper([&] {
        const auto watcher = openDatabase({.driver = "trino", .host = "127.0.0.1", .port = trinoFact("port")}, {});
        Patience().waitFor("", [&] { return !watcher->rowsOf("SELECT 1" + mine + " AND state = 'RUNNING'").empty(); });
        stop.request_stop();
    });
    QVERIFY_THROWS_EXCEPTION(Stopped, trino->rowsOf("SELECT sum(a + b + c) " + database().name() +
                                                    " FROM UNNEST(sequence(1, 9999)) x (a), UNNEST(sequence(1, 9999)) "
                                                    "y (b), UNNEST(sequence(1, 9999)) z (c)"));
    QTRY_COMPARE(sql("SELECT error_code" + mine), "USER_CANCELED\n");
}

void TrinoSourceTest::localRunIsRefusedWithTheWayOut() {
    expect(load("k\n1\n"), refused({"--pushdown"}));
    expect(sql("SHOW TABLES"), "");
}

QTEST_GUILESS_MAIN(TrinoSourceTest)
#include "trino_source_test.moc"
