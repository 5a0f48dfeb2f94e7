// table_source and table_target, in SQL that any database takes.
#include "tests/support/loading.h"

using namespace mw;
using namespace mw::test;

class TablesTest : public LoadingTest {
    Q_OBJECT

private slots:
    void source();
    void wrongSource();
    void everyTypeSurvives();
    void appendAndReplace();
    void createdTableHasItsKey();
    void appendMindsFlags();
    void missingColumn();
    void rowsThatTheTableCannotTake();
    void sqlAroundTheWrites();
    void flagsWriteTheNetChange();
    void upsertCarriesAndNumbers();
    void upsertKeepsTheStoredKey();
    void deletedRowsAreMarked();
    void unstoredTimeIsWarnedOf();
    void secondTargetSeesTheFirst();
    void sourceSeesTheTableAsItWas();

private:
    bool isTuned() const override { return true; }

    void createTable() {
        sql("CREATE TABLE t (id integer PRIMARY KEY, v varchar(20)); INSERT INTO t VALUES (1, 'a'), (2, 'b')");
    }
    std::string table() { return sql("SELECT * FROM t ORDER BY 1"); }
};

void TablesTest::source() {
    createTable();
    setJob({tableSource("in", "t", R"json("types": {"id": "decimal(3,1)"})json")});
    expect(preview("in"), "id,v\n1.0,a\n2.0,b\n");
    setJob({node("in", "table_source", R"("connection": "dw", "query": "SELECT v AS w FROM t WHERE id = 2")")});
    expect(preview("in"), "w\nb\n");
    setJob({tableSource("in", "t", R"("types": {"v": "integer"})")});
    expect(preview("in"), failed({"v is read as integer", "\"a\"", "in.rejected"}));
}

void TablesTest::wrongSource() {
    createTable();
    setJob({tableSource("in", "tt")});
    expect(preview("in"), refused({"in, table", "\"tt\""}));
    setJob({tableSource("in", "t", R"("query": "SELECT 1")")});
    expect(preview("in"), refused({"not both"}));
    setJob({node("in", "table_source", R"("connection": "dw", "query": "SELECT absent FROM t")")});
    expect(preview("in"), refused({"in, query", "absent"}));
    setJob({node("in", "table_source", R"("connection": "dw", "query": "DELETE FROM t RETURNING id")")});
    QVERIFY(runForReport().status != Report::Status::Done);
    expect(table(), "1,a\n2,b\n");
}

void TablesTest::everyTypeSurvives() {
    const std::string rows =
        "u,i,d,wide,f,b,day,ts,tz\n"
        "007,-9223372036854775808,1.10,12345678901234567890.123456789012345678,0.30000000000000004,true,0001-01-01,"
        "9999-12-31 23:59:59.999999,2024-01-31 10:00:00+00\n'é',,,,,,,,\n";
    const std::string types = R"json({"i": "integer", "d": "decimal(9,2)", "wide": "decimal(38,18)", "f": "float",
        "b": "boolean", "day": "date", "ts": "timestamp", "tz": "timestamptz"})json";
    const std::string upsert = R"("mode": "upsert", "keys": ["u"])";
    expect(load(rows, upsert, types), "done t +2 ~0 -0");
    expect(load(rows, upsert), "done t +0 ~0 -0");
    setJob({node("in", "table_source", R"("connection": "dw", "query": "SELECT * FROM t ORDER BY i IS NULL")")});
    expect(preview("in"), rows);
}

void TablesTest::appendAndReplace() {
    expect(load("id,v\n1,a\n2,b\n"), "done t +2 ~0 -0");
    expect(load("V,ID\nc,1\n"), "done t +1 ~0 -0");
    expect(sql("SELECT * FROM t ORDER BY v"), "1,a\n2,b\n1,c\n");
    expect(load("n\n9\n", R"("mode": "replace", "columns": [{"from": "n", "to": "id"}, {"value": "crm", "to": "v"}])"),
           "done t +1 ~0 -3");
    expect(table(), "9,crm\n");
}

void TablesTest::createdTableHasItsKey() {
    expect(load("id,v\n1,a\n", R"("keys": ["id"])"), "done t +1 ~0 -0");
    expect(load("id,v\n2,b\n1,c\n"), failed({"t"}));
    expect(table(), "1,a\n");
}

void TablesTest::appendMindsFlags() {
    const std::string rows = "id,row_flag\n1,insert\n2,delete\n";
    expect(load(rows), failed({"t, mode", "in.csv line 3", "delete"}));
    expect(load(rows, R"("columns": ["id", "row_flag"])"), "done t +2 ~0 -0");
    expect(table(), "1,insert\n2,delete\n");
}

void TablesTest::missingColumn() {
    createTable();
    expect(load("id,country\n3,NO\n"), refused({"t, columns", "country", "add_columns"}));
    expect(load("id,country\n2,NO\n", R"("mode": "upsert", "keys": ["id"], "add_columns": true)"), "done t +0 ~1 -0");
    expect(table(), "1,a,\n2,b,NO\n");
}

void TablesTest::rowsThatTheTableCannotTake() {
    sql("CREATE TABLE t (id integer NOT NULL, amount decimal(5,2))");
    expect(load("id,amount\n1,2\nx,2\n,3\n4,0.001\n"), failed({"in.csv line 3", "t.rejected"}));
    expect(preview("t.rejected"), mentions({"id,amount,reject_reason\nx,2,", "\n,3,", "\n4,0.001,"}));
    expect(load("id\n2024-01-01\n", "", R"({"id": "date"})"), refused({"t, columns", "date", "integer"}));
    expect(table(), "");
}

void TablesTest::sqlAroundTheWrites() {
    createTable();
    sql("CREATE TABLE log (n integer)");
    const std::string count = R"(["INSERT INTO log SELECT count(*) FROM t"])";
    expect(load("id,v\n3,c\n", "\"pre_sql\": " + count + ", \"post_sql\": " + count), "done t +1 ~0 -0");
    expect(load("id,v\n4,d\n", "\"pre_sql\": " + count + R"(, "post_sql": ["DELETE FROM absent"])"),
           failed({"post_sql", "absent"}));
    expect(load("id,v\n4,d\n", R"("post_sql": ["COMMIT", "DELETE FROM absent"])"), mentions({"post_sql"}));
    expect(sql("SELECT n FROM log ORDER BY n") + table(), "2\n3\n1,a\n2,b\n3,c\n");
}

void TablesTest::flagsWriteTheNetChange() {
    createTable();
    const std::string flags = R"("mode": "flags", "keys": ["id"])";
    expect(load("id,v,row_flag\n3,c,insert\n3,d,update\n4,e,insert\n4,,delete\n1,x,update\n1,a,update\n2,,delete\n"
                "9,,delete\n8,z,unchanged\n",
                flags),
           "done t +1 ~0 -1");
    expect(load("id,v,t,row_flag\n5,late,2,update\n5,early,1,insert\n",
                flags + R"(, "columns": ["v"], "order_by": "t")", R"({"t": "integer"})"),
           "done t +1 ~0 -0");
    expect(load("id,v,row_flag\n1,x,insert\n", flags), failed({"in.csv line 2", "id \"1\"", "already"}));
    expect(load("id,v,row_flag\n7,x,update\n", flags), failed({"id \"7\"", "not in the table"}));
    expect(load("id,v,row_flag\n7,x,insert\n7,y,insert\n", flags), failed({"id \"7\"", "dynamic lookup"}));
    expect(load("id,v,row_flag\n7,x,merge\n", flags), failed({"merge", "t.rejected"}));
    expect(load("id,v\n7,x\n", flags), refused({"t, mode", "row_flag"}));
    expect(table(), "1,a\n3,d\n5,late\n");
}

void TablesTest::upsertCarriesAndNumbers() {
    const std::string upsert =
        R"("mode": "upsert", "keys": ["k"], "surrogate_key": "sk", "columns": ["v"], "carry": ["batch"])";
    expect(load("k,v,batch\nb,1,mon\na,1,mon\n", upsert), "done t +2 ~0 -0");
    expect(load("k,v,batch\nc,1,tue\na,2,tue\nb,1,tue\n", upsert), "done t +1 ~1 -0");
    expect(table(), "1,b,1,mon\n2,a,2,tue\n3,c,1,tue\n");
    expect(preview("t"), "k,v,batch,sk,row_flag\nc,1,tue,3,unchanged\na,2,tue,2,unchanged\nb,1,tue,1,unchanged\n");
}

void TablesTest::upsertKeepsTheStoredKey() {
    const std::string upsert =
        R"("mode": "upsert", "keys": ["k"], "ignore_case": true, "trim": true, "match_nulls": true)";
    expect(load("k,v\nAb,1\n,2\n", upsert), "done t +2 ~0 -0");
    expect(load("k,v\n aB ,3\n,4\n", upsert), "done t +0 ~2 -0");
    expect(sql("SELECT * FROM t ORDER BY v"), "Ab,3\n,4\n");
}

void TablesTest::deletedRowsAreMarked() {
    const std::string upsert =
        R"("mode": "upsert", "keys": ["k"], "surrogate_key": "sk", "deleted_flag": "gone", "order_by": "t")";
    const std::string types = R"({"t": "date"})";
    expect(load("k,t\na,2024-01-01\n", upsert, types), "done t +1 ~0 -0");
    expect(load("k,t,row_flag\na,2024-03-01,delete\n", upsert, types), mentions({"done"}));
    expect(load("k,t\na,2024-02-01\n", upsert, types), "done t +0 ~0 -0");
    expect(preview("t.table"), "sk,k,t,gone\n1,a,2024-03-01,true\n");
    expect(load("k,t\na,2024-04-01\n", upsert, types), mentions({"done"}));
    expect(preview("t.table"), "sk,k,t,gone\n1,a,2024-04-01,false\n");
}

void TablesTest::unstoredTimeIsWarnedOf() {
    expect(load("k,v,t\na,b,1\n", R"("mode": "upsert", "keys": ["k"], "columns": ["v"], "order_by": "t")",
                R"({"t": "integer"})"),
           "done t +1 ~0 -0");
    expect(check(), mentions({"warning: t, order_by"}));
}

void TablesTest::secondTargetSeesTheFirst() {
    createTable();
    write("in.csv", "id,v,w\n10,c,d\n2,b,b\n");
    setJob({csvSource("in"), tableTarget("t", "in", R"("mode": "upsert", "keys": ["id"], "columns": ["v"])"),
            node("u", "table_target", R"("input": "t", "connection": "dw", "table": "t", "mode": "upsert",
                                         "keys": ["id"], "columns": [{"from": "w", "to": "v"}])")});
    expect(preview("t.table"), "id,v\n1,a\n2,b\n10,c\n");
    expect(preview("u.table"), "id,v\n1,a\n2,b\n10,d\n");
    expect(run(), "done t +1 ~0 -0 u +0 ~1 -0");
    expect(table(), "1,a\n2,b\n10,d\n");
}

void TablesTest::sourceSeesTheTableAsItWas() {
    expect(load("n\n1\n2\n3\n4\n"), "done t +4 ~0 -0");
    setJob({tableSource("in", "t"), tableTarget("t", "in")});
    expect(run(), "done t +4 ~0 -0");
    setJob({tableSource("in", "t"), tableTarget("t", "in", R"("mode": "replace")")});
    expect(run(), "done t +8 ~0 -8");
}

QTEST_GUILESS_MAIN(TablesTest)
#include "tables_test.moc"
