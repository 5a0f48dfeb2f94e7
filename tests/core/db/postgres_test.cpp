// What is particular to PostgreSQL, through libpq and through ODBC.
#include "tests/support/loading.h"

using namespace mw;
using namespace mw::test;

class PostgresTest : public LoadingTest {
    Q_OBJECT

private slots:
    void quotesHideParameters();
    void controlCharactersSurviveBothWays();
    void settingsOfTheDatabaseDoNotShow();
    void arraysAndOwnTypesPassThrough();
    void valuesBeyondTheTypesAreRejected();
    void counterNeverMovesBack();
    void deferredConstraintFailsBeforeAnyCommit();
    void namesThatDifferInCaseOrAreTooLong();

private:
    Words drivers() const override { return {"postgresql", "odbc"}; }
};

void PostgresTest::quotesHideParameters() {
    expect(select("SELECT $$:a$$ AS a, $x$ $$ :b$x$ AS b, E'\\':c' AS c, (ARRAY[4, 5])[2:2]::text AS d, "
                  "/* /* :e */ :f */ :p::integer + 1 AS e",
                  R"({"p": 1})"),
           "a,b,c,d,e\n:a, $$ :b,':c,{5},2\n");
}

void PostgresTest::controlCharactersSurviveBothWays() {
    sql(R"(CREATE TABLE s (k integer, v text); INSERT INTO s SELECT n, chr(n) || '\N' FROM generate_series(1, 255) n)");
    setJob({tableSource("in", "s"), tableTarget("t", "in")});
    expect(run(), "done t +255 ~0 -0");
    expect(sql("SELECT count(*) FROM s JOIN t USING (k, v)"), "255\n");
}

void PostgresTest::settingsOfTheDatabaseDoNotShow() {
    for (const char* setting : {"TimeZone = 'Asia/Kolkata'", "DateStyle = 'SQL, DMY'", "extra_float_digits = -3",
                                "bytea_output = escape", "standard_conforming_strings = off"}) {
        sql("ALTER DATABASE " + database().name() + " SET " + setting);
    }
    expect(select("SELECT date '2024-03-04' AS d, timestamptz '2024-01-01 10:00+02' AS tz, "
                  "0.1::float8 + 0.2 AS f, 'a'::bytea AS b, 'x\\y' AS s"),
           "d,tz,f,b,s\n2024-03-04,2024-01-01 08:00:00+00,0.30000000000000004,\\x61,x\\y\n");
}

void PostgresTest::arraysAndOwnTypesPassThrough() {
    sql("CREATE TYPE mood AS ENUM ('calm'); CREATE DOMAIN short AS varchar(2); "
        "CREATE TABLE t (k integer, list integer[], doc jsonb, m mood, s short, span interval)");
    const std::string rows = "k,list,doc,m,s,span\n1,\"{1, NULL}\",\"{\"\"a\"\":1}\",calm,ab,36 hours\n";
    expect(load(rows, byKey), "done t +1 ~0 -0");
    expect(run(), "done t +0 ~0 -0");
    expect(sql("SELECT * FROM t"), "1,{1,NULL},{\"a\": 1},calm,ab,36:00:00\n");
    expect(load("k,s\n2,abc\n"), failed({"in.csv line 2", "too long"}));
    expect(load("k,m\n2,calm\n3,angry\n"), failed({"in.csv line 3", "angry"}));
}

void PostgresTest::valuesBeyondTheTypesAreRejected() {
    sql("CREATE TABLE t (d date, n numeric); INSERT INTO t VALUES ('0044-03-15 BC', 1), ('2024-01-01', 'NaN')");
    setJob({tableSource("in", "t")});
    expect(preview("in.rejected"), mentions({"\n0044-03-15 BC,1,", "\n2024-01-01,NaN,"}));
}

void PostgresTest::counterNeverMovesBack() {
    sql("CREATE TABLE t (sk serial, k text); SELECT setval('t_sk_seq', 50)");
    expect(load("sk,k\n7,a\n"), "done t +1 ~0 -0");
    expect(sql("SELECT nextval('t_sk_seq')"), "51\n");
    expect(load("sk,k\n70,b\n"), "done t +1 ~0 -0");
    expect(sql("SELECT nextval('t_sk_seq')"), "71\n");
}

void PostgresTest::deferredConstraintFailsBeforeAnyCommit() {
    sql("CREATE TABLE t (k integer UNIQUE DEFERRABLE INITIALLY DEFERRED)");
    expect(load("k\n1\n1\n"), failed({"t_k_key"}));
    expect(sql("SELECT * FROM t"), "");
}

void PostgresTest::namesThatDifferInCaseOrAreTooLong() {
    sql(R"(CREATE TABLE "Ab" (x integer); CREATE TABLE "AB" (y integer))");
    setJob({tableSource("in", "AB")});
    expect(preview("in"), "y\n");
    setJob({tableSource("in", "ab")});
    expect(preview("in"), refused({"exact letter case"}));
    expect(load(repeated("n", 64) + "\n1\n"), refused({"63 bytes"}));
}

QTEST_GUILESS_MAIN(PostgresTest)
#include "postgres_test.moc"
