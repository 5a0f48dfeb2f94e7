// The replay check and a job's own tests, through the command line.
#include "tests/support/loading.h"
#include "tests/support/program.h"

using namespace mw;
using namespace mw::test;

class ChecksTest : public LoadingTest {
    Q_OBJECT

private slots:
    void replayTellsWhatASecondRunWouldWrite();
    void replaySeesTablesAndMarksAsTheFirstRunLeavesThem();
    void replayOfVersionsAndVaults();
    void testNeedsNeitherDatabaseNorInput();
    void testOfAQueryAnIncrementAndManyFiles();
    void testFaults();

private:
    std::string call(Words arguments) {
        arguments.insert(arguments.begin() + 1, jobFile);
        return describeCall(folder(), arguments);
    }
    std::string replay() { return call({"check", "--replay"}); }
};

void ChecksTest::replayTellsWhatASecondRunWouldWrite() {
    setLoad("k,v\n1,a\n2,b\n", byKey);
    expect(replay(), {"0", {"Safe to run again", "t → dw.t: nothing would be written."}});
    setLoad("k,v\n1,a\n2,b\n");
    expect(replay(), {"1", {"Not safe", "2 rows more", "upsert"}});
    setLoad("k,v\n1,a\n2,b\n", R"("mode": "replace")");
    expect(replay(), {"0", {"Safe", "2 rows would be replaced"}});
    setLoad("k,v,row_flag\n1,a,insert\n", R"("mode": "flags", "keys": ["k"])");
    expect(replay(), {"1", {"A second run with the same input would fail", "k \"1\""}});
    setLoad("k,v\n,a\n", byKey);
    expect(replay(), {"1", {"first run would fail already"}});
    write("in.csv", "k\n1\n");
    setJob({csvSource("in"),
            node("now", "derive", R"("input": "in", "columns": [{"name": "loaded", "value": ":run_time"}])"),
            tableTarget("t", "now", byKey + R"(, "post_sql": ["DELETE FROM t"])")});
    expect(replay(), {"0", {"1 row would be updated", "post_sql"}});
    expect(tables(), "");
}

void ChecksTest::replaySeesTablesAndMarksAsTheFirstRunLeavesThem() {
    sql("CREATE TABLE t (k integer PRIMARY KEY, v integer); INSERT INTO t VALUES (1, 1)");
    write("in.csv", "k,v\n1,2\n2,2\n");
    setJob({csvSource("in"), tableSource("ref", "t"), lookup("dynamic", R"("keys": ["k"])"),
            tableTarget("t", "find", R"("mode": "flags", "keys": ["k"])")});
    expect(replay(), {"0", {"Safe"}});
    sql("INSERT INTO t VALUES (5, 5), (9, 9)");
    setJob({tableSource("in", "t", R"("incremental": {"column": "k"})"),
            tableTarget("u", "in", R"("mode": "replace", "staging": true)")});
    expect(replay(), {"0", {"3 rows would be replaced by 1"}});
    expect(tables(), "t\n");
}

void ChecksTest::replayOfVersionsAndVaults() {
    write("in.csv", "k,v,at\na,1,2024-01-01\na,2,2024-02-01\nb,1,2024-01-01\n");
    const std::string from = R"("input": "in", "connection": "dw", "keys": ["k"], )";
    setJob(
        {csvSource("in", R"("types": {"at": "date"})"),
         node("d", "dimension_target",
              from +
                  R"("table": "d", "history": ["v"], "effective": "at", "surrogate_key": "id", "current_flag": "cur")"),
         node("h", "hub_target", from + R"("table": "h", "key": "id", "last_seen": "seen")")});
    expect(replay(), {"0", {"d → dw.d: nothing", "h → dw.h: 2 rows would be updated"}});
}

void ChecksTest::testNeedsNeitherDatabaseNorInput() {
    sql("CREATE TABLE t (id integer PRIMARY KEY, k varchar(9), v varchar(9), note varchar(9) DEFAULT 'it''s'); "
        "INSERT INTO t VALUES (7, 'a', '', NULL)");
    write("in.csv", "k;v\na;1,5\nb;2\n");
    const auto set = [&](const std::string& value) {
        setJob({csvSource("in"),
                node("x", "derive", R"("input": "in", "columns": [{"name": "v", "value": )" + json(value) + "}]"),
                tableTarget("t", "x", byKey + R"(, "surrogate_key": "id", "pre_sql": ["DELETE FROM t"])")},
               R"({"rate": 1})");
    };
    set("v * :rate");
    expect(call({"test", "--keep", "t.table", "--set", "rate=2"}), {"0", {"Kept t_table"}});
    expect(read("load.tests/t_table.test.json"),
           mentions({R"(["7", "a", "3.0", null])", R"(["8", "b", "4", "it's"])"}));
    std::filesystem::remove(folder() / "in.csv");
    sql("DROP TABLE t");
    connectionChanges = driver() == "sqlite" ? "" : R"("port": "1")";
    set("v * :rate");
    expect(call({"test"}), {"0", {"ok      t_table (t.table): 2 rows"}});
    set("least(v * :rate, 3)");
    expect(call({"test"}), {"1", {"FAILED", R"(- ["8", "b", "4", "it's"])", R"(+ ["8", "b", "3", "it's"])"}});
    expect(call({"test", "--accept"}), {"0", {"changed"}});
    expect(call({"test", "--name", "t_table"}), {"0", {"ok"}});
    set("w");
    expect(call({"test"}), {"1", {"no column \"w\""}});
}

void ChecksTest::testOfAQueryAnIncrementAndManyFiles() {
    sql("CREATE TABLE s (k integer); INSERT INTO s VALUES (1), (2)");
    std::filesystem::create_directories(folder() / "feed/a");
    write("feed/a/1.csv", "k\n5\n");
    write("feed/a/2.csv", "k\n6\n");
    setJob({tableSource("new", "s", R"("incremental": {"column": "k"})"), querySource("SELECT k + 2 AS k FROM s"),
            node("files", "csv_source", R"("path": "feed/a/*.csv", "file_column": "file")"),
            node("all", "union", R"("input": ["new", "files"])"), tableTarget("t", "all", byKey),
            node("both", "union", R"("input": ["all", "in"])")});
    expect(run(), "done t +4 ~0 -0");
    expect(call({"test", "--keep", "both", "--name", "night"}), {"0", {}});
    std::filesystem::remove_all(folder() / "feed");
    sql("DROP TABLE s");
    expect(call({"test"}), {"0", {"ok      night (both): 5 rows"}});
}

void ChecksTest::testFaults() {
    setLoad("k\n" + repeated("1\n", 20'001));
    expect(call({"test"}), {"2", {"no tests"}});
    expect(call({"test", "--keep", "in"}), {"1", {"too large for a test"}});
    write("in.csv", "k\n1\n");
    expect(call({"test", "--keep", "nothing"}), {"2", {"no port"}});
    expect(call({"test", "--keep", "in", "--name", "../x"}), {"2", {"cannot be the name"}});
    QVERIFY(!std::filesystem::exists(folder() / "load.tests"));
    expect(call({"test", "--keep", "t"}), {"0", {}});
    setJob({csvSource("other"), tableTarget("t", "other")});
    expect(call({"test"}), {"1", {"no input for \"other\""}});
}

QTEST_GUILESS_MAIN(ChecksTest)
#include "checks_test.moc"
