// dimension_target on every database: its settings, tables that other tools made, and facts in the same run.
#include "tests/support/history_test.h"

#include <fmt/core.h>

using namespace mw;
using namespace mw::test;

class DimensionTest : public HistoryTest {
    Q_OBJECT

protected:
    bool isTuned() const override { return true; }

private slots:
    void flagsAndKeysOfUnsortedRows();
    void lateChanges();
    void versionMovesToWhereAnotherStarted();
    void confirmedVersionResumes();
    void firstFromPassesToTheFirstVersion();
    void overwriteCarryAndPrevious();
    void overwriteOfTheCurrentVersionOnly();
    void deletes();
    void overwriteAfterAnOvertakenDelete();
    void snapshotIsTheTruth();
    void seenColumnsByOtherNamesOrNone();
    void looseKeysWithoutASurrogate();
    void tableOfAnotherTool();
    void openEndOfTheTableIsFollowed();
    void identityAndDigitsAsFlag();
    void timesAsTextOrWholeSeconds();
    void factsFindVersionsAndPlaceholders();
    void keysFromASequenceAndSqlAround();
    void rowsFromTables();
};

void DimensionTest::flagsAndKeysOfUnsortedRows() {
    setTarget("dimension", "id,city,at", cities);
    feed("b,Oslo,2024-01-05\na,Rome,2024-01-01\nb,Bern,2024-01-03\nb,Oslo,2024-01-01\nb,Oslo,2024-01-07\n");
    expect(preview("t"), "id,city,at,sk,row_flag\nb,Oslo,2024-01-05,1,update\na,Rome,2024-01-01,2,insert\n"
                         "b,Bern,2024-01-03,3,update\nb,Oslo,2024-01-01,4,insert\nb,Oslo,2024-01-07,1,unchanged\n");
    expect(run(), "done t +4 ~0 -0");
    expect(versions(), "1,b,Oslo,2024-01-05,\n2,a,Rome,2024-01-01,\n3,b,Bern,2024-01-03,2024-01-05\n"
                       "4,b,Oslo,2024-01-01,2024-01-03\n");
    QVERIFY_THROWS_EXCEPTION(std::runtime_error,
                             sql("INSERT INTO t (sk, id, valid_from) VALUES (9, 'a', '2024-01-01')"));
}

void DimensionTest::lateChanges() {
    setTarget("dimension", "id,city,at", cities);
    expect(night("a,Oslo,2024-01-10\na,Rome,2024-01-20\n"), "done t +2 ~0 -0");
    expect(night("a,Bern,2024-01-14\n"), "done t +1 ~1 -0");
    expect(night("a,Rome,2024-01-17\n"), "done t +0 ~2 -0");
    expect(night("a,Lima,2024-01-01\n"), "done t +1 ~0 -0");
    expect(night("a,Nice,2024-01-14\na,Graz,2024-01-14\n"), "done t +0 ~1 -0");
    expect(versions(), "1,a,Oslo,2024-01-10,2024-01-14\n2,a,Rome,2024-01-17,\n3,a,Graz,2024-01-14,2024-01-17\n"
                       "4,a,Lima,2024-01-01,2024-01-10\n");
}

void DimensionTest::versionMovesToWhereAnotherStarted() {
    setTarget("dimension", "id,city,at", cities);
    expect(night("a,Rome,2024-01-30\na,Bern,2024-01-20\na,Oslo,2024-01-10\n"), "done t +3 ~0 -0");
    expect(night("a,Oslo,2024-01-05\na,Bern,2024-01-10\na,Rome,2024-01-20\n"), "done t +0 ~3 -0");
    expect(versions(), "1,a,Rome,2024-01-20,\n2,a,Bern,2024-01-10,2024-01-20\n3,a,Oslo,2024-01-05,2024-01-10\n");
}

void DimensionTest::confirmedVersionResumes() {
    setTarget("dimension", "id,city,at", cities);
    expect(night("a,Oslo,2024-01-01\na,Oslo,2024-01-09\nb,Oslo,2024-01-01\nb,Oslo,2024-01-09\n"), "done t +2 ~0 -0");
    expect(night("a,Bern,2024-01-05\nb,Bern,2024-01-01\n"), "done t +3 ~2 -0");
    expect(stored("SELECT id, city, valid_from, valid_to FROM t ORDER BY id, valid_from"),
           "a,Oslo,2024-01-01,2024-01-05\na,Bern,2024-01-05,2024-01-09\na,Oslo,2024-01-09,\n"
           "b,Bern,2024-01-01,2024-01-09\nb,Oslo,2024-01-09,\n");
}

void DimensionTest::firstFromPassesToTheFirstVersion() {
    setTarget("dimension", "id,city,at", cities + R"(, "first_from": "1900-01-01", "open_end": "9999-12-31")");
    expect(night("a,Oslo,2024-01-10\n"), "done t +1 ~0 -0");
    expect(night("a,Bern,2024-01-05\n"), "done t +1 ~1 -0");
    expect(stored("SELECT sk, valid_from, valid_to, first_seen, last_seen FROM t ORDER BY sk"),
           "1,2024-01-10,9999-12-31,2024-01-10,2024-01-10\n2,1900-01-01,2024-01-10,2024-01-05,2024-01-05\n");
}

void DimensionTest::overwriteCarryAndPrevious() {
    setTarget("dimension", "id,city,mail,note,at", cities + R"(, "overwrite": [{"from": "mail", "to": "email"}],
              "previous": {"email": "old"}, "carry": ["note", {"value": "crm", "to": "origin"}])");
    const std::string query = "SELECT city, email, old, note, origin FROM t ORDER BY sk";
    expect(night("a,Oslo,m1,n1,2024-01-01\na,Bern,m1,n2,2024-01-05\n"), "done t +2 ~0 -0");
    expect(night("a,Bern,m1,other,2024-01-05\n"), "done t +0 ~0 -0");
    expect(night("a,Bern,m2,n3,2024-01-07\n"), "done t +0 ~2 -0");
    expect(sql(query), "Oslo,m2,m1,n1,crm\nBern,m2,m1,n2,crm\n");
    expect(night("a,Rome,stale,n4,2024-01-03\n"), "done t +1 ~1 -0");
    expect(night("a,Bern,,n5,2024-01-08\n"), "done t +0 ~3 -0");
    expect(sql(query), "Oslo,,m2,n1,crm\nBern,,m2,n2,crm\nRome,,m2,n4,crm\n");
}

void DimensionTest::overwriteOfTheCurrentVersionOnly() {
    setTarget("dimension", "id,city,mail,at", cities + R"(, "overwrite": ["mail"], "overwrite_scope": "current")");
    expect(night("a,Oslo,m1,2024-01-01\na,Bern,m2,2024-01-05\n"), "done t +2 ~0 -0");
    expect(night("a,Bern,m3,2024-01-07\n"), "done t +0 ~1 -0");
    expect(night("a,Bern,stale,2024-01-06\n"), "done t +0 ~0 -0");
    expect(sql("SELECT city, mail FROM t ORDER BY sk"), "Oslo,m1\nBern,m3\n");
}

void DimensionTest::deletes() {
    setTarget("dimension", "id,city,at,row_flag", cities);
    expect(night("a,Oslo,2024-01-01,insert\nb,Bern,2024-01-01,insert\n", "2024-01-20"), "done t +2 ~0 -0");
    feed("a,,2024-01-05,delete\nb,,,delete\nc,,2024-01-05,delete\na,Oslo,2024-01-08,update\n");
    expect(preview("t"), "id,city,at,sk,row_flag\na,,2024-01-05,1,delete\nb,,,2,delete\nc,,2024-01-05,,unchanged\n"
                         "a,Oslo,2024-01-08,3,insert\n");
    expect(run(), "done t +1 ~2 -0");
    expect(versions(), "1,a,Oslo,2024-01-01,2024-01-05\n2,b,Bern,2024-01-01,2024-01-20\n3,a,Oslo,2024-01-08,\n");
}

void DimensionTest::overwriteAfterAnOvertakenDelete() {
    setTarget("dimension", "id,city,mail,at,row_flag", cities + R"(, "overwrite": ["mail"])");
    expect(night("a,Oslo,m1,2024-01-02,insert\na,,,2024-01-08,delete\n"), "done t +1 ~0 -0");
    expect(night("a,,,2024-01-06,delete\na,Bern,m2,2024-01-07,insert\n"), "done t +1 ~1 -0");
    expect(sql("SELECT city, mail FROM t ORDER BY sk"), "Oslo,m2\nBern,m2\n");
    expect(run(), "done t +0 ~0 -0");
}

void DimensionTest::snapshotIsTheTruth() {
    setTarget("dimension", "id,city,at", cities + R"(, "full_snapshot": true)");
    expect(night("a,Oslo,2024-01-01\nb,Bern,2024-01-01\n", "2024-01-10"), "done t +2 ~0 -0");
    expect(night("a,Rome,2024-01-11\n", "2024-01-12"), "done t +1 ~2 -0");
    expect(night("a,Oslo,2024-01-01\nb,Bern,2024-01-01\n", "2024-01-14"), "done t +2 ~1 -0");
    expect(versions(), "1,a,Oslo,2024-01-01,2024-01-11\n2,b,Bern,2024-01-01,2024-01-12\n"
                       "3,a,Rome,2024-01-11,2024-01-14\n4,a,Oslo,2024-01-14,\n5,b,Bern,2024-01-14,\n");
}

void DimensionTest::seenColumnsByOtherNamesOrNone() {
    setTarget("dimension", "id,city,at", cities + R"(, "first_seen": "earliest", "last_seen": "latest")");
    expect(night("a,Oslo,2024-01-03\na,Oslo,2024-01-05\n"), "done t +1 ~0 -0");
    expect(night("a,Oslo,2024-01-01\na,Oslo,2024-01-07\n"), "done t +0 ~1 -0");
    expect(stored("SELECT valid_from, earliest, latest FROM t"), "2024-01-01,2024-01-01,2024-01-07\n");
    sql("DROP TABLE t");
    setTarget("dimension", "id,city,at", cities + R"(, "last_seen": null)");
    expect(check(), {"warning: ", {"last_seen"}});
    expect(night("a,Oslo,2024-01-03\n"), "done t +1 ~0 -0");
    expect(night("a,Oslo,2024-01-05\n"), "done t +0 ~0 -0");
    expect(stored("SELECT * FROM t"), "1,a,Oslo,2024-01-03,\n");
}

void DimensionTest::looseKeysWithoutASurrogate() {
    setTarget("dimension", "id,part,city,at", R"("keys": ["id", "part"], "history": ["city"], "effective": "at",
              "ignore_case": true, "trim": true, "match_nulls": true)");
    expect(night("Ab,,Oslo,2024-01-01\nAb,p,Lima,2024-01-01\n"), "done t +2 ~0 -0");
    expect(night("aB ,,Bern,2024-01-05\n"), "done t +1 ~1 -0");
    expect(night("AB,,Rome,2024-01-07\n"), "done t +1 ~1 -0");
    expect(stored("SELECT part, city, valid_to FROM t ORDER BY city"),
           ",Bern,2024-01-07\np,Lima,\n,Oslo,2024-01-05\n,Rome,\n");
}

void DimensionTest::tableOfAnotherTool() {
    sql("CREATE TABLE t (cust_key integer PRIMARY KEY, code char(4) NOT NULL, town varchar(20), eff date NOT NULL, "
        "exp date NOT NULL, cur char(1) NOT NULL, etl varchar(9) DEFAULT 'auto' NOT NULL); "
        "CREATE UNIQUE INDEX one_open ON t (code, exp); INSERT INTO t VALUES "
        "(-1, '?', 'Unknown', '1900-01-01', '2999-12-31', 'Y', 'old'), "
        "(7, 'a', 'Oslo', '2020-01-01', '2999-12-31', 'Y', 'old'), "
        "(9, 'b', 'Bern', '2020-01-01', '2999-12-31', 'Y', 'old')");
    setTarget("dimension", "id,city", R"("keys": [{"from": "id", "to": "code"}], "surrogate_key": "cust_key",
              "history": [{"from": "city", "to": "town"}], "valid_from": "eff", "valid_to": "exp",
              "open_end": "2999-12-31", "current_flag": {"column": "cur", "true": "Y", "false": "N"},
              "full_snapshot": true, "unknown": {"cust_key": -1, "code": "?", "town": "Other words"})");
    const std::string wanted = "-1,?,Unknown,1900-01-01,2999-12-31,Y,old\n7,a,Oslo,2020-01-01,2024-01-05,N,old\n"
                               "10,a,Rome,2024-01-05,2999-12-31,Y,auto\n9,b,Bern,2020-01-01,2024-01-05,N,old\n";
    feed("a,Rome\n");
    given["run_time"] = "2024-01-05 13:30:00";
    expect(preview("t.table"), "cust_key,code,town,eff,exp,cur,etl\n" + wanted);
    expect(run(), "done t +1 ~2 -0");
    expect(sql("SELECT cust_key, rtrim(code), town, eff, exp, cur, etl FROM t ORDER BY code, eff"), wanted);
    expect(run(), "done t +0 ~0 -0");
}

void DimensionTest::openEndOfTheTableIsFollowed() {
    sql("CREATE TABLE t (sk integer, id varchar(9), city varchar(9), valid_from date, valid_to date); "
        "INSERT INTO t VALUES (1, 'a', 'Oslo', '2020-01-01', '2999-12-31')");
    setTarget("dimension", "id,city,at", cities + R"(, "full_snapshot": true)");
    expect(night("b,Bern,2024-01-01\n", "2024-01-05"), "done t +1 ~1 -0");
    expect(versions(), "1,a,Oslo,2020-01-01,2024-01-05\n2,b,Bern,2024-01-01,2999-12-31\n");
}

void DimensionTest::identityAndDigitsAsFlag() {
    const std::string identity = driver() == "sqlite" ? "PRIMARY KEY AUTOINCREMENT"
                                 : isMysql()          ? "AUTO_INCREMENT PRIMARY KEY"
                                                      : "GENERATED ALWAYS AS IDENTITY PRIMARY KEY";
    sql("CREATE TABLE t (sk integer " + identity +
        ", id varchar(9), city varchar(9), valid_from date, valid_to date, live smallint); "
        "INSERT INTO t (id, city, valid_from, valid_to, live) VALUES ('a', 'Oslo', '2020-01-01', '9999-12-31', 1)");
    setTarget("dimension", "id,city,at", cities + R"(, "current_flag": "live", "open_end": "9999-12-31")");
    expect(night("a,Bern,2024-01-05\nb,Rome,2024-01-05\n"), "done t +2 ~1 -0");
    sql("INSERT INTO t (id) VALUES ('c')");
    expect(sql("SELECT sk, id, valid_to, live FROM t ORDER BY sk"),
           "1,a,2024-01-05,0\n2,a,9999-12-31,1\n3,b,9999-12-31,1\n4,c,,\n");
}

void DimensionTest::timesAsTextOrWholeSeconds() {
    for (const std::string& type : {wholeSeconds(), std::string("varchar(30)")}) {
        sql(fmt::format("DROP TABLE IF EXISTS t; "
                        "CREATE TABLE t (sk integer, id varchar(9), city varchar(9), valid_from {0}, valid_to {0}); "
                        "INSERT INTO t VALUES (1, 'a', 'Oslo', '2024-01-01 08:00:00', NULL)",
                        type));
        setTarget("dimension", "id,city", R"("keys": ["id"], "surrogate_key": "sk", "history": ["city"])");
        expect(night("a,Bern\n", "2024-01-05 09:00:00.75"), "done t +1 ~1 -0");
        expect(run(), "done t +0 ~0 -0");
        const std::string time = type == wholeSeconds() && driver() != "sqlite" ? "09:00:00" : "09:00:00.75";
        expect(versions(),
               fmt::format("1,a,Oslo,2024-01-01 08:00:00,2024-01-05 {0}\n2,a,Bern,2024-01-05 {0},\n", time));
    }
}

void DimensionTest::factsFindVersionsAndPlaceholders() {
    write("sales.csv", "sale,id,day\n1,a,2023-06-01\n2,z,2024-01-02\n3,a,2024-01-05\n4,,2024-01-05\n");
    setTarget("dimension", "id,city,at", cities + R"(, "first_from": "1900-01-01", "infer": "sales",
              "inferred_flag": "inferred", "unknown": {"sk": -1, "id": "?"})",
              {csvSource("sales", R"("types": {"day": "date"})"),
               node("find", "range_lookup", R"("input": "sales", "reference": "t.table", "keys": ["id"], "at": "day",
                    "from": "valid_from", "to": "valid_to", "returns": ["sk"], "defaults": {"sk": -1})"),
               tableTarget("facts", "find", R"("mode": "upsert", "keys": ["sale"])")});
    expect(night("a,Oslo,2024-01-01\na,Bern,2024-01-05\n"), mentions({"done", "t +4 ~0", "facts +4 ~0"}));
    expect(sql("SELECT sale, sk FROM facts ORDER BY sale"), "1,1\n2,3\n3,2\n4,-1\n");
    const std::string query = "SELECT sk, city, valid_from, valid_to, inferred FROM t WHERE id = 'z' ORDER BY sk";
    expect(stored(query), "3,,1900-01-01,,1\n");
    expect(run(), mentions({"done", "t +0 ~0", "facts +0 ~0"}));
    expect(night("z,Rome,2024-03-01\nz,Lima,2024-02-01\n"), mentions({"done", "t +1 ~1", "facts +0 ~0"}));
    expect(stored(query), "3,Lima,1900-01-01,2024-03-01,0\n4,Rome,2024-03-01,,0\n");
}

void DimensionTest::keysFromASequenceAndSqlAround() {
    sql("CREATE TABLE counts (n integer)");
    const std::string count = R"(["INSERT INTO counts SELECT count(*) FROM t"])";
    setTarget("dimension", "id,city,at", cities);
    expect(night("a,Oslo,2024-01-01\n"), "done t +1 ~0 -0");
    setTarget("dimension", "id,city,at", cities + R"(, "pre_sql": )" + count + R"(, "post_sql": )" + count);
    expect(night("b,Oslo,2024-01-01\n"), "done t +1 ~0 -0");
    expect(sql("SELECT n FROM counts ORDER BY n"), "1\n2\n");
    setTarget("dimension", "id,city,at", cities + R"(, "sequence": "numbers")");
    expect(run(), refused({"t, sequence"}));
    if (driver() != "sqlite") {
        sql("CREATE SEQUENCE numbers START WITH 500 INCREMENT BY 10");
        feed("c,Oslo,2024-01-01\na,Bern,2024-01-05\n");
        expect(preview("t"), mentions({"500,insert"}));
        expect(run(), "done t +2 ~1 -0");
        expect(sql("SELECT sk, id FROM t ORDER BY sk"), "1,a\n2,b\n500,c\n510,a\n");
    }
}

void DimensionTest::rowsFromTables() {
    for (const std::string name : {"s1", "s2"}) {
        sql("CREATE TABLE " + name + " (id varchar(9), city varchar(9), at date)");
    }
    sql("INSERT INTO s1 VALUES ('a', 'Bern', '2024-01-05'), ('a', 'Oslo', '2024-01-01'), ('a', 'Oslo', '2024-01-01')");
    setJob({tableSource("s1", "s1"), target("dimension", "t", "s1", cities)});
    expect(run(), "done t +2 ~0 -0");
    // A union reads its inputs in order, so of two feeds the second wins.
    sql("INSERT INTO s2 VALUES ('a', 'Rome', '2024-01-05')");
    setJob({tableSource("s1", "s1"), tableSource("s2", "s2"), node("both", "union", R"("input": ["s1", "s2"])"),
            target("dimension", "t", "both", cities)});
    expect(run(), "done t +0 ~1 -0");
    sql("INSERT INTO s2 VALUES ('a', 'Lima', '2024-01-05')");
    expect(run(), failed({"key", "\"a\"", "no order"}));
    setJob({tableSource("s2", "s2"), target("dimension", "t", "s2", cities)});
    expect(run(), failed({"key", "\"a\"", "no order"}));
    expect(sql("SELECT city FROM t ORDER BY valid_from"), "Oslo\nRome\n");
}

QTEST_GUILESS_MAIN(DimensionTest)
#include "dimension_test.moc"
