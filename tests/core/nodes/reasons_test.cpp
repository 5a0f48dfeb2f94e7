// Why a row has its flag or match, what happened to its key, and what would fail a load.
#include "core/base/text.h"
#include "core/nodes/why/check_rows.h"
#include "core/nodes/why/explain.h"
#include "core/values/batch.h"
#include "tests/support/job_test.h"
#include "tests/support/program.h"

#include <fmt/core.h>

namespace mw::test {

class ReasonsTest : public TunedTest {
    Q_OBJECT

    Reason reasonOf(const std::string& port, std::int64_t number) const {
        Reason last;
        explainRow(request(), {.tuning = tuning, .port = Wire::parse(port)}, number,
                   [&](const Reason& reason) { last = reason; });
        return last;
    }

    /// Asks for all rows at once and for each alone, which must agree.
    void expectReasons(const std::string& port, const std::vector<Words>& parts,
                       std::source_location place = std::source_location::current()) const {
        Words all;
        PreviewOptions options{.tuning = tuning, .port = Wire::parse(port), .onColumns = [](const Schema&) {}};
        options.onRows = [&](const Batch& batch) {
            for (std::size_t row = 0; row < batch.rows; ++row) {
                all.emplace_back(batch.columns.back()[row].text());
            }
            return true;
        };
        expect(outcome(previewWithReasons(request(), options)), {"done", {}}, place);
        expect(std::to_string(all.size()), std::to_string(parts.size()), place);
        for (std::size_t row = 0; row < std::min(all.size(), parts.size()); ++row) {
            const Reason reason = reasonOf(port, static_cast<std::int64_t>(row) + 1);
            expect(reason.question + ' ' + all[row], mentions(parts[row]), place);
            expect(joined(reason.sentences, " "), all[row], place);
        }
    }

    static std::string shapeOf(const KeyTimeline::Lane& lane, double unit = 1, double start = 0) {
        Words parts;
        for (const auto& bar : lane.bars) {
            parts.push_back(fmt::format("{} {}..{}", bar.label, (bar.from - start) / unit, (bar.to - start) / unit));
        }
        for (const auto& flaw : lane.flaws) {
            parts.push_back(fmt::format("{} {}..{}", flaw.isOverlap ? "overlap" : "gap", (flaw.from - start) / unit,
                                        (flaw.to - start) / unit));
        }
        return joined(parts);
    }

    static std::string editsOf(const std::optional<Fix>& fix) {
        Words parts{fix ? fix->node : "none"};
        for (const auto& [name, value] : fix ? fix->edits : std::vector<Setting::Member>()) {
            if (!value.isNull()) {
                parts.push_back(name + '=' + (value.isObject() ? value.members()[0].second : value).text());
            }
        }
        return joined(parts, " ");
    }

    Report checked() const { return checkRows(request(), {.tuning = tuning}); }

private slots:
    void namesWhatADynamicLookupComparedWith() {
        write("ref.csv", "id,city,at\n1,Oslo,5\n2,Graz,5\n3,Bern,5\n4,Riga,5\n");
        write("in.csv", "id,city,at,row_flag\n9,Pune,8,\n9,Agra,7,\n1,Rome,6,\n2,Linz,4,\n3,Bern,5,\n3,,6,delete\n"
                        "3,Chur,7,\n8,,1,delete\n");
        const std::string types = R"("types": {"at": "integer"})";
        const std::string settings = R"("keys": ["id"], "order_by": "at", "full_snapshot": true)";
        setJob({csvSource("in", types), csvSource("ref", types), lookup("dynamic", settings)});
        expectReasons("find", {{"Why update?", "not in the reference, but the earlier row (in.csv line 3) inserted",
                                R"(city "Agra" → "Pune")"},
                               {"Why insert?", R"(id "9" is not in the reference)", "ends as in.csv line 2"},
                               {"stored row (ref.csv line 2)", R"(city "Oslo" → "Rome", at "5" → "6")"},
                               {"Why unchanged?", "older than the stored row (ref.csv line 3)", "4, before 5"},
                               {"No compared column differs"},
                               {"Why delete?", "came flagged delete"},
                               {"Why insert?", "deleted by the earlier row (in.csv line 7)"},
                               {"nothing to delete"},
                               {"Why delete?", "ref.csv line 5", "full snapshot"}});
        const KeyTimeline timeline = reasonOf("find", 5).timeline.value();
        expect(shapeOf(timeline.stored), "Bern, 5 5..inf");
        expect(shapeOf(*timeline.written), "Bern, 5 5..6, Chur, 7 7..inf, gap 6..7");
        QCOMPARE(timeline.marks.size(), 3U);
        QCOMPARE(timeline.marks[2].row, 7);

        write("in.csv", "id,city\n1,Rome\n2,Graz\n1,Nice\n");
        setJob({csvSource("in"), csvSource("ref"), lookup("dynamic", R"("keys": ["id"], "pass": "last")"),
                node("next", "sort", R"("input": "find", "by": [{"column": "row_flag", "descending": true}])")});
        expectReasons("next",
                      {{"Why update?", R"("find" flagged it update)", R"("Oslo" → "Nice")"}, {"ref.csv line 3"}});
    }

    void tellsWhyARangeFoundNothing() {
        write("ref.csv", "id,lo,hi,v\na,10,20,x\na,30,40,y\na,35,38,z\n");
        write("in.csv", "id,at\na,15\nb,15\na,5\na,25\na,45\na,20\na,\n,15\na,36\n");
        setJob(
            {csvSource("in", R"("types": {"at": "integer"})"), csvSource("ref"),
             lookup(
                 "range",
                 R"("keys": ["id"], "at": "at", "from": "lo", "to": "hi", "returns": ["v"], "on_multiple": "last")")});
        expectReasons("find", {{"lies in the version from 10 to 20 (ref.csv line 2)"},
                               {"Why no match?", R"(id "b" is not in the reference)"},
                               {"before the first version, from 10"},
                               {"gap between the versions from 10 to 20 (ref.csv line 2) and from 30"},
                               {"after the last version, from 30 to 40"},
                               {"excluded end of the version from 10 to 20"},
                               {"at is null"},
                               {"has a null", "match_nulls"},
                               {"from 35 to 38", "on_multiple is last"}});
        expect(editsOf(reasonOf("find", 6).fix), "find bounds=[]");
        const KeyTimeline timeline = reasonOf("find", 4).timeline.value();
        expect(shapeOf(timeline.stored), "x 10..20, y 30..40, z 35..38, gap 20..30, overlap 35..38");
        QCOMPARE(timeline.marks.size(), 6U);
    }

    void findsNearMisses() {
        write("ref.csv", "id,v\nAb,1\n");
        write("in.csv", "id\nab\n\" Ab\"\n\"AB \"\nzz\n");
        setJob({csvSource("in"), csvSource("ref"), lookup("static", R"("keys": ["id"], "on_no_match": "split")")});
        expectReasons("find.no_match", {{R"(ref.csv line 2 has id "Ab")", "only in letter case."},
                                        {"only in spaces."},
                                        {"letter case and spaces"},
                                        {"not in the reference"}});
        expect(editsOf(reasonOf("find.no_match", 3).fix), "find ignore_case=true trim=true");
        expect(editsOf(reasonOf("find.no_match", 4).fix), "none");
        write("ref.csv", "id,v\n7,1\n");
        write("in.csv", "id\n007\n7\n");
        setJob({csvSource("in"), csvSource("ref"), lookup("static", R"("keys": ["id"], "flag": true)")});
        expectReasons("find",
                      {{"Why insert?", "leading zeros"}, {"Why update?", "ref.csv line 2", "compares no columns"}});
        expect(editsOf(reasonOf("find", 1).fix), "ref types=integer");
    }

    void findsANearMissInATableThatIsAskedForKeys() {
        sql("CREATE TABLE big (id TEXT PRIMARY KEY, v TEXT); WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 "
            "FROM n WHERE i < 30000) INSERT INTO big SELECT 'K' || i, 'v' FROM n");
        write("in.csv", "id,v\nk77,v\n");
        tuning.batchRows = Tuning().batchRows;
        setJob({csvSource("in"), tableSource("ref", "big"), lookup("static", R"("keys": ["id"])"),
                tableTarget("big", "in", R"("mode": "upsert", "keys": ["id"])")});
        QVERIFY(runForReport({.dryRun = true}).find("ref")->ports.at("out").rows < 10);
        expectReasons("find", {{R"(id "K77")", "ignore_case"}});
        expectReasons("big", {{"not in the table", R"(id "K77")", "ignore_case"}});
    }

    void namesAVersionAsItsTableShowsIt() {
        setJob({csvSource("in", R"("types": {"at": "date"})"),
                node("d", "dimension_target", R"("input": "in", "connection": "dw", "table": "d", "keys": ["id"],
                     "history": ["city"], "effective": "at", "first_from": "1900-01-01")")});
        write("in.csv", "id,city,at\n1,Oslo,2024-01-01\n");
        expect(run(), "done d +1 ~0 -0");
        write("in.csv", "id,city,at\n1,Rome,2024-02-01\n");
        expectReasons("d", {{"the stored version from 1900-01-01"}});
    }

    void explainsADimension() {
        setJob({csvSource("in", R"("types": {"at": "date"})"),
                node("d", "dimension_target", R"("input": "in", "connection": "dw", "table": "d", "keys": ["id"],
                     "history": ["city"], "overwrite": ["name"], "effective": "at", "surrogate_key": "sk")")});
        write("in.csv", "id,city,name,at\n1,Oslo,A,2024-01-01\n1,Rome,A,2024-01-10\n1,Nice,A,2024-01-10\n");
        expectReasons("d", {{"Why insert?", "first version"},
                            {"A later row (in.csv line 4)", "last wins"},
                            {"earlier row (in.csv line 2)", R"(city "Oslo" → "Nice")", "starts a new version"}});
        expect(run(), "done d +2 ~0 -0");
        write("in.csv", "id,city,name,at,row_flag\n1,Graz,Z,2024-01-03,\n1,Nice,A,2024-01-08,\n1,Nice,B,2024-01-12,\n"
                        "1,,,2024-01-20,delete\n2,,,2024-01-20,delete\n1,Bern,A,2024-01-01,\n");
        expectReasons("d", {{"came late", "up to 2024-01-10", R"(does not overwrite name "A" → "Z")"},
                            {"starts earlier instead"},
                            {"same history columns as the stored version 2", R"(It overwrites name "A" → "B")"},
                            {"Why delete?", "ends the stored version 2"},
                            {"no version is in force"},
                            {"stored version 1 from 2024-01-01", "corrects it in place"}});
        const KeyTimeline timeline = reasonOf("d", 1).timeline.value();
        constexpr double day = 86'400;
        constexpr double lastOf2023 = 19'722 * day;
        expect(shapeOf(timeline.stored, day, lastOf2023), "Oslo 1..10, Nice 10..inf");
        expect(shapeOf(*timeline.written, day, lastOf2023), "Bern 1..3, Graz 3..8, Nice 8..20");
    }

    void explainsAVault() {
        write("in.csv", "id,city,at\nA,Oslo,2024-01-02\nA,Oslo,2024-01-01\nA,Rome,2024-01-03\n");
        const std::string common = R"("connection": "dw", "load_time": {"from": "at", "to": "at"}, )";
        setJob({csvSource("in", R"("types": {"at": "date"})"),
                node("h", "hub_target",
                     common + R"("input": "in", "table": "h", "keys": ["id"], "key": "hk", "hash": "exact")"),
                node("l", "link_target", common + R"("input": "h", "table": "l", "keys": ["hk"], "key": "lk")"),
                node("s", "satellite_target",
                     common + R"("input": "h", "table": "s", "keys": ["hk"], "columns": ["city"])")});
        for (const char* port : {"h", "l"}) {
            expectReasons(port, {{"Why insert?"}, {"(in.csv line 2) inserted", "earlier load time"}, {"one row only"}});
        }
        expectReasons("s", {{"is the same as the version from 2024-01-01", "in.csv line 3"},
                            {"first version"},
                            {R"("Oslo" → "Rome")"}});
        expect(run(), {"done", {}});
        expectReasons("h", {{"stored row (dw.h row 1)"}, {"stored row"}, {"stored row"}});
    }

    void explainsTablesAndSidings() {
        write("in.csv", "id,n\n1,5\n1,\n2,x\n");
        setJob({csvSource("in"), node("f", "filter", R"("input": "in", "condition": "n > 1")"),
                csvTarget("bad", "f.rejected"),
                node("r", "route", R"("input": "in", "routes": [{"port": "one", "condition": "id = 1"}])"),
                node("u", "deduplicate", R"("input": "in", "keys": ["id"])"), tableTarget("t", "in")});
        expectReasons("f", {{R"(The condition "n > 1" is true for n "5")"}});
        expectReasons("f.no_match", {{"false or null for n null"}});
        expectReasons("f.rejected", {{"Why rejected?", "in.csv line 4", R"("x")"}});
        expectReasons("r.otherwise", {{R"(No route's condition is true for id "2")"}});
        expectReasons("u.duplicates", {{"yields to in.csv line 3", "last row"}});
        expectReasons("t", {{"append"}, {"append"}, {"append"}});
        expect(describeCall(folder(), {"preview", jobFile, "u", "--explain", "--limit", "1"}),
               mentions({"id,n,reason\n1,,\"It is the last row of the key id \"\"1\"\".\"\n"}));
    }

    void foreseesKeysInsertedTwice() {
        sql("CREATE TABLE t (id INTEGER PRIMARY KEY, city TEXT); INSERT INTO t VALUES (5, 'Oslo')");
        write("in.csv", "id,city\n1,A\n1,B\n2,C\n2,D\n5,E\n");
        const auto load = [&](const std::string& reference, const std::string& settings) {
            setJob({csvSource("in"), reference, lookup("static", R"("keys": ["id"], "flag": true)"),
                    node("new", "filter", R"("input": "find", "condition": "row_flag = 'insert'")"),
                    tableTarget("t", settings.empty() ? "new" : "find", settings)});
            return checked();
        };
        const std::string byFlags = R"("mode": "flags", "keys": ["id"])";
        for (const std::string& settings : {byFlags, std::string()}) {
            const Report report = load(tableSource("ref", "t"), settings);
            expect(outcome(report), failed({"in.csv line 3", R"(in.csv line 5: id "2")"}));
            expect(editsOf(report.faults.at(0).fix), "find type=dynamic_lookup columns=");
        }
        QCOMPARE(callProgram(folder(), {"check", jobFile, "--rows"}).status, 1);
        QCOMPARE(callProgram(folder(), {"check", jobFile}).status, 0);
        // A dynamic lookup that cannot see the city would call a changed row unchanged.
        const Report blind =
            load(node("ref", "table_source", R"("connection": "dw", "query": "SELECT id FROM t")"), byFlags);
        expect(editsOf(blind.faults.at(0).fix), "t mode=upsert");
        expect(sql("SELECT count(*) FROM t"), mentions({"1"}));
    }

    void foreseesWhatTheTableWouldRefuse() {
        sql("CREATE TABLE t (id INTEGER UNIQUE, n INTEGER NOT NULL, must TEXT NOT NULL); INSERT INTO t VALUES (5, 1, "
            "'a')");
        write("in.csv", "id,n\n5,1\n6,x\n7,\n,1\n,2\n");
        write("ref.csv", "id\n1\n1\n2\n2\n");
        setJob({csvSource("in"), csvSource("ref"), tableTarget("t", "in"), lookup("dynamic", R"("keys": ["id"])"),
                node("fixed", "static_lookup", R"("input": "in", "reference": "ref", "keys": ["id"])")});
        expect(outcome(checked()),
               failed({R"(in.csv line 2: id "5" is in the table already)", R"("x")", "in.csv line 4: n is null",
                       R"(3 new rows, since "must" may not be null)", "ref.csv line 3: The key",
                       "1 more row: ref.csv line 5", "is also in ref.csv line 2"}));
        setJob({csvSource("in"), tableTarget("fresh", "in")});
        QCOMPARE(callProgram(folder(), {"check", jobFile, "--rows"}).status, 0);
        setJob({csvSource("in"), tableTarget("fresh", "nowhere")});
        QCOMPARE(callProgram(folder(), {"check", jobFile, "--rows"}).status, 2);
    }
};

} // namespace mw::test

QTEST_GUILESS_MAIN(mw::test::ReasonsTest)
#include "reasons_test.moc"
