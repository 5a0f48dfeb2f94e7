// What is particular to SQLite: its locks, its files, and its loose types.
#include "tests/support/job_test.h"

using namespace mw;
using namespace mw::test;

class SqliteTest : public JobTest {
    Q_OBJECT

private slots:
    void lockedDatabase();
    void readerBlocksTheCommit();
    void wrongFiles();
    void awkwardNames();
    void nothingIsRoundedOrRespelt();
    void storedValueOfAnotherType();
    void keyStoredInAnotherSpelling_data();
    void keyStoredInAnotherSpelling();
    void collationDoesNotWidenAKey();
    void conflictClauseLosesNoRow();
    void generatedKeysLeaveTheCounterAhead();
    void fileTargetSparesTheDatabase();

private:
    std::string upsert(const std::string& rows, const std::string& more = {}) {
        write("in.csv", rows);
        setJob({csvSource("in"), tableTarget("t", "in", R"("mode": "upsert", "keys": ["k"])" + more)});
        return run();
    }
};

void SqliteTest::lockedDatabase() {
    sql("CREATE TABLE t (k text); BEGIN IMMEDIATE");
    expect(upsert("k\na\n"), failed({"dw.sqlite", "locked", "lock_timeout"}));
    expect(sql("COMMIT; SELECT * FROM t"), "");
    expect(run(), "done t +1 ~0 -0");
}

void SqliteTest::readerBlocksTheCommit() {
    sql("CREATE TABLE t (k text); BEGIN; SELECT * FROM t");
    write("in.csv", "k\na\n");
    setJob({csvSource("in"), csvTarget("out", "in"), tableTarget("t", "in")});
    expect(run(), failed({"dw.sqlite", "locked"}));
    expect(sql("COMMIT; SELECT * FROM t"), "");
    QVERIFY(!std::filesystem::exists(folder() / "out.csv"));
}

void SqliteTest::wrongFiles() {
    setJob({tableSource("in", "t")});
    expect(run(), mentions({"in, connection", "dw.sqlite"}));
    expect(files(), jobFile);
    write("dw.sqlite", repeated("not a database\n", 100));
    expect(upsert("k\na\n"), mentions({"dw.sqlite", "not a SQLite database"}));
    expect(read("dw.sqlite"), repeated("not a database\n", 100));
}

void SqliteTest::awkwardNames() {
    expect(upsert("k,\"a \"\"b\"\"\",select,x?:y\n1,2,3,4\n"), "done t +1 ~0 -0");
    expect(upsert("k,\"a \"\"b\"\"\",select,x?:y\n1,5,6,7\n"), "done t +0 ~1 -0");
    expect(sql("SELECT * FROM t"), "1,5,6,7\n");
}

void SqliteTest::nothingIsRoundedOrRespelt() {
    sql("CREATE TABLE t (k text, wide decimal(20,2), odd string, f real)");
    expect(upsert("k,wide\na,12345678901234567.89\n"), failed({"wide", "rounded"}));
    expect(upsert("k,odd\na,007\n"), failed({"odd", "007"}));
    expect(upsert("k,f\na,NaN\n"), failed({"NaN"}));
    expect(sql("SELECT * FROM t"), "");
}

void SqliteTest::storedValueOfAnotherType() {
    sql("CREATE TABLE t (n integer); INSERT INTO t VALUES (1), ('one'), (1.5)");
    setJob({tableSource("in", "t")});
    expect(preview("in.rejected"), mentions({"n,reject_reason\none,", "\n1.5,"}));
}

void SqliteTest::keyStoredInAnotherSpelling_data() {
    QTest::addColumn<QString>("type");
    QTest::addColumn<QString>("stored");
    QTest::addColumn<QString>("key");
    QTest::newRow("timestamp") << "timestamp" << "'2024-01-31T10:00:00'" << "2024-01-31 10:00:00";
    QTest::newRow("date") << "date" << "'2024-01-31 00:00:00'" << "2024-01-31";
    QTest::newRow("boolean") << "boolean" << "'true'" << "true";
    QTest::newRow("padded") << "char(4)" << "'ab  '" << "ab";
    QTest::newRow("no type") << "" << "7" << "7";
}

/// Either the row is updated or the run fails; a run that reports an update must not leave the row as it was.
void SqliteTest::keyStoredInAnotherSpelling() {
    QFETCH(QString, type);
    QFETCH(QString, stored);
    QFETCH(QString, key);
    sql(("CREATE TABLE t (k " + type + ", v text); INSERT INTO t VALUES (" + stored + ", 'old')").toStdString());
    const std::string result = upsert("k,v\n" + key.toStdString() + ",new\n");
    expect(result, sql("SELECT v FROM t") == "new\n" ? Expected("done t +0 ~1 -0") : failed({key.toStdString()}));
}

void SqliteTest::collationDoesNotWidenAKey() {
    sql("CREATE TABLE t (k text COLLATE NOCASE, v text); INSERT INTO t VALUES ('a', '1'), ('A', '2')");
    expect(upsert("k,v\na,3\n"), failed({"k \"a\"", "2 rows"}));
    expect(sql("SELECT * FROM t ORDER BY v"), "a,1\nA,2\n");
}

void SqliteTest::conflictClauseLosesNoRow() {
    for (const std::string action : {"IGNORE", "REPLACE"}) {
        sql("DROP TABLE IF EXISTS t; CREATE TABLE t (k text, v text UNIQUE ON CONFLICT " + action + ")");
        expect(upsert("k,v\na,1\nb,1\n"), failed({"UNIQUE"}));
        expect(sql("SELECT * FROM t"), "");
    }
}

void SqliteTest::generatedKeysLeaveTheCounterAhead() {
    sql("CREATE TABLE t (sk integer PRIMARY KEY AUTOINCREMENT, k text); INSERT INTO t VALUES (7, 'x'); DELETE FROM t");
    expect(upsert("k\na\n", R"(, "surrogate_key": "sk")"), "done t +1 ~0 -0");
    expect(sql("INSERT INTO t (k) VALUES ('b'); SELECT * FROM t"), "1,a\n8,b\n");
}

void SqliteTest::fileTargetSparesTheDatabase() {
    expect(upsert("k\na\n"), "done t +1 ~0 -0");
    setJob({tableSource("in", "t"), node("out", "csv_target", R"("input": "in", "path": "./dw.sqlite")")});
    expect(run(), refused({"out, path", "dw.sqlite"}));
    QVERIFY(read("dw.sqlite").starts_with("SQLite"));
}

QTEST_GUILESS_MAIN(SqliteTest)
#include "sqlite_test.moc"
