// What a nightly load leans on, on every database: marks, parameters from queries, sequences, and fetching by key.
#include "core/engine/check.h"
#include "core/nodes/sources/job_marks.h"
#include "tests/support/job_test.h"

#include <random>

using namespace mw;
using namespace mw::test;

class NightlyTest : public DatabasesTest {
    Q_OBJECT

private slots:
    void readsFromTheMarkLessTheLookback();
    void failedNightMovesNoMark();
    void markStaysBehindTheRunAndNeverMovesBack();
    void eachTableHasItsOwnMark();
    void remadeTableStartsAfresh();
    void renamingKeepsTheMark();
    void queriesAndTheirParameters();
    void countersAsMarks();
    void marksAreReset();
    void rereadRowsAreRefusedWhereTheyWouldHarm();
    void parametersFromQueries();
    void indexesAreRebuilt();
    void keysFromASequence();
    void smallBatchFetchesOnlyItsKeys();
    void repeatedKeyIsFoundWithoutAUniqueIndex();
    void untrustedJobRunsNoSql();

private:
    static constexpr const char* byTime = R"("incremental": {"column": "at", "lookback": "3 days"})";
    static constexpr const char* upsert = R"("mode": "upsert", "keys": ["id"])";

    void makeSource() {
        sql(std::string("CREATE TABLE s (id integer, at ") + (driver() == "mysql" ? "datetime(6)" : "timestamp") + ")");
        add("(1, '2024-01-01 00:00:00'), (2, '2024-01-10 08:00:00.000001')");
        setJob({tableSource("in", "s", byTime), tableTarget("t", "in", upsert)});
    }
    void add(const std::string& rows) { sql("INSERT INTO s VALUES " + rows); }
    std::int64_t rowsRead(const std::string& node = "in") {
        const Report report = runForReport({.dryRun = true});
        return report.status == Report::Status::Done ? report.find(node)->ports.at("out").rows : -1;
    }
    std::string marks() {
        std::string all;
        for (const MarkEntry& entry : listMarks(request())) {
            all += entry.table + ' ' + entry.mark.value_or("none") + '\n';
        }
        return all;
    }
    /// 20,000 rows, numbered from 101, whose keys are k1 to k20000 in one of ten regions.
    void makeLargeTable(const std::string& index) {
        std::string rows = "sk,code,region,v\n";
        for (int row = 1; row <= 20'000; ++row) {
            rows += std::to_string(row + 100) + ",k" + std::to_string(row) + ',' + std::to_string(row % 10) + ",old\n";
        }
        write("all.csv", rows);
        sql("CREATE TABLE t (sk integer PRIMARY KEY, code varchar(20), region integer, v varchar(20))");
        setJob({csvSource("all"), tableTarget("t", "all")});
        expect(run(), "done t +20000 ~0 -0");
        sql(index + (driver() == "mysql" ? "; ANALYZE TABLE t" : "; ANALYZE t"));
    }
};

void NightlyTest::readsFromTheMarkLessTheLookback() {
    makeSource();
    expect(marks(), "dw.t none\n");
    expect(run(), "done t +2 ~0 -0");
    expect(marks(), "dw.t 2024-01-10 08:00:00.000001\n");
    add("(3, '2024-01-07 08:00:00.000001'), (4, NULL), (5, '2024-01-07 08:00:00'), (6, '2024-02-01 00:00:00')");
    QCOMPARE(rowsRead(), 4);
    expect(run(), "done t +3 ~0 -0");
    expect(sql("SELECT id FROM t ORDER BY id"), "1\n2\n3\n4\n6\n");
    expect(run(), "done t +0 ~0 -0");
}

void NightlyTest::failedNightMovesNoMark() {
    makeSource();
    expect(run(), "done t +2 ~0 -0");
    add("(3, '2024-02-01 00:00:00')");
    setJob({tableSource("in", "s", byTime),
            tableTarget("t", "in", upsert + std::string(R"(, "post_sql": ["DELETE FROM absent"])"))});
    expect(run(), failed({"absent"}));
    expect(marks(), "dw.t 2024-01-10 08:00:00.000001\n");
    add("(4, '2024-03-01 00:00:00')");
    setJob({tableSource("in", "s", byTime), tableTarget("t", "in", upsert)});
    expect(run(), "done t +2 ~0 -0");
}

void NightlyTest::markStaysBehindTheRunAndNeverMovesBack() {
    makeSource();
    add("(3, '2999-01-01 00:00:00')");
    given["run_time"] = "2024-01-20";
    expect(run(), "done t +3 ~0 -0");
    expect(marks(), "dw.t 2024-01-20 00:00:00\n");
    given["run_time"] = "2024-01-15";
    expect(run(), "done t +0 ~0 -0");
    expect(marks(), "dw.t 2024-01-20 00:00:00\n");
}

void NightlyTest::eachTableHasItsOwnMark() {
    makeSource();
    expect(run(), "done t +2 ~0 -0");
    setJob({tableSource("in", "s", byTime), tableTarget("t", "in", upsert), tableTarget("u", "t", upsert)});
    expect(marks(), "dw.t 2024-01-10 08:00:00.000001\ndw.u none\n");
    expect(run(), "done t +0 ~0 -0 u +2 ~0 -0");
    QCOMPARE(rowsRead(), 1);
}

void NightlyTest::remadeTableStartsAfresh() {
    makeSource();
    expect(run(), "done t +2 ~0 -0");
    sql("DELETE FROM t");
    QCOMPARE(rowsRead(), 1);
    sql("DROP TABLE t");
    QCOMPARE(rowsRead(), 2);
    sql("CREATE TABLE t AS SELECT * FROM s WHERE id < 0");
    expect(run(), "done t +2 ~0 -0");
    QCOMPARE(rowsRead(), 1);
}

void NightlyTest::renamingKeepsTheMark() {
    makeSource();
    expect(run(), "done t +2 ~0 -0");
    setJob({tableSource("renamed", "S", byTime),
            node("load", "table_target",
                 R"("input": "renamed", "connection": "dw", "table": "t", )" + std::string(upsert))});
    QCOMPARE(rowsRead("renamed"), 1);
}

void NightlyTest::queriesAndTheirParameters() {
    makeSource();
    setJob({node("in", "table_source",
                 R"("connection": "dw", "query": "SELECT * FROM s WHERE id >= :least AND at < :run_time; -- all", )" +
                     std::string(byTime)),
            tableTarget("t", "in", upsert)},
           R"({"least": 2})");
    expect(run(), "done t +1 ~0 -0");
    expect(marks(), "dw.t 2024-01-10 08:00:00.000001\n");
    expect(run(), "done t +0 ~0 -0");
    // Other values of a parameter select other rows, which that mark says nothing about.
    given["least"] = "1";
    expect(run(), "done t +1 ~0 -0");
}

void NightlyTest::countersAsMarks() {
    makeSource();
    add("(10, NULL)");
    setJob(
        {tableSource("in", "s", R"("incremental": {"column": "id", "lookback": 8})"), tableTarget("t", "in", upsert)});
    expect(run(), "done t +3 ~0 -0");
    expect(marks(), "dw.t 10\n");
    QCOMPARE(rowsRead(), 2);
}

void NightlyTest::marksAreReset() {
    makeSource();
    expect(run(), "done t +2 ~0 -0");
    resetMarks(request(), "in", "2025-01-01");
    expect(marks(), "dw.t 2024-01-10 08:00:00.000001\n");
    resetMarks(request(), "in", "2024-01-04");
    expect(marks(), "dw.t 2024-01-04 00:00:00\n");
    QCOMPARE(rowsRead(), 2);
    QVERIFY_THROWS_EXCEPTION(Failure, resetMarks(request(), "in", "soon"));
    QVERIFY_THROWS_EXCEPTION(Failure, resetMarks(request(), "t", {}));
    resetMarks(request(), {}, {});
    expect(marks(), "dw.t none\n");
}

void NightlyTest::rereadRowsAreRefusedWhereTheyWouldHarm() {
    makeSource();
    const auto checkWith = [&](const Words& others, const std::string& settings = byTime) {
        Words nodes = others;
        nodes.push_back(tableSource("in", "s", settings));
        setJob(nodes);
        return check();
    };
    const std::string load = tableTarget("t", "in", upsert);
    expect(checkWith({tableTarget("t", "in")}), mentions({"t, mode", "upsert"}));
    expect(checkWith({tableTarget("t", "in", R"("mode": "replace")")}), mentions({"t, mode", "staging"}));
    expect(checkWith({tableTarget("t", "in", R"("mode": "replace", "staging": true)")}), "");
    expect(checkWith({csvTarget("out", "in")}), mentions({"in, incremental", "reach none"}));
    expect(checkWith({tableTarget("t", "in", upsert + std::string(R"(, "full_snapshot": true)"))}),
           mentions({"t, full_snapshot"}));
    expect(checkWith({load, tableTarget("bad", "t.rejected"), tableTarget("worse", "in.rejected"),
                      tableTarget("copy", "t.table", R"("mode": "replace")")}),
           "");
    expect(checkWith({load, node("find", "static_lookup", R"("input": "t.table", "reference": "in", "keys": ["id"])")}),
           mentions({"find, reference"}));
    expect(checkWith({load}, R"("incremental": {"column": "at", "lookback": "3"})"), mentions({"\"3\"", "3 days"}));
    expect(checkWith({load}, R"("types": {"at": "text"}, "incremental": {"column": "at"})"),
           mentions({"\"at\" is text"}));
}

void NightlyTest::parametersFromQueries() {
    makeSource();
    const auto readAbove = [&](const std::string& query) {
        setJob({node("in", "table_source", R"("connection": "dw", "query": "SELECT id FROM s WHERE id > :least")")},
               R"({"least": {"connection": "dw", "query": ")" + query + "\"}}");
        return preview("in");
    };
    expect(readAbove("SELECT id FROM s WHERE id = 1"), "id\n2\n");
    expect(readAbove("SELECT id FROM s"), failed({"\"least\"", "several rows"}));
    expect(readAbove("SELECT id FROM s WHERE id < 0"), failed({"\"least\"", "no row"}));
    expect(readAbove("SELECT id, at FROM s"), refused({"\"least\"", "2 columns"}));
    expect(readAbove("SELECT :least"), refused({"depends on itself"}));
    given["least"] = "0";
    expect(readAbove("SELECT absent"), "id\n1\n2\n");
}

void NightlyTest::indexesAreRebuilt() {
    sql("CREATE TABLE t (id integer, v integer); CREATE UNIQUE INDEX t_id ON t (id); INSERT INTO t VALUES (9, 9)");
    setJob({csvSource("in"), tableTarget("t", "in", R"("mode": "replace", "rebuild_indexes": true)")});
    write("in.csv", "id,v\n1,1\n2,2\n");
    if (driver() == "mysql") {
        expect(run(), refused({"t, rebuild_indexes", "could not restore"}));
        return;
    }
    expect(run(), "done t +2 ~0 -1");
    write("in.csv", "id,v\n4711,1\n4711,2\n");
    expect(run(), failed({"t_id", "4711"}));
    expect(sql("SELECT id FROM t ORDER BY id"), "1\n2\n");
    QVERIFY_THROWS_EXCEPTION(std::exception, sql("INSERT INTO t VALUES (1, 3)"));
}

void NightlyTest::keysFromASequence() {
    write("in.csv", "id\na\nb\na\n");
    setJob({csvSource("in"),
            tableTarget("t", "in", upsert + std::string(R"(, "surrogate_key": "sk", "sequence": "numbers")"))});
    expect(run(), refused({"t, sequence"}));
    if (driver() == "sqlite") {
        return;
    }
    sql("CREATE SEQUENCE numbers START WITH 500 INCREMENT BY 10");
    expect(preview("t"), {"id,sk,row_flag\na,500,insert\n", {"a,500,unchanged"}});
    expect(run(), "done t +2 ~0 -0");
    write("in.csv", "id\nb\nc\n");
    expect(run(), "done t +1 ~0 -0");
    expect(sql("SELECT sk, id FROM t ORDER BY sk"), "500,a\n510,b\n520,c\n");
}

void NightlyTest::smallBatchFetchesOnlyItsKeys() {
    makeLargeTable("CREATE UNIQUE INDEX t_key ON t (code, region); CREATE UNIQUE INDEX t_code ON t (code)");
    std::mt19937 random(7);
    std::string rows = "code,region,v\nK1,1,other case\nk2 ,2,padded\nk3,99999999999,wide\nit's,1,quote\n";
    for (int row = 0; row < 600; ++row) {
        const auto key = random() % 22'000;
        rows += 'k' + std::to_string(key) + ',' + std::to_string(key % 10) + (row % 2 == 0 ? ",old\n" : ",new\n");
    }
    write("in.csv", rows);
    for (const std::string keys : {R"("keys": ["code"])", R"("keys": ["region", "code"])"}) {
        for (const std::string& find : {lookup("static", keys + R"(, "returns": ["sk"])"),
                                        lookup("dynamic", keys + R"(, "columns": ["v"], "surrogate_key": "sk")")}) {
            setJob({csvSource("in"), tableSource("ref", "t"), find});
            const std::string fetched = preview("find");
            const std::int64_t read = rowsRead("ref");
            QVERIFY2(read > 400 && read < 610, std::to_string(read).c_str());
            // A query is always read whole.
            setJob({csvSource("in"), node("ref", "table_source", R"("connection": "dw", "query": "SELECT * FROM t")"),
                    find});
            QCOMPARE(rowsRead("ref"), 20'000);
            expect(fetched, preview("find"));
        }
    }
    write("in.csv", "code,region,v\nk5,5,new\nfresh,1,new\nk6,6,old\n");
    setJob({csvSource("in"), tableTarget("t", "in", R"("mode": "upsert", "keys": ["code"], "surrogate_key": "sk")")});
    expect(run(), "done t +1 ~1 -0");
    expect(sql("SELECT sk, code FROM t WHERE v = 'new' ORDER BY sk"), "105,k5\n20101,fresh\n");
}

void NightlyTest::repeatedKeyIsFoundWithoutAUniqueIndex() {
    makeLargeTable("CREATE INDEX t_code ON t (code)");
    sql("INSERT INTO t VALUES (1, 'k777', 7, 'again')");
    write("in.csv", "code,v\nk5,new\n");
    setJob({csvSource("in"), tableSource("ref", "t"), lookup("dynamic", R"("keys": ["code"])")});
    expect(preview("find"), failed({"k777", "twice"}));
}

void NightlyTest::untrustedJobRunsNoSql() {
    makeSource();
    setJob(
        {node("in", "table_source", R"("connection": "dw", "query": "SELECT * FROM s")"), tableSource("plain", "s")});
    Request stranger = request();
    stranger.access.isTrusted = false;
    const Outline outline = mw::check(stranger);
    // A file can be read without anybody's SQL, and without telling anybody.
    QCOMPARE(outline.faults.size(), driver() == "sqlite" ? 1U : 2U);
    QCOMPARE(outline.faults.front().kind, Fault::Kind::Untrusted);
    QCOMPARE(outline.faults.back().kind, Fault::Kind::Untrusted);
    QCOMPARE(serversOf(stranger).size(), driver() == "sqlite" ? 0U : 1U);
    QVERIFY(sqlOf(stranger.job, *stranger.types) == Words{"SELECT * FROM s"});
}

QTEST_GUILESS_MAIN(NightlyTest)
#include "nightly_test.moc"
