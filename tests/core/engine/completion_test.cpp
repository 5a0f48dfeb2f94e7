// A run that has committed to some places and not to others is completed by the next.
#include "core/engine/history.h"
#include "tests/support/loading.h"
#include "tests/support/program.h"

#include <fmt/format.h>

using namespace mw;
using namespace mw::test;

/// The job writes to `dw`, of each kind in turn, and then to a PostgreSQL database whose commit can be made to fail.
class CompletionTest : public LoadingTest {
    Q_OBJECT

private slots:
    void appendIsNotRepeated();
    void flagsOfTheFirstRunReachTheSecondDatabase();
    void newInputFollowsTheCompletion();
    void changedLaterFileOfAPatternIsNewInput();
    void marksAndFilesAreCompleted();
    void fileThatCouldNotBeRenamedIsCompleted();
    void runWhoseRowsAreGoneCanBeGivenUp();
    void repeatableJobNeedsNoReceipt();

private:
    void setTwoPlaces(Words nodes, const std::string& input, const std::string& settings = {});
    void openGate() { second_->sql("UPDATE gate SET n = 1"); }
    std::string both() { return sql("SELECT count(*) FROM t") + second_->sql("SELECT count(*) FROM u"); }

    std::unique_ptr<TestDatabase> second_;
};

void CompletionTest::setTwoPlaces(Words nodes, const std::string& input, const std::string& settings) {
    second_ = serverDatabase("postgresql");
    second_->sql("CREATE TABLE gate (n integer); INSERT INTO gate VALUES (0)");
    // A held cursor's rows are worked out by the commit itself.
    nodes.insert(nodes.begin() + 2, node("u", "table_target",
                                         fmt::format(R"("input": "{}", "connection": "second", "table": "u", {}
        "post_sql": ["DECLARE c CURSOR WITH HOLD FOR SELECT 1 / n FROM gate"])",
                                                     input, settings)));
    write("in.csv", "k,v\n1,a\n2,\n");
    write(jobFile, fmt::format(R"({{"format": 1, "connections": {{"dw": {}, "second": {}}}, "nodes": [{}]}})",
                               database().connection(), second_->connection(), fmt::join(nodes, ",")));
}

void CompletionTest::appendIsNotRepeated() {
    setTwoPlaces({csvSource("in"), tableTarget("t", "in")}, "in");
    expect(describeCall(folder(), {"run", jobFile}), {"3", {"division by zero", "Written already: dw.t."}});
    expect(describeCall(folder(), {"run", jobFile}), {"3", {"still cannot be written", "division by zero"}});
    openGate();
    write("in.csv", read("in.csv"));
    expect(describeCall(folder(), {"run", jobFile}), {"0", {"second.u: 2 inserted", "is now complete"}});
    expect(both(), "2\n2\n");
    expect(second_->sql("SELECT k, v IS NULL FROM u ORDER BY k"), {"1,f", {"2,t"}});
    expect(run(), "done t +2 ~0 -0 u +2 ~0 -0");
    expect(both(), "4\n4\n");
    QVERIFY(std::filesystem::is_empty(stateFolder() / "unfinished"));
}

void CompletionTest::flagsOfTheFirstRunReachTheSecondDatabase() {
    setTwoPlaces({csvSource("in"), tableTarget("t", "in", R"("mode": "upsert", "keys": ["k"])")}, "t",
                 R"("mode": "flags", "keys": ["k"],)");
    expect(run(), {"partial", {}});
    openGate();
    expect(run(), {"done u +2 ~0 -0", {}});
    second_->sql("UPDATE gate SET n = 0");
    write("in.csv", "k,v\n1,b\n3,c\n");
    expect(run(), {"partial", {}});
    openGate();
    expect(run(), {"done u +1 ~1 -0", {}});
    expect(second_->sql("SELECT * FROM u ORDER BY k"), "1,b\n2,\n3,c\n");
}

void CompletionTest::newInputFollowsTheCompletion() {
    setTwoPlaces({csvSource("in"), tableTarget("t", "in")}, "in");
    expect(run(), {"partial", {}});
    openGate();
    write("in.csv", "k,v\n3,c\n");
    expect(run(), {"done t +1 ~0 -0 u +1 ~0 -0", {}});
    expect(both(), "3\n3\n");
}

void CompletionTest::changedLaterFileOfAPatternIsNewInput() {
    setTwoPlaces({node("in", "csv_source", R"("path": "in*.csv")"), tableTarget("t", "in")}, "in");
    write("in2.csv", "k,v\n3,c\n");
    expect(run(), {"partial", {}});
    openGate();
    write("in2.csv", "k,v\n4,d\n");
    expect(run(), {"done", {}});
    expect(both(), "6\n6\n");
}

void CompletionTest::marksAndFilesAreCompleted() {
    sql("CREATE TABLE s (k integer); INSERT INTO s VALUES (1), (2), (3)");
    setTwoPlaces({tableSource("in", "s", R"("incremental": {"column": "k"})"),
                  tableTarget("t", "in", R"("mode": "upsert", "keys": ["k"])"), csvTarget("out", "in")},
                 "in", R"("mode": "upsert", "keys": ["k"],)");
    expect(run(), {"partial", {}});
    QVERIFY(!std::filesystem::exists(folder() / "out.csv"));
    openGate();
    expect(run(), {"done u +3 ~0 -0", {}});
    expect(read("out.csv"), "k\n1\n2\n3\n");
    expect(preview("in"), "k\n3\n");
    QVERIFY(files().find(".mapwright") == std::string::npos);
}

void CompletionTest::fileThatCouldNotBeRenamedIsCompleted() {
    write("in.csv", "k\n1\n");
    setJob({csvSource("in"), tableTarget("t", "in", R"("mode": "upsert", "keys": ["k"], "full_snapshot": true)"),
            csvTarget("out", "t")});
    write("in.csv", "k\n1\n2\n");
    expect(run(), "done t +2 ~0 -0");
    write("in.csv", "k\n1\n3\n");
    const auto putFolderInTheWay = [&](const Report& /*report*/) {
        return std::filesystem::remove(folder() / "out.csv") && std::filesystem::create_directory(folder() / "out.csv");
    };
    expect(outcome(runForReport({.confirmDeletes = putFolderInTheWay})), {"partial", {"out.csv", "already: dw.t."}});
    std::filesystem::remove(folder() / "out.csv");
    expect(run(), {"done", {}});
    expect(read("out.csv"), {"k,row_flag\n1,unchanged\n3,insert\n", {}});
}

void CompletionTest::runWhoseRowsAreGoneCanBeGivenUp() {
    setTwoPlaces({csvSource("in"), tableTarget("t", "in")}, "in");
    openGate();
    expect(run(), "done t +2 ~0 -0 u +2 ~0 -0");
    second_->sql("UPDATE gate SET n = 0");
    expect(run(), {"partial", {}});
    openGate();
    std::filesystem::remove_all(stateFolder());
    expect(run(), {"partial", {"as the user, and on the machine", "from mapwright_marks"}});
    expect(both(), "4\n2\n");
    sql("DELETE FROM mapwright_marks");
    expect(run(), "done t +2 ~0 -0 u +2 ~0 -0");
}

void CompletionTest::repeatableJobNeedsNoReceipt() {
    write("in.csv", "k\n1\n");
    setJob({csvSource("in"), tableTarget("t", "in", R"("mode": "upsert", "keys": ["k"])"), csvTarget("out", "in")});
    expect(run(), "done t +1 ~0 -0");
    expect(tables(), "t\n");
}

QTEST_GUILESS_MAIN(CompletionTest)
#include "completion_test.moc"
