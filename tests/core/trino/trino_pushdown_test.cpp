// Jobs that run inside Trino mean what they mean locally.
#include "core/nodes/sources/job_marks.h"
#include "tests/support/loading.h"

#include <fmt/core.h>

using namespace mw;
using namespace mw::test;

class TrinoPushdownTest : public LoadingTest {
    Q_OBJECT

private slots:
    void init() {
        use("trino");
        tuning = {.pushesDown = true};
    }
    void valuesSurviveStagingAndHashAlike();
    void keysMatchAlike();
    void textIsReadAlike();
    void narrowColumns();
    void whatWouldBeRoundedFails();
    void replaceIsOneCommit();
    void marks();
    void twoTargetsOnOneTable();
    void satelliteFromTable();
    void longChainStaysWithinTheStageLimit();
    void stagesMoreThanOneStatementHolds();

private:
    Words drivers() const override { return {"trino"}; }

    void expectAsLocally(const std::string& port, std::source_location place = std::source_location::current()) {
        tuning.pushesDown = false;
        const std::string local = preview(port);
        tuning.pushesDown = true;
        QVERIFY2(!local.starts_with("failed") && !local.starts_with("refused"), local.c_str());
        expect(preview(port), local, place);
    }
};

void TrinoPushdownTest::valuesSurviveStagingAndHashAlike() {
    write("in.csv",
          "t,i,d,f,b,day,at,tz,p\n"
          "\"it's \\ \"\"é😀\"\"\n\",-9223372036854775808,1234567890123456789012345678.0123456789,2e23,true,"
          "0001-01-01,9999-12-31 23:59:59.999999,2024-01-01 00:00:00.10+01,1.50\n"
          "ß ,0,-0.5,NaN,false,2024-02-29,2020-01-10 00:00:10,2020-01-10 00:00:00Z,100\n"
          "a,1,0,0.30000000000000004,,,,,0.0000001\nb,,,1e16,,,,,\nc,,,-1e-5,,,,,\nd,,,1000,,,,,\ne,,,0,,,,,\n"
          "f,,,-Infinity,,,,,\ng,,,0.0001,,,,,\nh,,,9007199254740993,,,,,\ni,,,,,,,,\n");
    const std::string source = csvSource("in", R"j("types": {"i": "integer", "d": "decimal(38,10)", "f": "float",
        "b": "boolean", "day": "date", "at": "timestamp", "tz": "timestamptz", "p": "decimal"})j");
    for (const char* hash : {"exact", "automate_dv", "datavault4dbt"}) {
        setJob({source, node("h", "hub_target",
                             fmt::format(R"("input": "in", "connection": "dw", "table": "h", "key": "hk",
            "keys": ["t", "i", "d", "f", "b", "day", "at", "tz", "p"], "match_nulls": true, "hash": "{}")",
                                         hash))});
        expectAsLocally("h");
    }
}

void TrinoPushdownTest::keysMatchAlike() {
    write("in.csv", "k,f\nΟΔΟΣ,NaN\n İ,-0\nı,1\nµ\xc2\xa0,Infinity\na,\n");
    write("ref.csv", "k,f,v\nοδος,NaN,1\ni,0,2\nΜ,5,3\nİ,Infinity,4\n");
    const std::string types = R"("types": {"f": "float"})";
    for (const std::string& find :
         {lookup("static", R"("keys": ["k"], "ignore_case": true, "trim": true, "returns": ["v"])"),
          lookup("static", R"("keys": ["f"], "returns": ["v"])"),
          lookup("range", R"("keys": [], "at": "f", "from": "f", "returns": ["v"])")}) {
        setJob({csvSource("in", types), csvSource("ref", types), find});
        expectAsLocally("find");
    }
}

void TrinoPushdownTest::textIsReadAlike() {
    sql("CREATE TABLE t AS SELECT '2024-02-29 00:00' a, '2024-02-29T01:02:03.5' b, '2024-02-29T01:02Z' c, "
        "'2024-02-29 01:02:03-03' d, '-007' e, '1.25' f, ' Yes' g, X'00ff' h, TIME '01:02:03.456789' i");
    setJob({tableSource("in", "t", R"("types": {"a": "date", "b": "timestamp", "c": "timestamptz", "d": "timestamptz",
                                                "e": "integer", "f": "decimal", "g": "boolean"})")});
    expectAsLocally("in");
}

void TrinoPushdownTest::narrowColumns() {
    sql(R"(CREATE TABLE t (k integer, r real, u uuid, b varbinary, "a time" time(6), n varchar NOT NULL))");
    const std::string header = "K,r,u,b,A Time,n\n";
    expect(load(header + "1,0.1,{A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11},\\x00FF,01:02:03.456789,x\n", byKey),
           "done t +1 ~0 -0");
    expect(run(), "done t +0 ~0 -0");
    expect(load(header + "1,0.2,a0eebc999c0b4ef8bb6d6bb9bd380a12,ab,01:02:03.000001,y\n", byKey), "done t +0 ~1 -0");
    expect(sql("SELECT * FROM t"), "1,0.2,a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a12,\\x6162,01:02:03.000001,y\n");
    expect(load(header + "3000000000,,,,,x\n", byKey), failed({"out of its range"}));
    expect(load(header + "2,0.123456789012,,,,x\n", byKey), failed({"would be rounded"}));
}

void TrinoPushdownTest::whatWouldBeRoundedFails() {
    write("in.csv", "p\n0.12345678901234567\n");
    setJob(
        {csvSource("in", R"("types": {"p": "decimal"})"), node("s", "select", R"("input": "in", "columns": ["p"])")});
    expect(preview("s"), failed({"0.12345678901234567", "more than 16 decimals"}));
    expect(select("SELECT TIMESTAMP '2024-01-01 00:00:00.123456789' a"), failed({"beyond the microsecond"}));
    expect(select("SELECT ARRAY[1] a"), refused({"in", "json_format"}));
}

void TrinoPushdownTest::replaceIsOneCommit() {
    sql("CREATE TABLE t (k varchar) WITH (partitioning = ARRAY['k']); INSERT INTO t VALUES 'a', 'a', 'b', NULL");
    const std::string commits = R"(SELECT count(*) FROM "t$snapshots")";
    const int before = std::stoi(sql(commits));
    expect(load("k\na\nc\nc\n", R"("mode": "replace")"), "done t +3 ~0 -4");
    expect(sql("SELECT k FROM t ORDER BY 1; " + commits), fmt::format("a\nc\nc\n{}\n", before + 1));
    expect(load("k\n", R"("mode": "replace")"), "done t +0 ~0 -3");
    expect(sql("SELECT k FROM t"), "");
}

void TrinoPushdownTest::marks() {
    sql("CREATE TABLE s AS SELECT * FROM (VALUES (1, DATE '2024-01-01'), (2, DATE '2024-01-05')) v (k, day)");
    setJob({tableSource("in", "s", R"("incremental": {"column": "day"})"), tableTarget("t", "in", byKey)});
    expect(run(), "done t +2 ~0 -0");
    sql("INSERT INTO s VALUES (3, DATE '2024-01-02'), (4, DATE '2024-01-06')");
    expect(run(), "done t +1 ~0 -0");
    sql("CREATE OR REPLACE TABLE t (k bigint, day date)");
    expect(run(), "done t +4 ~0 -0");
    expect(sql("SELECT target_table, mark FROM mapwright_marks"), "t,2024-01-06\n");

    sql("DELETE FROM t");
    resetMarks(request(), "in", "2024-01-04");
    expect(run(), "done t +2 ~0 -0");
    resetMarks(request(), std::nullopt, std::nullopt);
    expect(run(), "done t +2 ~0 -0");
}

void TrinoPushdownTest::twoTargetsOnOneTable() {
    sql("CREATE TABLE s AS SELECT * FROM (VALUES ('a', 'b'), ('b', 'c')) v (buyer, seller)");
    const auto hub = [](const char* role, const char* input) {
        return node(role, "hub_target",
                    fmt::format(R"("input": "{1}", "connection": "dw", "table": "t",
            "keys": [{{"from": "{0}", "to": "party"}}], "key": "party_key", "key_as": "{0}_key")",
                                role, input));
    };
    setJob({tableSource("in", "s"), hub("buyer", "in"), hub("seller", "buyer")});
    expect(run(), "done buyer +2 ~0 -0 seller +1 ~0 -0");
    expect(sql("SELECT count(*), count(DISTINCT party), count(DISTINCT party_key) FROM t"), "3,3,3\n");
}

void TrinoPushdownTest::satelliteFromTable() {
    sql("CREATE TABLE s AS SELECT k, v, TIMESTAMP '2024-01-01 00:00:00.000000' + n * INTERVAL '1' DAY at "
        "FROM (VALUES (1, 'A', 0), (1, 'A', 1), (1, 'B', 2), (1, 'B', 2), (1, 'A', 3)) v (k, v, n)");
    setJob({tableSource("in", "s"), node("t", "satellite_target", R"("input": "in", "connection": "dw", "table": "t",
        "keys": ["k"], "columns": ["v"], "load_time": {"from": "at", "to": "load_dttm"})")});
    expect(run(), "done t +3 ~0 -0");
    expect(sql("SELECT v FROM t ORDER BY load_dttm"), "A\nB\nA\n");
}

void TrinoPushdownTest::longChainStaysWithinTheStageLimit() {
    sql("CREATE TABLE r AS SELECT '1' k, 'a' v");
    write("in.csv", "k\n1\n2\n");
    Words nodes{csvSource("in"), tableSource("ref", "r")};
    for (int at = 1; at <= 8; ++at) {
        const std::string before = at == 1 ? "in" : fmt::format("u{}", at - 1);
        nodes.push_back(node(fmt::format("u{}", at), "union", fmt::format(R"("input": ["{0}", "{0}"])", before)));
    }
    setJob(nodes);
    expectAsLocally("u8");
}

void TrinoPushdownTest::stagesMoreThanOneStatementHolds() {
    std::string rows = "k,v\n";
    for (int row = 0; row < 3000; ++row) {
        rows += fmt::format("{},{}\n", row % 1000, std::to_string(row) + std::string(400, '\''));
    }
    expect(load(rows, byKey), "done t +1000 ~0 -0");
    expect(sql("SELECT min(CAST(rtrim(v, '''') AS integer)) FROM t"), "2000\n");
}

QTEST_GUILESS_MAIN(TrinoPushdownTest)
#include "trino_pushdown_test.moc"
