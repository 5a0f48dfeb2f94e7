// What must come out the same on every kind of database.
#include "tests/support/loading.h"

#include <fmt/core.h>

#include <future>

using namespace mw;
using namespace mw::test;

class EveryDatabaseTest : public LoadingTest {
    Q_OBJECT

private slots:
    void extremesSurvive();
    void textSurvives();
    void emptyIsNotNull();
    void createdKeysMatchExactly();
    void awkwardNames();
    void parametersAreValues();
    void typedParametersFindTheirRow();
    void failedLoadLeavesNothing();
    void previewAndDryRunWriteNothing();
    void queryCannotWrite();
    void statementCannotCommit();
    void runsTakeTurns();
    void viewIsReadButNotWritten();
    void lookupsAgainstTables();
    void snapshotDeletesOnlyWhenWhole();
    void fewKeysAgainstManyRows();
    void controlTableMovesWithTheLoad();

private:
    /// A line for each number, in which it stands for {0}.
    static std::string numbered(int first, int last, const char* line) {
        std::string rows;
        for (int number = first; number <= last; ++number) {
            rows += fmt::format(fmt::runtime(line), number);
        }
        return rows;
    }
};

void EveryDatabaseTest::extremesSurvive() {
    const std::string rows = "k,d,f,ts,tz,b\n"
                             "-9223372036854775808,-9999999999999999999999999999.9999999999,-2.5,0001-01-01 00:00:00,"
                             "1970-01-01 00:00:01+00,false\n"
                             "9223372036854775807,0.0000000001,0.1,2024-10-27 02:30:00.000001,"
                             "2038-01-19 03:14:07.999999+00,true\n";
    const std::string types = R"json({"k": "integer", "d": "decimal(38,10)", "f": "float", "ts": "timestamp",
                                      "tz": "timestamptz", "b": "boolean"})json";
    expect(load(rows, byKey, types), "done t +2 ~0 -0");
    expect(load(rows, byKey), "done t +0 ~0 -0");
    expect(select("SELECT * FROM t ORDER BY k"), rows);
    const std::string floats = "k,f\n1,1.7976931348623157e308\n2,2.2250738585072014e-308\n3,1.2345678901234567e-4\n";
    expect(load(floats, byKey), "done t +3 ~0 -0");
    expect(run(), "done t +0 ~0 -0");
}

void EveryDatabaseTest::textSurvives() {
    const std::string rows = "k,v\n1,007\n2,NULL\n3,\\N\n4,a\tb\\\n5,\"two\nlines\r\"\n6,\"'\"\"; --\"\n7,ž日本🙂\n8," +
                             repeated("é🙂x", 100'000) + "\n9,\\.\n";
    expect(load(rows, byKey), "done t +9 ~0 -0");
    expect(run(), "done t +0 ~0 -0");
    expect(select("SELECT * FROM t ORDER BY k"), rows);
}

void EveryDatabaseTest::emptyIsNotNull() {
    sql("CREATE TABLE s (k integer, v varchar(5)); INSERT INTO s VALUES (1, ''), (2, NULL), (3, ' ')");
    setJob({tableSource("in", "s"), tableTarget("t", "in", byKey)});
    expect(run(), "done t +3 ~0 -0");
    expect(sql("SELECT k, length(v) FROM t ORDER BY k"), "1,0\n2,\n3,1\n");
    sql("UPDATE s SET v = CASE k WHEN 2 THEN '' WHEN 3 THEN '' END");
    expect(run(), "done t +0 ~3 -0");
    expect(sql("SELECT k, length(v) FROM t ORDER BY k"), "1,\n2,0\n3,0\n");
}

void EveryDatabaseTest::createdKeysMatchExactly() {
    expect(load("k,v\na,1\nA,2\n\"a \",3\ná,4\n", byKey), "done t +4 ~0 -0");
    expect(load("k,v,row_flag\nA,5,update\na,,delete\n", R"("mode": "flags", "keys": ["k"])"), "done t +0 ~1 -1");
    expect(sql("SELECT * FROM t ORDER BY v"), "a ,3\ná,4\nA,5\n");
}

void EveryDatabaseTest::awkwardNames() {
    const std::string header = "Order,\"a \"\"b\"\" `c`\",x?:y,größe\n";
    write("in.csv", header + "1,2,3,4\n");
    setJob({csvSource("in"), tableTarget("Select", "in", R"("mode": "upsert", "keys": ["Order"])")});
    expect(run(), "done Select +1 ~0 -0");
    write("in.csv", header + "1,5,6,7\n");
    expect(run(), "done Select +0 ~1 -0");
    expect(tables(), "Select\n");
    setJob({tableSource("in", "SELECT")});
    expect(preview("in"), header + "1,5,6,7\n");
}

void EveryDatabaseTest::parametersAreValues() {
    expect(load("k\nit's \\ :p ?\nother\n"), "done t +2 ~0 -0");
    const std::string query = "SELECT k, ':p' AS c FROM t /* :absent */ WHERE k = :p -- :absent";
    expect(select(query, R"({"p": "it's \\ :p ?"})"), "k,c\nit's \\ :p ?,:p\n");
    expect(select(query, R"({"p": "x' OR 'a' = 'a"})"), "k,c\n");
}

void EveryDatabaseTest::typedParametersFindTheirRow() {
    const std::string types = R"json({"i": "integer", "d": "decimal(9,2)", "f": "float", "b": "boolean",
                                      "day": "date", "ts": "timestamp", "tz": "timestamptz"})json";
    expect(load("k,i,d,f,b,day,ts,tz\n"
                "a,9007199254740993,1.25,0.1,true,2024-02-29,2024-01-01 10:00:00.05,2024-01-01 10:00:00.5+02\n"
                "b,9007199254740992,1.2,0.2,false,2024-02-28,2024-01-01 10:00:00.5,2024-01-01 10:00:00.5+00\n",
                {}, types),
           "done t +2 ~0 -0");
    for (const char* column : {"i", "d", "f", "b", "day", "ts", "tz"}) {
        expect(select(fmt::format("SELECT k FROM t WHERE {} = :p", column),
                      fmt::format(R"({{"p": {{"connection": "dw", "query": "SELECT {} FROM t WHERE k = 'a'"}}}})",
                                  column)),
               "k\na\n");
    }
}

void EveryDatabaseTest::failedLoadLeavesNothing() {
    sql("CREATE TABLE old (n integer); INSERT INTO old VALUES (0); CREATE TABLE t (n integer CHECK (n <> 7777))");
    write("in.csv", "n,m\n" + numbered(1, 9000, "{0},x\n"));
    setJob({csvSource("in"), csvTarget("out", "in"), tableTarget("fresh", "in"),
            tableTarget("old", "in", R"("mode": "replace", "add_columns": true)"),
            tableTarget("t", "in", R"("columns": ["n"])")});
    expect(run(), failed({"in.csv line 7778", "\"7777\""}));
    // There a CREATE commits, and other runs may be using the table of marks by then.
    expect(tables(), isMysql() ? "mapwright_marks\nold\nt\n" : "old\nt\n");
    expect(sql("SELECT * FROM old; SELECT count(*) FROM t"), "0\n0\n");
    QVERIFY(!std::filesystem::exists(folder() / "out.csv"));
}

void EveryDatabaseTest::previewAndDryRunWriteNothing() {
    sql("CREATE TABLE log (n integer)");
    setLoad("k\na\n", R"json("pre_sql": ["INSERT INTO log VALUES (1)"])json");
    expect(check() + preview("t.table"), "k\na\n");
    QCOMPARE(runForReport({.dryRun = true}).status, Report::Status::Done);
    expect(tables() + sql("SELECT * FROM log"), "log\n");
}

void EveryDatabaseTest::queryCannotWrite() {
    sql("CREATE TABLE s (n integer); INSERT INTO s VALUES (1)");
    for (const char* query : {"DELETE FROM s", "DROP TABLE s", "SELECT 1 AS n; DELETE FROM s", "COMMIT; DELETE FROM s",
                              "WITH d AS (DELETE FROM s RETURNING n) SELECT n FROM d"}) {
        setJob({querySource(query), tableTarget("t", "in")});
        QVERIFY2(!preview("in").starts_with("n\n"), query);
        QVERIFY2(runForReport().status != Report::Status::Done, query);
        expect(tables() + sql("SELECT * FROM s"), "s\n1\n");
    }
}

void EveryDatabaseTest::statementCannotCommit() {
    sql("CREATE TABLE t (k integer)");
    for (const char* statement :
         {"COMMIT", "/* now */ commit", "DELETE FROM t WHERE k = 2; COMMIT", "CREATE TABLE u (n integer)", "BEGIN"}) {
        expect(load("k\n1\n", fmt::format(R"("post_sql": ["{}", "DELETE FROM absent"])", statement)),
               mentions({"post_sql"}));
        expect(tables() + sql("SELECT * FROM t"), "t\n");
    }
}

void EveryDatabaseTest::runsTakeTurns() {
    std::vector<Request> requests;
    for (int at = 0; at < 3; ++at) {
        const std::string id = fmt::format("in{}", at);
        write(id + ".csv", "k\n" + numbered(at * 2000 + 1, at * 2000 + 4000, "{0}\n"));
        setJob({csvSource(id), tableTarget("t", id, byKey + R"(, "surrogate_key": "sk")")});
        requests.push_back(request());
    }
    std::vector<std::future<Report>> runs;
    runs.reserve(requests.size());
    for (const Request& one : requests) {
        runs.push_back(std::async(std::launch::async, [&one] { return mw::run(one); }));
    }
    for (auto& one : runs) {
        expect(outcome(one.get()), {"done t", {}});
    }
    expect(sql("SELECT count(*), count(DISTINCT k), max(sk) FROM t"), "8000,8000,8000\n");
}

void EveryDatabaseTest::viewIsReadButNotWritten() {
    sql("CREATE TABLE s (k integer); INSERT INTO s VALUES (1), (2); CREATE VIEW t AS SELECT k FROM s WHERE k > 1");
    setJob({tableSource("in", "t")});
    expect(preview("in"), "k\n2\n");
    expect(load("k\n3\n"), refused({"t, table", "view"}));
}

void EveryDatabaseTest::lookupsAgainstTables() {
    sql("CREATE TABLE s (sk integer, k char(4), v varchar(9), since date, till date); INSERT INTO s VALUES "
        "(1, 'a', 'old', '2024-01-01', '2024-02-01'), (2, 'a', 'new', '2024-02-01', NULL), "
        "(3, 'b', 'only', '2024-01-01', NULL)");
    write("in.csv", "k,day\na,31.01.2024\na,01.02.2024\nB,01.02.2024\nb,31.12.2023\n");
    const auto find = [&](const char* type, const std::string& settings) {
        setJob({csvSource("in"), tableSource("ref", "s"), lookup(type, R"("keys": ["k"], )" + settings)});
        return preview("find");
    };
    expect(find("range", R"("at": "day", "from": "since", "to": "till", "returns": ["sk"])"),
           "k,day,sk\na,31.01.2024,1\na,01.02.2024,2\nB,01.02.2024,\nb,31.12.2023,\n");
    expect(find("static", R"("returns": ["v"])"), failed({"on_multiple", "k \"a\""}));
    sql("DELETE FROM s WHERE sk = 1");
    write("in.csv", "k,v\nb,only\nc,x\nc,y\na,z\n");
    expect(find("static", R"("returns": ["sk"])"), "k,v,sk\nb,only,3\nc,x,\nc,y,\na,z,2\n");
    expect(find("dynamic", R"("columns": ["v"], "surrogate_key": "sk")"),
           "k,v,sk,row_flag\nb,only,3,unchanged\nc,x,4,insert\nc,y,4,update\na,z,2,update\n");
}

void EveryDatabaseTest::snapshotDeletesOnlyWhenWhole() {
    const std::string snapshot = byKey + R"(, "full_snapshot": true)";
    expect(load("k,v\na,1\nb,2\nc,3\n", snapshot), "done t +3 ~0 -0");
    expect(load("k,v\n", snapshot), failed({"empty"}));
    expect(load("k,v\nc,4\nd,5\n", snapshot), "done t +1 ~1 -2");
    expect(sql("SELECT * FROM t ORDER BY k"), "c,4\nd,5\n");
}

void EveryDatabaseTest::fewKeysAgainstManyRows() {
    const std::string upsert = R"("mode": "upsert", "keys": ["k", "n"], "surrogate_key": "sk")";
    expect(load("k,n,v\n" + numbered(1, 30'000, "key{0},{0},x\n"), upsert, R"({"n": "integer"})"),
           "done t +30000 ~0 -0");
    sql(isMysql() ? "ANALYZE TABLE t" : "ANALYZE t");
    expect(load("k,n,v\nkey5,5,x\nkey6,6,y\nKEY7,7,z\n", upsert), "done t +1 ~1 -0");
    expect(sql("SELECT * FROM t WHERE v <> 'x' ORDER BY v"), "6,key6,6,y\n30001,KEY7,7,z\n");
}

void EveryDatabaseTest::controlTableMovesWithTheLoad() {
    sql("CREATE TABLE done (day date); INSERT INTO done VALUES ('2024-01-02'); CREATE TABLE s (k integer, day date); "
        "INSERT INTO s VALUES (1, '2024-01-01'), (2, '2024-01-03'), (2, '2024-01-04')");
    setJob({node("in", "table_source", R"("connection": "dw", "query": "SELECT * FROM s WHERE day > :since")"),
            tableTarget("t", "in", byKey + R"json(, "order_by": "day",
                "post_sql": ["UPDATE done SET day = (SELECT max(day) FROM t WHERE day > :since)"])json")},
           R"({"since": {"connection": "dw", "query": "SELECT day FROM done"}})");
    expect(run(), "done t +1 ~0 -0");
    expect(sql("SELECT * FROM t; SELECT * FROM done"), "2,2024-01-04\n2024-01-04\n");
}

QTEST_GUILESS_MAIN(EveryDatabaseTest)
#include "every_database_test.moc"
