// Previews, and what the designer keeps of them.
#include "core/engine/preview_rows.h"
#include "core/engine/source_cache.h"
#include "core/values/batch.h"
#include "tests/support/job_test.h"

using namespace mw;
using namespace mw::test;

class PreviewTest : public TunedTest {
    Q_OBJECT

private slots:
    void writesNothing();
    void createsNoDatabase();
    void unknownPort();
    void faultElsewhereDoesNotHideAPort();
    void wholeJobGoesOnPastAFault();
    void endsEarlyOrStops();
    void cacheKeepsTableRows();
    void cacheSaysWhenItCaps();
    void rowsKeepRareFlagsAndOldValues();

private:
    void setLoad(const std::string& extraNode = csvTarget("out", "t")) {
        sql("CREATE TABLE t (k text, v text); INSERT INTO t VALUES ('a', 'x'), ('b', 'y'), ('c', NULL)");
        write("in.csv", "k,v\na,x\na,x\na,x\nb,z\nn,1\nc,2\n");
        setJob({csvSource("in"), tableSource("ref", "t"), lookup("dynamic", R"("keys": ["k"])"),
                tableTarget("t", "find", R"("mode": "flags", "keys": ["k"], "pre_sql": ["DROP TABLE t"])"), extraNode});
    }
};

void PreviewTest::writesNothing() {
    setLoad();
    const std::string before = files() + sql("SELECT * FROM t ORDER BY k");
    expect(preview("t.table"), "k,v\na,x\nb,z\nc,2\nn,1\n");
    expect(preview("out"), mentions({"b,z,update\nn,1,insert\n"}));
    expect(outcome(mw::preview(request(), {.tuning = tuning, .wholeJob = true})), "done t +1 ~2 -0");
    expect(files() + sql("SELECT * FROM t ORDER BY k"), before);
}

void PreviewTest::createsNoDatabase() {
    write("in.csv", "k\n1\n");
    setJob({csvSource("in"), tableTarget("t", "in")});
    expect(preview("t.table"), "k\n1\n");
    expect(check(), "");
    expect(outcome(runForReport({.dryRun = true})), "done t +1 ~0 -0");
    expect(files(), "in.csv load.job.json");
}

void PreviewTest::unknownPort() {
    setLoad();
    expect(preview("fnd"), refused({"\"fnd\"", "\"find\""}));
    expect(preview("find.reject"), refused({"\"reject\"", "\"rejected\""}));
}

void PreviewTest::faultElsewhereDoesNotHideAPort() {
    setLoad(csvSource("absent"));
    expect(preview("ref"), "k,v\na,x\nb,y\nc,\n");
}

void PreviewTest::wholeJobGoesOnPastAFault() {
    setLoad(
        node("strict", "static_lookup", R"("input": "in", "reference": "ref", "keys": ["k"], "on_no_match": "fail")"));
    const Report report = mw::preview(request(), {.tuning = tuning, .port = Wire{"strict"}, .wholeJob = true});
    expect(outcome(report), failed({"strict, on_no_match"}));
    QVERIFY(!report.find("strict")->finished);
    QVERIFY(report.find("t")->finished);
    QCOMPARE(report.find("in")->ports.at("out").rows, 6);
    QVERIFY(report.find("find")->ports.at("out").flags == (FlagCounts{1, 2, 3, 0}));
}

void PreviewTest::endsEarlyOrStops() {
    write("in.csv", "k\n" + repeated("1\n", 100'000));
    setJob({csvSource("in")});
    int calls = 0;
    PreviewOptions options{.tuning = tuning, .port = Wire{"in"}, .onRows = [&](const Batch& batch) {
                               ++calls;
                               return batch.rows > tuning.batchRows;
                           }};
    expect(outcome(mw::preview(request(), options)), "done");
    QCOMPARE(calls, 1);

    const std::stop_source source;
    Request stoppable = request();
    stoppable.stop = source.get_token();
    options.onRows = [&](const Batch&) {
        source.request_stop();
        return true;
    };
    expect(outcome(mw::preview(stoppable, options)), "stopped: ");
}

void PreviewTest::cacheKeepsTableRows() {
    setLoad();
    SourceCache cache;
    const std::string first = preview("find", {.cache = &cache});
    sql("UPDATE t SET v = 'new'");
    expect(preview("find", {.cache = &cache}), first);
    cache.clear();
    expect(preview("ref", {.cache = &cache}), "k,v\na,new\nb,new\nc,new\n");
    setJob({node("ref", "table_source", R"("connection": "dw", "query": "SELECT k FROM t WHERE k = :k")")},
           R"({"k": "a"})");
    expect(preview("ref", {.cache = &cache}), "k\na\n");
    given["k"] = "b";
    expect(preview("ref", {.cache = &cache}), "k\nb\n");
}

void PreviewTest::cacheSaysWhenItCaps() {
    setLoad();
    SourceCache cache;
    for (const int cap : {2, 3}) {
        cache.setRowCap(cap);
        const Report report = mw::preview(request(), {.tuning = tuning, .port = Wire{"ref"}, .cache = &cache});
        QCOMPARE(report.find("ref")->ports.at("out").rows, cap);
        QCOMPARE(report.find("ref")->capped, cap == 2);
    }
}

void PreviewTest::rowsKeepRareFlagsAndOldValues() {
    setLoad();
    std::optional<PreviewRows> rows;
    const PreviewOptions options{.tuning = tuning,
                                 .port = Wire{"find"},
                                 .oldValues = true,
                                 .onColumns = [&](const Schema& schema) { rows.emplace(schema); },
                                 .onRows =
                                     [&](const Batch& batch) {
                                         rows->add(batch);
                                         return true;
                                     }};
    expect(outcome(mw::preview(request(), options)), "done");
    QCOMPARE(rows->size(), rows->size(Flag::Insert) + rows->size(Flag::Update) + rows->size(Flag::Unchanged));
    QCOMPARE(rows->size(Flag::Update), 2);
    QCOMPARE(rows->size(Flag::Delete), 0);
    QCOMPARE(rows->row(0, Flag::Insert).number, 5);
    const PreviewRows::Row changed = rows->row(0, Flag::Update);
    QVERIFY(!changed.cells[0].changed && changed.cells[1].changed);
    QVERIFY(changed.cells[1].old == "y" && changed.cells[1].text == "z");
    const PreviewRows::Cell wasNull = rows->row(1, Flag::Update).cells[1];
    QVERIFY(wasNull.changed && !wasNull.old);
}

QTEST_GUILESS_MAIN(PreviewTest)
#include "preview_test.moc"
