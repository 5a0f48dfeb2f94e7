// hub_target, link_target and satellite_target on every database: their settings, hashes and chains.
#include "tests/support/history_test.h"

#include <QCryptographicHash>

using namespace mw;
using namespace mw::test;

namespace {

std::string md5(const std::string& text) {
    return QCryptographicHash::hash(QByteArray::fromStdString(text), QCryptographicHash::Md5).toHex().toStdString();
}

} // namespace

class VaultTest : public HistoryTest {
    Q_OBJECT

protected:
    bool isTuned() const override { return true; }

private slots:
    void hashKeys();
    void hashdiffs();
    void hashIsTheIdentity();
    void hubsLinkAndSatelliteInOneRun();
    void oneHubFedTwice();
    void lastSeenAndLastMissedOverTwoFeeds();
    void olderLoadUndoesNoStamp();
    void hubOfAnotherTool();
    void keysFromASequence();
    void satelliteStoresChangesOnly();
    void satelliteAtTheTimeOfTheRun();
    void satelliteComparesValuesAndNotHashes();
    void rowsFromTables();

private:
    /// The hash that the preview gives to one row of the columns b and a.
    std::string hashOf(const std::string& row, const std::string& preset, bool isHashdiff) {
        setTarget(isHashdiff ? "satellite" : "hub", "id,b,a",
                  R"("hash": )" + json(preset) +
                      (isHashdiff ? R"(, "keys": ["id"], "columns": ["b", "a"], "hashdiff": "h")"
                                  : R"(, "keys": ["b", "a"], "key": "h", "match_nulls": true)"),
                  {node("hash", "select", R"("input": "t.table", "columns": ["h"])")});
        feed("1," + row + '\n');
        return preview("hash").substr(2, 32);
    }
};

void VaultTest::hashKeys() {
    const auto key = [&](const char* row, const char* preset) { return hashOf(row, preset, false); };
    expect(key("Mumbai,Girgaon", "exact"), "1d97b8afc788cdedaf7bf5112e4642d2");
    expect(key("Mumbai,", "exact"), "ed5f32c485d40c9b95c603392885a21a");
    expect(key("é ,-", "exact"), md5("3:é 1:-"));
    expect(key("Mumbai,Girgaon", "automate_dv"), "d47498e83ea7de084c5da79e70a48d17");
    expect(key(R"(" é ","  ")", "automate_dv"), md5("É||^^"));
    expect(key("Mumbai ,", "datavault4dbt"), md5(R"("MUMBAI"||^^)"));
    expect(key(",", "datavault4dbt"), std::string(32, '0'));
}

void VaultTest::hashdiffs() {
    const auto diff = [&](const char* row, const char* preset) { return hashOf(row, preset, true); };
    expect(diff("x,y", "exact"), md5("1:x1:y"));
    expect(diff("x,y", "automate_dv"), md5("Y||X"));
    expect(diff(",", "automate_dv"), "8dcffd779e848ff7273b6caeb4698d1e");
    expect(diff("Mumbai,Girgaon", "datavault4dbt"), "96b7e9422a15fb5e5da0c1fff87624da");
    expect(diff(R"(a\b^^c,"say ""hi""")", "datavault4dbt"), md5(R"("a\\b--c"||"say \"hi\"")"));
    expect(diff("\"a\nb\rc\td\ve\",", "datavault4dbt"), md5(R"("abcde"||^^)"));
    expect(diff(",", "datavault4dbt"), std::string(32, '0'));
}

void VaultTest::hashIsTheIdentity() {
    setTarget("hub", "id", R"("keys": ["id"], "key": "hk", "hash": "automate_dv")");
    expect(night("ab\n\" AB \"\n"), "done t +1 ~0 -0");
    expect(night("Ab\n"), "done t +0 ~0 -0");
    expect(sql("SELECT hk, id FROM t"), md5("AB") + ",ab\n");
    sql("DROP TABLE t");
    setTarget("hub", "id,at", R"("keys": ["id", "at"], "key": "hk", "hash": "exact")");
    expect(night("ab,31.01.2024\nAB,2024-01-31\nab,2024-01-31\n"), "done t +2 ~0 -0");
    expect(sql("SELECT id FROM t WHERE hk = '" + md5("2:ab10:2024-01-31") + "'"), "ab\n");
}

void VaultTest::hubsLinkAndSatelliteInOneRun() {
    const auto setChain = [&](const std::string& ending) {
        setTarget(
            "hub", "id,shop,city,at", R"("keys": ["id"], "key": "id_hk", "hash": "exact")",
            {target("hub", "shops", "t", R"("keys": ["shop"], "key": "shop_no")"),
             target("link", "l", "shops", R"("keys": ["id_hk", "shop_no"], "key": "hk", "hash": "exact",
                          "hash_of": ["shop", "id"], "record_source": {"value": "crm", "to": "origin"})"),
             target("satellite", "s", "l",
                    R"("keys": ["hk"], "columns": ["city"], "load_time": {"from": "at", "to": "since"})" + ending)});
    };
    setChain("");
    expect(night("a,p,Oslo,2024-01-01\nb,q,Bern,2024-01-01\na,p,Rome,2024-01-02\n"),
           "done t +2 ~0 -0 shops +2 ~0 -0 l +2 ~0 -0 s +3 ~0 -0");
    expect(sql("SELECT id, shop, city, origin FROM s JOIN l USING (hk) JOIN t USING (id_hk) "
               "JOIN shops USING (shop_no) ORDER BY city"),
           "b,q,Bern,crm\na,p,Oslo,crm\na,p,Rome,crm\n");
    expect(sql("SELECT hk FROM l WHERE shop_no = 1"), md5("1:p1:a") + '\n');
    setChain(R"(, "post_sql": ["DELETE FROM absent"])");
    expect(night("c,r,Lima,2024-01-03\n"), failed({"absent"}));
    expect(sql("SELECT count(*) FROM t; SELECT count(*) FROM shops; SELECT count(*) FROM l; SELECT count(*) FROM s"),
           "2\n2\n2\n3\n");
}

void VaultTest::oneHubFedTwice() {
    setTarget(
        "hub", "id,boss", R"("keys": ["id"], "key": "n", "key_as": "id_no", "last_seen": "seen")",
        {target("hub", "up", "t",
                R"("keys": [{"from": "boss", "to": "id"}], "key": "n", "key_as": "boss_no", "last_seen": "seen")", "t"),
         target("link", "l", "up", R"("keys": ["id_no", "boss_no"], "key": "n")")});
    expect(night("a,b\nb,c\n", "2024-01-01"), "done t +2 ~0 -0 up +1 ~0 -0 l +2 ~0 -0");
    feed("d,e\nb,d\nc,a\n");
    given["run_time"] = "2024-01-02";
    expect(preview("l"), "id,boss,id_no,boss_no,n,row_flag\nd,e,4,5,3,insert\nb,d,2,4,4,insert\nc,a,3,1,5,insert\n");
    expect(run(), "done t +1 ~2 -0 up +1 ~1 -0 l +3 ~0 -0");
    expect(sql("SELECT n, id FROM t WHERE seen >= '2024-01-02' ORDER BY n"), "1,a\n2,b\n3,c\n4,d\n5,e\n");
}

void VaultTest::lastSeenAndLastMissedOverTwoFeeds() {
    setJob({csvSource("one"), csvSource("two"), node("both", "union", R"("input": ["one", "two"])"),
            target("hub", "t", "both", R"("keys": ["id"], "key": "n", "record_source": "feed", "last_seen": "seen",
                   "last_missed": "missed")")});
    const auto after = [&](const std::string& one, const std::string& two, const char* day) {
        write("one.csv", "id,feed\n" + one);
        write("two.csv", "feed,id\n" + two);
        given["run_time"] = day;
        expect(run(), {"done", {}});
        expect(run(), "done t +0 ~0 -0");
        return stored("SELECT id, feed, load_dttm, seen, missed FROM t WHERE n = 2");
    };
    expect(after("a,one\n", "two,b\ntwo,a\n", "2024-01-01"), "b,two,2024-01-01,2024-01-01,2024-01-01\n");
    expect(after("a,one\n", "", "2024-01-02"), "b,two,2024-01-01,2024-01-01,2024-01-02\n");
    expect(after("a,one\n", "", "2024-01-03"), "b,two,2024-01-01,2024-01-01,2024-01-03\n");
    expect(after("b,one\n", "two,a\n", "2024-01-04"), "b,two,2024-01-01,2024-01-04,2024-01-01\n");
}

void VaultTest::olderLoadUndoesNoStamp() {
    setTarget("hub", "id", R"("keys": ["id"], "key": "n", "last_seen": "seen", "last_missed": "missed")");
    expect(night("kept\ngone\n", "2024-01-01"), "done t +2 ~0 -0");
    sql("INSERT INTO t (n, id, load_dttm) VALUES (-1, 'ghost', '1900-01-01 00:00:00')");
    expect(night("kept\n", "2024-01-05"), "done t +0 ~2 -0");
    expect(night("gone\n", "2024-01-03"), {"done", {}});
    expect(stored("SELECT id, missed FROM t ORDER BY n"), "ghost,\nkept,2024-01-01\ngone,2024-01-05\n");
}

void VaultTest::hubOfAnotherTool() {
    sql("CREATE TABLE t (sqn integer PRIMARY KEY, code integer NOT NULL UNIQUE, ldts " + wholeSeconds() +
        " NOT NULL, rsrc varchar(9) DEFAULT 'auto'); INSERT INTO t VALUES (-1, 0, '1900-01-01 00:00:00', 'system')");
    setTarget("hub", "id", R"("keys": [{"from": "id", "to": "code"}], "key": "sqn", "load_time": {"to": "ldts"})");
    feed("007\n7\n0\n");
    expect(preview("t"), "id,sqn,row_flag\n007,1,insert\n7,1,unchanged\n0,-1,unchanged\n");
    expect(night("007\n7\n0\n", "2024-01-01 09:00:00.75"), "done t +1 ~0 -0");
    expect(stored("SELECT * FROM t WHERE sqn = 1"), {"1,7,2024-01-01 09:00:00", {",auto\n"}});
}

void VaultTest::keysFromASequence() {
    setTarget("hub", "id", R"("keys": ["id"], "key": "n", "sequence": "numbers")",
              {target("link", "l", "t", R"("keys": ["n"], "key": "link_no", "sequence": "numbers")")});
    expect(night("a\nb\na\n"), refused({"t, sequence"}));
    if (driver() != "sqlite") {
        sql("CREATE SEQUENCE numbers START WITH 500");
        expect(run(), "done t +2 ~0 -0 l +2 ~0 -0");
        expect(run(), "done t +0 ~0 -0 l +0 ~0 -0");
        expect(sql("SELECT id, n, link_no FROM t JOIN l USING (n) ORDER BY id"), "a,500,502\nb,501,503\n");
    }
}

void VaultTest::satelliteStoresChangesOnly() {
    setTarget("satellite", "id,city,at,feed", citySatellite + R"(, "record_source": "feed", "last_seen": "seen")");
    expect(night("a,A,2024-01-09,p\na,A,2024-01-01,q\na,A,2024-01-04,r\na,C,2024-01-07,s\na,B,2024-01-07,u\n"),
           "done t +3 ~0 -0");
    const std::string query = "SELECT city, load_dttm, seen, feed FROM t ORDER BY load_dttm";
    expect(stored(query), "A,2024-01-01,2024-01-04,q\nB,2024-01-07,2024-01-07,u\nA,2024-01-09,2024-01-09,p\n");
    expect(night("a,D,2024-01-02,v\n"), "done t +2 ~1 -0");
    expect(stored(query), {"A,2024-01-01,2024-01-01,q\nD,2024-01-02,2024-01-02,v\nA,2024-01-04,2024-01-04,", {}});
}

void VaultTest::satelliteAtTheTimeOfTheRun() {
    sql("CREATE TABLE t (id varchar(9), city varchar(9), load_dttm " + wholeSeconds() +
        ", etl integer DEFAULT 7, PRIMARY KEY (id, load_dttm))");
    setTarget("satellite", "id,city", R"("keys": ["id"])");
    expect(night("a,Rome\na,Oslo\n", "2024-01-01"), "done t +1 ~0 -0");
    expect(night("a,Oslo\n", "2024-01-02"), "done t +0 ~0 -0");
    expect(night("a,\n", "2024-01-03 09:00:00.75"), "done t +1 ~0 -0");
    expect(run(), "done t +0 ~0 -0");
    expect(stored("SELECT * FROM t ORDER BY load_dttm"), {"a,Oslo,2024-01-01,7\na,,2024-01-03 09:00:00", {}});
}

void VaultTest::satelliteComparesValuesAndNotHashes() {
    setTarget("satellite", "id,city,at", citySatellite + R"(, "hashdiff": "diff", "hash": "automate_dv")");
    expect(night("a,oslo,2024-01-01\n"), "done t +1 ~0 -0");
    expect(night("a,Oslo,2024-01-02\na,Oslo ,2024-01-03\n"), "done t +2 ~0 -0");
    expect(sql("SELECT DISTINCT diff FROM t"), md5("OSLO") + '\n');
}

void VaultTest::rowsFromTables() {
    sql("CREATE TABLE s (id varchar(9), city varchar(9), at date); "
        "INSERT INTO s VALUES ('a', 'Bern', '2024-01-05'), ('a', 'Oslo', '2024-01-01')");
    const auto load = [&](const char* kind, const std::string& settings) {
        setJob({tableSource("in", "s"), target(kind, "t", "in", settings, kind)});
        return run();
    };
    const std::string hub = R"("keys": ["id"], "key": "n", "record_source": "city")";
    expect(load("hub", hub), failed({"\"a\"", "no order"}));
    expect(load("hub", hub + R"(, "load_time": "at")"), "done t +1 ~0 -0");
    expect(stored("SELECT city, at FROM hub"), "Oslo,2024-01-01\n");
    expect(load("satellite", R"("keys": ["id"], "columns": ["city"])"), failed({"\"a\"", "no order"}));
    expect(load("satellite", citySatellite), "done t +2 ~0 -0");
    // Columns that the hub does not store cannot make its rows differ.
    expect(load("link", R"("keys": ["id"], "key": "n")"), "done t +1 ~0 -0");
}

QTEST_GUILESS_MAIN(VaultTest)
#include "vault_test.moc"
