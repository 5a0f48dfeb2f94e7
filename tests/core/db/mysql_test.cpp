// What is particular to MySQL and MariaDB: their types, collations, engines and option files.
#include "tests/support/loading.h"
#include "tests/support/test_servers.h"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <unistd.h>

using namespace mw;
using namespace mw::test;

class MysqlTest : public LoadingTest {
    Q_OBJECT

private slots:
    void ownTypes();
    void valuesBeyondTheTypesAreRejected();
    void collationDoesNotWidenAKey();
    void engineWithoutTransactions();
    void statementsThatCommitByThemselves();
    void statementDoesNotChangeHowRowsAreWritten();
    void procedureWithResults();
    void serverGetsNoLocalFile();
    void rowsBeyondOnePacket();
    void zeroIsAKeyLikeAnyOther();
    void sequence();
    void marksBelongToOneTable();
    void loosePasswordsOnlyWhereAllowed();
    void serverThatNeverAnswers();

private:
    Words drivers() const override { return {"mysql"}; }
};

void MysqlTest::ownTypes() {
    sql("CREATE TABLE t (k bigint unsigned PRIMARY KEY, flag bit(1), bits bit(12), tiny tinyint unsigned, y year, "
        "z int(5) zerofill, e enum('b', 'it''s', 'binary'), fixed binary(2), f double(5,2), tz timestamp NULL, "
        "note tinytext, clock time)");
    const std::string rows = "k,flag,bits,tiny,y,z,e,fixed,f,tz,note,clock\n"
                             "18446744073709551615,true,49,255,1901,42,it's,\\x0020,1.25,2024-01-01 10:00:00+00,é,"
                             "-838:59:59\n";
    expect(load(rows, byKey), "done t +1 ~0 -0");
    expect(run(), "done t +0 ~0 -0");
    expect(select("SELECT * FROM t"), rows);
    expect(select("SELECT max(flag) AS a, max(bits) AS b, coalesce(bits) AS c, (SELECT bits FROM t) AS d FROM t"),
           "a,b,c,d\ntrue,49,49,49\n");
    expect(select("SELECT bits FROM t UNION SELECT bits FROM t"), "bits\n49\n");
    expect(select("SELECT * FROM (SELECT max(bits) AS b FROM t) d"), "b\n49\n");
    for (const auto& [column, value] :
         std::vector<std::pair<std::string, std::string>>{{"k", "-1"},
                                                          {"k", "18446744073709551616"},
                                                          {"bits", "4096"},
                                                          {"tiny", "256"},
                                                          {"y", "24"},
                                                          {"e", "B"},
                                                          {"e", "1"},
                                                          {"fixed", "\\x00"},
                                                          {"f", "1.2555"},
                                                          {"f", "NaN"},
                                                          {"tz", "2038-01-19 03:14:08+00"},
                                                          {"note", repeated("é", 128)},
                                                          {"clock", "10:00:00.5"},
                                                          {"clock", "1030"}}) {
        expect(load(fmt::format("{}\n{}\n", column, value)), failed({"in.csv line 2", column, "t.rejected"}));
    }
}

void MysqlTest::valuesBeyondTheTypesAreRejected() {
    sql("CREATE TABLE t (d date, ts timestamp NULL, b tinyint(1)); INSERT INTO t VALUES ('0000-00-00', NULL, 1), "
        "('2024-00-10', NULL, 1), (NULL, 0, 1), (NULL, NULL, 2)");
    setJob({tableSource("in", "t")});
    expect(preview("in.rejected"), mentions({"\n0000-00-00,,", "\n2024-00-10,,", "\n,0000-00-00 00:00:00", "\n,,2,"}));
}

void MysqlTest::collationDoesNotWidenAKey() {
    for (const std::string index : {"", ", KEY (k)"}) {
        sql("CREATE OR REPLACE TABLE t (k varchar(99) COLLATE latin1_swedish_ci, v integer" + index +
            "); INSERT INTO t VALUES ('é', 1), ('É', 2), ('é ', 3), ('e', 4)");
        expect(load("k,v,row_flag\né,5,update\ne,,delete\n", R"("mode": "flags", "keys": ["k"])"), "done t +0 ~1 -1");
        expect(sql("SELECT * FROM t ORDER BY v"), "É,2\né ,3\né,5\n");
    }
    expect(load("k,v\na,1\n日,2\n"), failed({"in.csv line 3", "Incorrect string value"}));
}

void MysqlTest::engineWithoutTransactions() {
    sql("CREATE TABLE t (k text) ENGINE = MyISAM; INSERT INTO t VALUES ('a')");
    expect(load("k\nb\n"), refused({"t, table", "MyISAM", "InnoDB"}));
    expect(select("SELECT * FROM t"), "k\na\n");
}

void MysqlTest::statementsThatCommitByThemselves() {
    sql("CREATE TABLE t (k text); CREATE TABLE s (k text); CREATE PROCEDURE p() COMMIT");
    for (const char* statement : {"TRUNCATE s", "LOCK TABLES t WRITE", "CALL p()", "/*!COMMIT*/ WORK"}) {
        expect(load("k\na\n", "\"post_sql\": [" + json(statement) + ']'), failed({"post_sql", "commit the load"}));
    }
    expect(sql("SELECT * FROM t"), "");
}

void MysqlTest::statementDoesNotChangeHowRowsAreWritten() {
    const std::string rows = "k,tz\né\\,2024-01-01 10:00:00+00\n";
    expect(load(rows, R"("pre_sql": ["SET NAMES latin1, time_zone = '+05:00', sql_mode = 'NO_BACKSLASH_ESCAPES'"])",
                R"({"tz": "timestamptz"})"),
           "done t +1 ~0 -0");
    expect(select("SELECT * FROM t"), rows);
}

void MysqlTest::procedureWithResults() {
    sql("CREATE TABLE log (n integer); CREATE PROCEDURE p(n integer) BEGIN SELECT 1;INSERT INTO log VALUES (n);END");
    write("in.csv", "k\na\n");
    setJob({csvSource("in"), tableTarget("t", "in", R"json("pre_sql": ["CALL p(1)", "CALL p(:n)", "SELECT :n"])json")},
           R"({"n": 2})");
    expect(run(), "done t +1 ~0 -0");
    expect(sql("SELECT * FROM log ORDER BY n"), "1\n2\n");
}

void MysqlTest::serverGetsNoLocalFile() {
    sql("CREATE TABLE t (k text)");
    const std::string statement = "LOAD DATA LOCAL INFILE '" + (folder() / "in.csv").string() + "' INTO TABLE t";
    expect(load("k\na\n", "\"pre_sql\": [" + json(statement) + ']'), failed({"pre_sql", "local infile"}));
}

void MysqlTest::rowsBeyondOnePacket() {
    const std::size_t packet = std::stoul(sql("SELECT @@max_allowed_packet"));
    expect(load("v\n" + repeated(std::string(packet / 16, 'x') + '\n', 20)), "done t +20 ~0 -0");
    expect(load("v\na\n" + std::string(packet, 'x') + '\n'), failed({"in.csv line 3", "max_allowed_packet"}));
}

void MysqlTest::zeroIsAKeyLikeAnyOther() {
    sql("CREATE TABLE t (k integer AUTO_INCREMENT PRIMARY KEY)");
    expect(load("k\n0\n"), "done t +1 ~0 -0");
    expect(sql("SELECT * FROM t"), "0\n");
}

void MysqlTest::sequence() {
    const std::string settings = byKey + R"(, "surrogate_key": "sk", "sequence": "numbers")";
    expect(load("k\na\nb\n", settings), refused({"no sequence", "numbers"}));
    sql("CREATE SEQUENCE numbers START WITH 100 INCREMENT BY 10");
    expect(preview("t.table"), mentions({"100,a\n"}));
    expect(run(), "done t +2 ~0 -0");
    expect(sql("SELECT * FROM t ORDER BY k; SELECT NEXTVAL(numbers)"), "100,a\n110,b\n120\n");
}

void MysqlTest::marksBelongToOneTable() {
    sql("CREATE TABLE s (k integer, n integer); INSERT INTO s VALUES (1, 1), (2, 2)");
    setJob({tableSource("in", "s", R"("incremental": {"column": "n"})"), tableTarget("t", "in", byKey)});
    expect(run(), "done t +2 ~0 -0");
    sql("DELETE FROM t");
    expect(run(), "done t +1 ~0 -0");
    sql("DROP TABLE t; CREATE TABLE t (k integer, n integer)");
    expect(run(), "done t +2 ~0 -0");
}

void MysqlTest::loosePasswordsOnlyWhereAllowed() {
    sql("CREATE TABLE t (k text); GRANT ALL ON t TO loader");
    connectionChanges = R"("user": "loader")";
    setLoad("k\na\n");
    Request fromDesigner = request();
    fromDesigner.access.password = [](const std::string& /*serverKey*/) { return std::optional<std::string>(); };
    const auto restore = qScopeGuard([home = qgetenv("HOME")] { qputenv("HOME", home); });
    qputenv("HOME", folder().c_str());

    qputenv("MYSQL_PWD", loaderPassword().c_str());
    expect(run(), "done t +1 ~0 -0");
    expect(outcome(mw::run(fromDesigner)), failed({"Access denied"}));
    qunsetenv("MYSQL_PWD");
    write(".my.cnf", "[client]\npassword = \"" + loaderPassword() + "\" # nightly\n[mysqldump]\npassword = other\n");
    expect(run(), "done t +1 ~0 -0");
    expect(outcome(mw::run(fromDesigner)), failed({"Access denied"}));
}

void MysqlTest::serverThatNeverAnswers() {
    const int listener = socket(AF_INET, SOCK_STREAM, 0);
    const auto closer = qScopeGuard([listener] { close(listener); });
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    auto* const any = reinterpret_cast<sockaddr*>(&address);
    QVERIFY(bind(listener, any, size) == 0 && listen(listener, 1) == 0 && getsockname(listener, any, &size) == 0);
    connectionChanges = R"("connect_timeout": 1, "port": )" + json(std::to_string(ntohs(address.sin_port)));
    expect(select("SELECT 1"), mentions({"Cannot reach \"dw\""}));
}

QTEST_GUILESS_MAIN(MysqlTest)
#include "mysql_test.moc"
