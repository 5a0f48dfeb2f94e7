// The rules of a run: all or nothing, no row vanishes, and rows keep their order.
#include "core/store/spool.h"
#include "tests/support/job_test.h"

using namespace mw;
using namespace mw::test;

class RunTest : public TunedTest {
    Q_OBJECT

private slots:
    void missingFile();
    void unknownColumn();
    void firstWrongValueIsNamed();
    void firstUnmatchedRowIsNamed();
    void duplicateReferenceKey();
    void failedWriteUndoesTheOthers();
    void dryRunCounts();
    void deletesAreConfirmed();
    void stopping();
    void rejectsAreLimited();
    void branchesRejoin();
    void branchesRejoinPastTheSpoolsMemory();

private:
    /// A job that writes the file out.csv and the table t from `input`, both of which hold something already.
    void setLoad(Words nodes, const std::string& input) {
        write("out.csv", "before\n");
        sql("CREATE TABLE IF NOT EXISTS t (k text UNIQUE); DELETE FROM t; INSERT INTO t VALUES ('before')");
        nodes.push_back(csvTarget("out", input));
        nodes.push_back(tableTarget("t", input, R"("mode": "replace", "columns": ["k"])"));
        setJob(nodes);
    }

    void expectNothingWritten(const std::function<Report()>& attempt, const Expected& expected,
                              std::source_location place = std::source_location::current()) {
        const std::string before = files();
        expect(outcome(attempt()), expected, place);
        expect(read("out.csv") + sql("SELECT * FROM t") + files(), "before\nbefore\n" + before, place);
    }

    void expectFault(const Expected& expected, std::source_location place = std::source_location::current()) {
        expectNothingWritten([&] { return runForReport(); }, expected, place);
    }
};

namespace {

std::string numberedRows(int count, const std::string& rest = {}) {
    std::string rows;
    for (int row = 1; row <= count; ++row) {
        rows += std::to_string(row) + rest + '\n';
    }
    return rows;
}

const char* const integerKey = R"("types": {"k": "integer"})";

} // namespace

void RunTest::missingFile() {
    setLoad({csvSource("in")}, "in");
    expectFault(mentions({"in, path", "in.csv"}));
}

void RunTest::unknownColumn() {
    write("in.csv", "k,city\n1,x\n");
    setLoad({csvSource("in", R"("types": {"cty": "text"})")}, "in");
    expectFault(refused({"in, types", "\"cty\"", "\"city\""}));
}

void RunTest::firstWrongValueIsNamed() {
    write("in.csv", "k\n" + numberedRows(5000) + "first\n" + repeated("later\n", 5000));
    setLoad({csvSource("in", integerKey)}, "in");
    expectFault(failed({"in.csv line 5002:", "integer", "\"first\"", "in.rejected"}));
}

void RunTest::firstUnmatchedRowIsNamed() {
    write("in.csv", "k\n" + numberedRows(9000));
    write("ref.csv", "k\n" + numberedRows(4095));
    setLoad({csvSource("in"), csvSource("ref"), lookup("static", R"("keys": ["k"], "on_no_match": "fail")")}, "find");
    expectFault(failed({"in.csv line 4097:"}));
}

void RunTest::duplicateReferenceKey() {
    write("in.csv", "k\n1\n");
    write("ref.csv", "k\n7\n8\n7\n");
    setLoad({csvSource("in"), csvSource("ref"), lookup("dynamic", R"("keys": ["k"])")}, "find");
    expectFault(failed({"find, keys", "ref.csv line 4", "k \"7\"", "twice"}));
}

void RunTest::failedWriteUndoesTheOthers() {
    write("in.csv", "k\n1\n2\n1\n");
    setLoad({csvSource("in"), tableTarget("created", "in")}, "created");
    expectFault(failed({"t"}));
    QVERIFY_THROWS_EXCEPTION(std::runtime_error, sql("SELECT * FROM created"));
}

void RunTest::dryRunCounts() {
    write("in.csv", "k\n1\n2\n");
    setLoad({csvSource("in")}, "in");
    expectNothingWritten([&] { return runForReport({.dryRun = true}); }, "done t +2 ~0 -1");
}

void RunTest::deletesAreConfirmed() {
    write("in.csv", "k\n1\n");
    setLoad({csvSource("in")}, "in");
    expectNothingWritten([&] { return runForReport({.confirmDeletes = [](const Report&) { return false; }}); },
                         "stopped: ");
    expect(outcome(runForReport({.confirmDeletes = [](const Report&) { return true; }})), "done t +1 ~0 -1");
    expect(read("out.csv") + sql("SELECT * FROM t"), "k\n1\n1\n");
}

void RunTest::stopping() {
    write("in.csv", "k\n" + numberedRows(10));
    setLoad({csvSource("in")}, "in");
    for (const bool waitsUntilRead : {false, true}) {
        const std::stop_source source;
        Request stoppable = request();
        stoppable.stop = source.get_token();
        if (!waitsUntilRead) {
            source.request_stop();
        }
        const RunOptions options{.tuning = tuning,
                                 .confirmDeletes = [&](const Report&) { return source.request_stop(); }};
        expectNothingWritten([&] { return mw::run(stoppable, options); }, "stopped: ");
    }
}

void RunTest::rejectsAreLimited() {
    const auto load = [&](int good, int bad, const std::string& limit) {
        write("in.csv", "k\n" + numberedRows(good) + numberedRows(bad, "x"));
        setLoad(
            {csvSource("in", integerKey + limit), csvTarget("bad", "in.rejected", R"("columns": ["line", "text"])")},
            "in");
    };
    const Expected tooMany = failed({"in, max_rejects", "in.rejected"});
    load(1, 11, "");
    expectFault(tooMany);
    load(32, 11, "");
    expectFault(tooMany);
    load(8, 2, R"(, "max_rejects": "19.9%")");
    expectFault(tooMany);
    load(8, 1, R"(, "max_rejects": 0)");
    expectFault(tooMany);
    load(1, 10, "");
    expect(run(), "done t +1 ~0 -1");
    load(33, 11, "");
    expect(run(), "done t +33 ~0 -1");
    load(8, 2, R"(, "max_rejects": "20%")");
    QCOMPARE(runForReport().find("in")->rejected, 2);
    expect(read("bad.csv"), "line,text\n10,1x\n11,2x\n");
}

void RunTest::branchesRejoin() {
    write("in.csv", "k\n" + numberedRows(5000));
    setJob({csvSource("in"), csvTarget("ref", "in"), lookup("static", R"("keys": ["k"], "flag": true)"),
            csvTarget("out", "find")});
    expect(run(), "done");
    expect(read("out.csv"), "k,row_flag\n" + numberedRows(5000, ",update"));
    expect(read("ref.csv"), read("in.csv"));
}

void RunTest::branchesRejoinPastTheSpoolsMemory() {
    constexpr int rows = 1100;
    const std::string text = ',' + std::string(Spool::defaultMemory / 1024, 'x');
    write("in.csv", "k,text\n" + numberedRows(rows, text));
    setJob({csvSource("in"),
            node("find", "static_lookup", R"("input": "in", "reference": "in", "keys": ["k"], "flag": true)")});
    expect(preview("find"), "k,text,row_flag\n" + numberedRows(rows, text + ",update"));
}

QTEST_GUILESS_MAIN(RunTest)
#include "run_test.moc"
