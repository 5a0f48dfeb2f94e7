// Dimensions and vault tables under bad input and half-made jobs, and small loads into large tables.
#include "tests/support/history_test.h"

#include <fmt/format.h>

using namespace mw;
using namespace mw::test;

class HistoryGuardsTest : public HistoryTest {
    Q_OBJECT

private slots:
    void nullKeyOrTimeIsRejected();
    void damagedHistoryFailsOnlyWhereItIsTouched();
    void brokenSnapshotClosesNothing();
    void maxDeletes();
    void fixedColumns();
    void deleteAtAVersionsStart();
    void unknownMemberNeverChanges();
    void deletesIntoAVault();
    void satelliteKeepsItsStoredRow();
    void hashesThatWouldMergeOrRepeatKeys();
    void wrongSettingsAreRefused();
    void halfMadeNodesHaveFaults();
    void smallLoadIntoALargeTable();

private:
    static inline const std::string hub = R"("keys": ["id"], "key": "n")";
    static inline const std::string timedHub = hub + R"(, "load_time": {"from": "at", "to": "load_dttm"})";

    /// A target of each kind that goes by absence, and what to call the keys that it takes to be gone.
    struct Snapshot {
        std::string kind;
        std::string settings;
        std::string isGone;
    };
    static std::vector<Snapshot> snapshots() {
        return {{"dimension", cities + R"(, "full_snapshot": true)", "valid_to IS NOT NULL"},
                {"hub", hub + R"(, "last_missed": "missed")", "missed <> load_dttm"}};
    }
    static std::string members(int count) {
        std::string rows;
        for (int id = 1; id <= count; ++id) {
            rows += fmt::format("k{},Oslo,2024-01-01\n", id);
        }
        return rows;
    }
};

void HistoryGuardsTest::nullKeyOrTimeIsRejected() {
    for (const auto& [kind, settings] : {std::pair{"dimension", cities},
                                         {"satellite", citySatellite},
                                         {"hub", timedHub},
                                         {"link", timedHub + R"(, "hash": "exact")"}}) {
        sql("DROP TABLE IF EXISTS t; DROP TABLE IF EXISTS mapwright_marks");
        setTarget(kind, "id,city,at", settings);
        expect(night("a,Oslo,2024-01-01\n,Bern,2024-01-01\n"), failed({"in.csv line 3", "id", "null"}));
        expect(night("a,Oslo,2024-01-01\nb,Bern,\n"), failed({"in.csv line 3", "at", "null"}));
        expect(tables(), "");
        setTarget(kind, "id,city,at", settings, {csvTarget("bad", "t.rejected")});
        expect(night("b,Rome,\na,Oslo,2024-01-01\n,Bern,2024-01-01\n"), "done t +1 ~0 -0");
        expect(read("bad.csv"), {"id,city,at,reject_reason\nb,Rome,,", {"\n,Bern,2024-01-01,"}});
    }
}

void HistoryGuardsTest::damagedHistoryFailsOnlyWhereItIsTouched() {
    sql("CREATE TABLE t (sk integer, id varchar(9), city varchar(9), valid_from date, valid_to date, live smallint); "
        "INSERT INTO t VALUES (1, 'lap', 'x', '2020-01-01', '2022-01-01', 0), (2, 'lap', 'y', '2021-01-01', NULL, 1), "
        "(3, 'open', 'x', '2020-01-01', NULL, 0), (4, 'open', 'y', '2021-01-01', NULL, 1), "
        "(5, 'flags', 'x', '2020-01-01', '2021-01-01', 1), (6, 'flags', 'y', '2021-01-01', NULL, 1)");
    const std::string before = versions();
    setTarget("dimension", "id,city,at", cities + R"(, "current_flag": "live")");
    expect(night("new,x,2024-01-01\nlap,y,2024-01-01\n"), failed({"\"lap\"", "overlap"}));
    expect(night("open,z,2024-01-01\n"), failed({"\"open\"", "more than one current"}));
    expect(night("flags,z,2024-01-01\n"), failed({"\"flags\"", "more than one current"}));
    expect(versions(), before);
    expect(night("new,x,2024-01-01\n"), "done t +1 ~0 -0");
    setTarget("dimension", "id,city,at", cities + R"(, "full_snapshot": true)");
    expect(night("new,x,2024-01-01\n"), failed({"cannot be trusted"}));
}

void HistoryGuardsTest::brokenSnapshotClosesNothing() {
    for (const auto& [kind, settings, isGone] : snapshots()) {
        sql("DROP TABLE IF EXISTS t");
        setTarget(kind, "id,city,at", settings,
                  {csvTarget("unread", "in.rejected"), csvTarget("refused", "t.rejected")});
        expect(night(members(2), "2024-01-02"), "done t +2 ~0 -0");
        expect(night("", "2024-01-03"), failed({"empty"}));
        expect(night(members(1) + "k2,Oslo,never\n"), failed({"\"in\"", "rejected"}));
        expect(night(members(1) + ",Oslo,2024-01-01\n"), failed({"\"t\"", "rejected"}));
        expect(sql("SELECT count(*) FROM t WHERE " + isGone), "0\n");
    }
}

void HistoryGuardsTest::maxDeletes() {
    for (const auto& [kind, settings, isGone] : snapshots()) {
        sql("DROP TABLE IF EXISTS t");
        setTarget(kind, "id,city,at", settings);
        expect(night(members(60), "2024-01-02"), "done t +60 ~0 -0");
        expect(night(members(44), "2024-01-03"), failed({"max_deletes", "16 of 60"}));
        expect(night(members(45)), "done t +0 ~15 -0");
        setTarget(kind, "id,city,at", settings + R"(, "max_deletes": 1)");
        expect(night(members(43), "2024-01-04"), failed({"max_deletes", "2 of 45"}));
        expect(night(members(44)), {"done", {}});
        expect(sql("SELECT count(*) FROM t WHERE " + isGone), "16\n");
    }
}

void HistoryGuardsTest::fixedColumns() {
    const std::string settings = cities + R"(, "fixed": ["born"])";
    setTarget("dimension", "id,city,born,at", settings);
    expect(night("a,Oslo,1990,2024-01-01\n"), "done t +1 ~0 -0");
    expect(night("a,Bern,1991,2024-01-02\n"), failed({"born", "\"1990\"", "\"1991\""}));
    expect(night("b,Bern,,2024-01-02\nb,Bern,1980,2024-01-01\n"), failed({"born", "\"1980\"", "null"}));
    setTarget("dimension", "id,city,born,at", settings, {csvTarget("bad", "t.rejected")});
    expect(night("a,Bern,1991,2024-01-02\na,Rome,1990,2024-01-03\n"), "done t +1 ~1 -0");
    expect(versions(), "1,a,Oslo,2024-01-01,2024-01-03\n2,a,Rome,2024-01-03,\n");
}

void HistoryGuardsTest::deleteAtAVersionsStart() {
    setTarget("dimension", "id,city,at,row_flag", cities);
    expect(night("a,Oslo,2024-01-01,insert\n"), "done t +1 ~0 -0");
    expect(night("b,Bern,2024-01-01,insert\na,,2024-01-01,delete\n"), failed({"in.csv line 3", "start of a version"}));
    expect(versions(), "1,a,Oslo,2024-01-01,\n");
}

void HistoryGuardsTest::unknownMemberNeverChanges() {
    setTarget("dimension", "id,city,at,row_flag", cities + R"(, "unknown": {"sk": 0, "id": "?", "city": "None"})");
    expect(night("?,None,2024-01-01,insert\na,Oslo,2024-01-01,insert\n"), "done t +2 ~0 -0");
    expect(night("?,None,2024-01-01,insert\n"), "done t +0 ~0 -0");
    expect(night("?,Oslo,2024-01-02,update\n"), failed({"unknown member"}));
    expect(night("?,,2024-01-02,delete\n"), failed({"unknown member"}));
    expect(versions(), "0,?,None,1900-01-01,\n1,a,Oslo,2024-01-01,\n");
}

void HistoryGuardsTest::deletesIntoAVault() {
    for (const auto& [kind, settings] : {std::pair{"satellite", citySatellite}, {"hub", hub}, {"link", hub}}) {
        setTarget(kind, "id,city,at,row_flag", settings);
        expect(night("a,Oslo,2024-01-01,insert\na,Oslo,2024-01-02,delete\n"), failed({"in.csv line 3", "delete"}));
        expect(tables(), "");
    }
}

void HistoryGuardsTest::satelliteKeepsItsStoredRow() {
    setTarget("satellite", "id,city,at", citySatellite);
    expect(night("a,Oslo,2024-01-01\n"), "done t +1 ~0 -0");
    expect(night("b,Rome,2024-01-01\na,Bern,2024-01-01\n"), failed({"in.csv line 3", "other values"}));
    expect(sql("SELECT id, city FROM t"), "a,Oslo\n");
}

void HistoryGuardsTest::hashesThatWouldMergeOrRepeatKeys() {
    setTarget("link", "id,code", hub + R"(, "hash": "exact", "hash_of": ["code"])");
    expect(night("a,\nb,\n"), failed({"in.csv line 2", "code", "null"}));
    sql("CREATE TABLE t (n varchar(32), id varchar(9), load_dttm date); "
        "INSERT INTO t VALUES ('7FC56270E7A70FA81A5935B72EACBE29', 'a', '2020-01-01')");
    setTarget("hub", "id", hub + R"(, "hash": "automate_dv")");
    expect(night("a\n"), failed({"7FC56270", "lower case"}));
    expect(sql("SELECT count(*) FROM t"), "1\n");
}

void HistoryGuardsTest::wrongSettingsAreRefused() {
    for (const auto& [more, setting] : std::vector<std::pair<std::string, std::string>>{
             {R"("overwrite": ["city"])", "overwrite"},
             {R"("previous": {"city": "old"})", "previous"},
             {R"("valid_to": "valid_from")", "valid_to"},
             {R"("open_end": "soon")", "open_end"},
             {R"("open_end": "2001-01-01")", "open_end"},
             {R"("unknown": {"sk": 1})", "unknown"},
             {R"("current_flag": {"column": "c", "true": "Y", "false": "Y"})", "current_flag"},
             {R"("infer": "in", "first_from": "1900-01-01")", "inferred_flag"},
             {R"("infer": "in", "inferred_flag": "inferred")", "first_from"}}) {
        setTarget("dimension", "id,city,at", fmt::format("{}, {}", cities, more));
        expect(run(), refused({"t, " + setting}));
    }
    setTarget("dimension", "id,city", R"("keys": ["id"], "effective": "city")");
    expect(run(), refused({"t, effective", "city"}));
    sql("CREATE TABLE s (id varchar(9), city varchar(9), at date)");
    for (const auto& [kind, settings, isGone] : snapshots()) {
        setJob({tableSource("in", "s", R"("incremental": {"column": "at"})"), target(kind, "t", "in", settings)});
        expect(run(), refused({"incremental"}));
    }
    setJob({tableSource("in", "s"), target("hub", "t", "in", hub), target("hub", "u", "in", hub, "t")});
    expect(run(), refused({"u, table", "neither comes first"}));
}

void HistoryGuardsTest::halfMadeNodesHaveFaults() {
    write("in.csv", "id,city,mail,at\na,Oslo,m,2024-01-01\n");
    const Words vault{R"("keys": ["id"])", R"("hash": "exact")", R"("load_time": "at")", R"("record_source": "mail")",
                      R"("last_seen": "seen")"};
    std::map<std::string, Words> kinds{
        {"dimension",
         {R"("keys": ["id"])", R"("surrogate_key": "sk")", R"("history": ["city"])", R"("overwrite": ["mail"])",
          R"("previous": {"mail": "old"})", R"("effective": "at")", R"("valid_from": "since")", R"("valid_to": "till")",
          R"("current_flag": "live")", R"("first_from": "1900-01-01")", R"("infer": "in")",
          R"("inferred_flag": "inferred")", R"("unknown": {"sk": -1})"}},
        {"hub", vault},
        {"satellite", vault}};
    kinds["hub"].insert(kinds["hub"].end(), {R"("key": "hk")", R"("hash_of": ["id"])", R"("last_missed": "missed")"});
    kinds["satellite"].insert(kinds["satellite"].end(), {R"("columns": ["city"])", R"("hashdiff": "diff")"});
    for (const auto& kind : kinds) {
        const Words& whole = kind.second;
        const auto tryWith = [&](const Words& settings) {
            setJob({csvSource("in", R"("types": {"at": "date"})"),
                    target(kind.first, "t", "in", fmt::to_string(fmt::join(settings, ", ")))});
            return outcome(runForReport({.dryRun = true}));
        };
        expect(tryWith(whole), {"done", {}});
        // Binding is the same everywhere, so the servers try only what is most often seen: a setting left empty.
        const Words values = driver() == "sqlite" ? Words{"null",
                                                          R"("")",
                                                          "[]",
                                                          "{}",
                                                          R"("id")",
                                                          R"(["absent"])",
                                                          R"([""])",
                                                          "[{}]",
                                                          R"({"to": ""})",
                                                          R"({"column": "c"})"}
                                                  : Words{"null"};
        for (std::size_t at = 0; at < whole.size(); ++at) {
            for (const std::string& value : values) {
                Words settings = whole;
                settings[at].replace(settings[at].find(':') + 1, std::string::npos, value);
                const std::string result = tryWith(settings);
                QVERIFY2(result.starts_with("done") || result.starts_with("refused: t"),
                         (kind.first + ' ' + settings[at] + ' ' + result).c_str());
            }
        }
    }
}

void HistoryGuardsTest::smallLoadIntoALargeTable() {
    const std::string few = "k5,Bern,2024-01-03\nfresh,Rome,2024-01-02\nk5,Lima,2024-01-02\nk6,Oslo,2024-01-01\n";
    const std::string unreadable = driver() == "sqlite" ? "'never'" : isMysql() ? "'2024-01-00'" : "'10000-01-01'";
    const std::string query = "SELECT * FROM t WHERE id <> 'k900' ORDER BY 1, 2, 3";
    for (const auto& [kind, own, written] :
         {std::tuple{"dimension", cities + R"(, "unknown": {"sk": -1, "id": "?"})", "done t +3 ~1 -0"},
          {"satellite", citySatellite, "done t +3 ~0 -0"},
          {"hub", hub, "done t +1 ~2 -0"},
          {"hub", hub + R"(, "hash": "exact")", "done t +1 ~2 -0"}}) {
        const std::string settings = own + R"(, "last_seen": "seen")";
        sql("DROP TABLE IF EXISTS t");
        setTarget(kind, "id,city,at", settings);
        expect(night(members(12'000), "2024-02-01"), {"done t +1200", {}});
        sql("CREATE TABLE kept AS SELECT * FROM t");
        // The port `table` needs every stored row.
        setTarget(kind, "id,city,at", settings, {csvTarget("passed", "t"), csvTarget("whole", "t.table")});
        expect(night(few, "2024-02-02"), written);
        const std::string passed = read("passed.csv");
        const std::string table = sql(query);
        // A value that cannot be read shows whether its row is fetched.
        sql("DELETE FROM t; INSERT INTO t SELECT * FROM kept; DROP TABLE kept; UPDATE t SET seen = " + unreadable +
            " WHERE id = 'k900'; " + (isMysql() ? "ANALYZE TABLE t" : "ANALYZE t"));
        expect(run(), failed({"seen"}));
        setTarget(kind, "id,city,at", settings, {csvTarget("passed", "t")});
        expect(night(few), written);
        expect(read("passed.csv"), passed);
        expect(sql(query), table);
    }
}

QTEST_GUILESS_MAIN(HistoryGuardsTest)
#include "history_guards_test.moc"
