// What is particular to ODBC, against PostgreSQL through unixODBC and psqlODBC.
#include "core/db/drivers.h"
#include "core/db/odbc/odbc_database.h"
#include "core/db/odbc/oracle_types.h"
#include "core/db/odbc/sqlserver_types.h"
#include "core/values/convert.h"
#include "tests/support/job_test.h"
#include "tests/support/test_servers.h"

#include <netinet/in.h>
#include <unistd.h>

#include <future>

using namespace mw;
using namespace mw::test;

namespace {

std::string faultOf(const std::function<void()>& action) {
    try {
        action();
    } catch (const std::exception& failure) {
        return failure.what();
    }
    return "no fault";
}

std::string linesOf(Database& database, const Statement& query) {
    std::string lines;
    for (const auto& row : database.rowsOf(query)) {
        for (const auto& cell : row) {
            lines += cell.value_or("null") + (&cell == &row.back() ? '\n' : '|');
        }
    }
    return lines;
}

/// For a table with text in all its columns.
RowSet rowSet(const std::vector<std::vector<std::optional<std::string>>>& columns) {
    RowSet rows{.rows = std::make_shared<Spool>(std::vector<Type>(columns.size(), {Kind::Text}))};
    Batch batch;
    batch.rows = columns[0].size();
    Arena& arena = batch.newArena();
    for (const auto& texts : columns) {
        Value* values = arena.column(batch.rows);
        std::ranges::transform(texts, values, [&](const auto& text) { return text ? arena.text(*text) : Value(); });
        rows.columns.push_back(batch.columns.size());
        batch.columns.push_back(values);
    }
    rows.rows->add(batch);
    return rows;
}

std::string refusalOf(const TableColumn& column, const char* text) {
    Arena arena;
    const Reading reading = readConstant(arena.text(text).text(), column.type, arena);
    const char* refusal = reading.fault != nullptr ? reading.fault : column.refusal(reading.value);
    return refusal != nullptr ? refusal : "fits";
}

void ignoreProgress(std::size_t /*rows*/) {}

constexpr const char* awkwardValues =
    "CREATE TABLE s (n numeric(38,10), free numeric, f float8, r real, b boolean, d date, t timestamp, "
    "z timestamptz, c char(5), x bytea, u uuid, j jsonb, a int[], i inet, h time); "
    "INSERT INTO s VALUES (1234567890123456789012345678.0123456789, 0.000000000000000000001, "
    "0.30000000000000004, 0.1, true, '0001-01-01', '9999-12-31 23:59:59.999999', "
    "'2024-03-31 02:30:00.000001+05:30', 'é', '\\x00ff27', '00000000-0000-0000-0000-000000000000', "
    "'{\"a\": \"?\"}', '{1,NULL}', '10.0.0.1', '23:59:59.000001'); "
    "INSERT INTO s (x) VALUES (''); INSERT INTO s DEFAULT VALUES";

} // namespace

class OdbcTest : public JobTest {
    Q_OBJECT

private slots:
    void initTestCase() { use("odbc"); }
    void valuesAreExact();
    void valuesSurviveALoad();
    void queryKeepsItsTypes();
    void unusualTimesAreNotRespelt();
    void textIsKept();
    void zeroByteDoesNotCutText();
    void parametersAreValues();
    void queryCannotWrite();
    void failedFetchIsNoShortTable();
    void lostConnection();
    void rowsAreStreamed();
    void refusedRowIsNamed();
    void readingDoesNotCommit();
    void stopCancelsAQuery();
    void passwords();
    void connectionStrings();
    void silentServerIsTriedOnce();
    void otherServersAreOnlyRead();
    void arraysOfValues();
    void sqlServerLimits();
    void oracleLimits();

private:
    ConnectionSettings settings() const {
        return {.name = "dw",
                .driver = "odbc",
                .database = database().name(),
                .user = "admin",
                .connectTimeout = std::chrono::seconds(10),
                .lockTimeout = std::chrono::seconds(1)};
    }
    std::unique_ptr<Database> open() const { return openDatabase(settings(), {}); }
    /// The link that servers other than PostgreSQL get.
    std::unique_ptr<OdbcLink> plainLink() const {
        return std::make_unique<OdbcLink>(std::make_unique<OdbcSession>(settings(), std::stop_token()), SqlSyntax());
    }
    std::string query(const std::string& text, const std::string& parameters = "{}") {
        setJob({node("in", "table_source", "\"connection\": \"dw\", \"query\": \"" + text + '"')}, parameters);
        return preview("in");
    }
};

void OdbcTest::valuesAreExact() {
    sql(awkwardValues);
    expect(linesOf(*open(), "SELECT * FROM s"),
           "1234567890123456789012345678.0123456789|0.000000000000000000001|0.30000000000000004|0.1|true|0001-01-01|"
           "9999-12-31 23:59:59.999999|2024-03-30 21:00:00.000001+00|é|\\x00ff27|00000000-0000-0000-0000-000000000000|"
           "{\"a\": \"?\"}|{1,NULL}|10.0.0.1|23:59:59.000001\n" +
               repeated("null|", 9) + "\\x" + repeated("|null", 5) + '\n' + repeated("null|", 14) + "null\n");
}

void OdbcTest::valuesSurviveALoad() {
    sql(awkwardValues);
    setJob({tableSource("in", "s"), tableTarget("copy", "in")});
    expect(run(), "done copy +3 ~0 -0");
    expect(sql("SELECT * FROM copy"),
           sql("SELECT n, free, f, r, b, d, t, z, CAST(c AS text), x, u, j, a, i, h FROM s"));
}

void OdbcTest::queryKeepsItsTypes() {
    sql(awkwardValues);
    std::string types;
    for (const TableColumn& column : open()->describe("SELECT * FROM s")) {
        types += (column.native.empty() ? column.type.name() : column.native) + ' ';
    }
    expect(types, "decimal(38,10) decimal float float boolean date timestamp timestamptz text postgresql:bytea "
                  "postgresql:uuid postgresql:jsonb postgresql:integer[] postgresql:inet "
                  "postgresql:time without time zone ");
}

void OdbcTest::unusualTimesAreNotRespelt() {
    expect(query("SELECT timestamp 'infinity' AS t"), "t\ninfinity\n");
    expect(query("SELECT date '0044-03-15 BC' AS d"), failed({"BC"}));
}

void OdbcTest::textIsKept() {
    std::vector<std::optional<std::string>> texts{std::nullopt, "", " a ", "\uFEFFmark", "a\nb\r\nc", "'\\?{fn x()};"};
    // Around the size of the first piece that is fetched, with a character astride its end.
    for (const std::size_t size : {2045, 2046, 2047, 2048, 300'000}) {
        texts.emplace_back(repeated("é", size) + "😀z");
    }
    sql("CREATE TABLE t (v text)");
    const auto writer = open();
    writer->claim({"t"});
    const Table table = writer->table("t");
    writer->beginWrites();
    writer->insert(table, rowSet({texts}), ignoreProgress);
    writer->commit();
    expect(sql("SELECT count(v), max(length(v)), sum(length(v)) FILTER (WHERE length(v) < 99) FROM t"),
           "10,300002,26\n");
    std::vector<std::optional<std::string>> found;
    for (const auto& row : open()->rowsOf("SELECT v FROM t ORDER BY ctid")) {
        found.push_back(row[0]);
    }
    QVERIFY(found == texts);
}

void OdbcTest::zeroByteDoesNotCutText() {
    sql("CREATE TABLE t (v text)");
    const auto writer = open();
    writer->claim({"t"});
    const Table table = writer->table("t");
    writer->beginWrites();
    expect(faultOf([&] { writer->insert(table, rowSet({{"x", std::string("a\0b", 3)}}), ignoreProgress); }),
           mentions({"refused the row v \"a", "zero byte"}));
}

void OdbcTest::parametersAreValues() {
    given["run_time"] = "2024-01-02 03:04:05.000006";
    expect(query("SELECT :a AS a, :n + 1 AS n, :run_time AS t, '?;' AS q", R"({"a": "é'); --\\", "n": 41})"),
           "a,n,t,q\né'); --\\,42,2024-01-02 03:04:05.000006,?;\n");
    expect(query("SELECT CAST('{}' AS jsonb) ? 'a' AS has"), refused({"every ?"}));
}

void OdbcTest::queryCannotWrite() {
    sql("CREATE TABLE t AS SELECT 1 AS k; CREATE FUNCTION wipe() RETURNS int LANGUAGE sql AS 'DELETE FROM t RETURNING "
        "k'");
    expect(query("SELECT 1 AS k; COMMIT; DELETE FROM t"), refused({"more than one statement"}));
    expect(query("COMMIT"), refused({"SELECT"}));
    expect(query("DELETE FROM t RETURNING k"), refused({"query"}));
    expect(query("WITH gone AS (DELETE FROM t RETURNING k) SELECT k FROM gone"), refused({"query"}));
    expect(query("SELECT wipe()"), failed({"read-only"}));
    expect(sql("SELECT k FROM t"), "1\n");
}

void OdbcTest::failedFetchIsNoShortTable() {
    expect(query("SELECT 1 / (5000 - n) AS k FROM generate_series(1, 9000) n"), failed({"division by zero"}));
}

void OdbcTest::lostConnection() {
    expect(query("SELECT CASE WHEN n = 5000 THEN pg_terminate_backend(pg_backend_pid()) END AS k "
                 "FROM generate_series(1, 9000) n"),
           mentions({"Cannot reach \"dw\""}));
}

void OdbcTest::rowsAreStreamed() {
    const auto reader = open();
    // A driver that fetched everything first would meet the error.
    QCOMPARE(reader->read("SELECT 1 / (50000 - n) FROM generate_series(1, 50000) n")->fetch(10).rows, 10U);
    expect(linesOf(*reader, "SELECT 1"), "1\n");
}

void OdbcTest::refusedRowIsNamed() {
    sql("CREATE TABLE t (k int PRIMARY KEY)");
    std::string rows = "k\n";
    for (int key = 1; key <= 5000; ++key) {
        rows += std::to_string(key == 4500 ? 7 : key) + '\n';
    }
    write("in.csv", rows);
    setJob({csvSource("in"), tableTarget("t", "in")});
    expect(run(), failed({"4501", "\"7\"", "duplicate key"}));
    expect(sql("SELECT count(*) FROM t"), "0\n");
}

void OdbcTest::readingDoesNotCommit() {
    sql("CREATE TABLE t (k int)");
    auto writer = open();
    writer->claim({"t"});
    writer->beginWrites();
    QCOMPARE(writer->execute("WITH made AS (SELECT 1) INSERT INTO t SELECT * FROM made"), 1);
    expect(linesOf(*writer, "SELECT k FROM t"), "1\n");
    expect(faultOf([&] { writer->execute("SELECT 1 / 0"); }), "PostgreSQL says: division by zero.");
    expect(faultOf([&] { writer->commit(); }), mentions({"aborted"}));
    writer.reset();
    expect(sql("SELECT count(*) FROM t"), "0\n");
}

void OdbcTest::stopCancelsAQuery() {
    std::stop_source source;
    auto outcome = std::async(std::launch::async, [&] {
        return faultOf([&] { openDatabase(settings(), {source.get_token()})->rowsOf("SELECT pg_sleep(3600)"); });
    });
    const std::string sleepers =
        "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()";
    const bool hasStarted = QTest::qWaitFor([&] { return sql(sleepers) == "1\n"; }, 60'000);
    source.request_stop();
    QVERIFY(hasStarted);
    expect(outcome.get(), "Stopped.");
    expect(sql(sleepers), "0\n");
}

void OdbcTest::passwords() {
    ConnectionSettings login = settings();
    login.user = database().name() + "_user";
    sql("CREATE USER " + login.user);
    for (const char* password : {"a;Port=1;b", "{x}}y}", "100%41+1", " é😀 ", "driver=x.dsn"}) {
        sql("ALTER USER " + login.user + " PASSWORD '" + password + "'");
        login.password = password;
        expect(faultOf([&] { openDatabase(login, {})->version(); }), "no fault");
    }
    // The server repeats the user's name, and here that is the password.
    login.password = login.user;
    const std::string fault = faultOf([&] { openDatabase(login, {})->version(); });
    expect(fault, mentions({"Cannot reach \"dw\"", "password authentication failed"}));
    QVERIFY(fault.find(login.user) == std::string::npos);
    sql("DROP USER " + login.user);
}

void OdbcTest::connectionStrings() {
    const auto connect = [&](const std::string& source) {
        ConnectionSettings changed = settings();
        changed.database = source;
        return faultOf([&] { expect(linesOf(*openDatabase(changed, {}), R"(SELECT E'a\nb')"), "a\nb\n"); });
    };
    const std::string address =
        ";Server=127.0.0.1;Port=" + serverPort("postgresql") + ";Database=" + database().name() + ';';
    expect(connect("Driver={PostgreSQL Unicode}" + address), "no fault");
    expect(connect("DSN=" + database().name() + ";LFConversion=1"), "no fault");
    expect(connect("Driver={PostgreSQL ANSI}" + address), mentions({"PostgreSQL Unicode"}));
    expect(connect("Driver={PostgreSQL Unicode}" + address + "Description={"), mentions({"brace"}));
    expect(connect("mapwright_no_such_source"), mentions({"Cannot reach \"dw\"", "Data source name not found"}));
}

void OdbcTest::silentServerIsTriedOnce() {
    const int silent = socket(AF_INET, SOCK_STREAM, 0);
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    auto* const name = reinterpret_cast<sockaddr*>(&address);
    QVERIFY(bind(silent, name, size) == 0 && listen(silent, 1) == 0 && getsockname(silent, name, &size) == 0);
    ConnectionSettings changed = settings();
    changed.database =
        "Driver={PostgreSQL Unicode};Server=127.0.0.1;Database=x;Port=" + std::to_string(ntohs(address.sin_port));
    changed.connectTimeout = std::chrono::seconds(2);
    const auto unreachable = openDatabase(changed, {});
    // A second try would be refused, rather than time out.
    close(silent);
    expect(faultOf([&] { unreachable->version(); }), mentions({"Cannot reach \"dw\"", "timeout"}));
    expect(faultOf([&] { unreachable->table("t"); }), mentions({"Cannot reach \"dw\"", "timeout"}));
}

void OdbcTest::otherServersAreOnlyRead() {
    sql(R"(CREATE TABLE "Or_der" (k int PRIMARY KEY, n numeric(9,2) DEFAULT 1, f float8, c char(3), x bytea, t timestamp); )"
        R"(CREATE TABLE "Orxder" (other int); CREATE VIEW v AS SELECT 1 AS k; )"
        R"(INSERT INTO "Or_der" VALUES (1, 2.5, 0.30000000000000004, 'a', '\x00ff', '2024-01-02 03:04:05.000006'))");
    OdbcDatabase other(settings(), {}, handOver(plainLink()));
    const Table table = other.table("or_der");
    std::string columns;
    for (const TableColumn& column : table.columns) {
        columns += column.name + ' ' + column.type.name() + ' ';
    }
    expect(columns, "k integer n decimal(9,2) f float c text x text t timestamp ");
    QVERIFY(table.isUniqueBy({"k"}) && table.columns[0].notNull && table.columns[1].defaultSql == "1");
    QVERIFY(other.table("PUBLIC.v").exists && !other.table("missing").exists);
    expect(linesOf(other, "SELECT * FROM " + table.sql),
           "1|2.50|0.30000000000000004|a|\\x00ff|2024-01-02 03:04:05.000006\n");
    expect(table.whyUnwritable, mentions({"PostgreSQL", "can only read"}));
    expect(faultOf([&] { other.execute("DROP VIEW v"); }), mentions({"can only read"}));
    Statement writing("DELETE FROM v");
    writing.isUsers = true;
    expect(faultOf([&] { other.read(writing); }), mentions({"Write a SELECT"}));
}

void OdbcTest::arraysOfValues() {
    sql("CREATE TABLE t (k text PRIMARY KEY, x bytea)");
    const Table table = open()->table("t");
    const auto link = plainLink();
    link->insert("t (k, x)", table, rowSet({{"é😀", "", "c"}, {"\\x00ff", "\\x", std::nullopt}}), ignoreProgress);
    expect(linesOf(*open(), "SELECT * FROM t ORDER BY ctid"), "é😀|\\x00ff\n|\\x\nc|null\n");
    const std::array<std::size_t, 1> key{0};
    QCOMPARE(link->executeForEach("DELETE FROM t WHERE k = ?", key, table, rowSet({{"é😀", "x", ""}}), ignoreProgress),
             2);
    expect(faultOf([&] { link->insert("t (k)", table, rowSet({{"c", "d"}}), ignoreProgress); }),
           mentions({"refused the row k \"c\"", "duplicate key"}));
}

void OdbcTest::sqlServerLimits() {
    const auto column = [](const char* type, int size = 0, int codePage = 0) {
        return sqlServerColumn({.typeName = type, .size = size}, codePage);
    };
    expect(refusalOf(column("datetime"), "1969-12-31 23:59:59.997"), "fits");
    expect(refusalOf(column("datetime"), "1969-12-31 23:59:59.999"), "would be rounded");
    expect(refusalOf(column("smalldatetime"), "2024-01-01 10:00:30"), "would be rounded");
    expect(refusalOf(column("time"), "10:00:00.000"), "fits");
    expect(refusalOf(column("time"), "10:00:00.5"), "would be rounded");
    expect(refusalOf(column("tinyint"), "-1"), "is out of its range");
    expect(refusalOf(column("varchar", 2, 1252), "é€"), "fits");
    expect(refusalOf(column("varchar", 2, 1252), "ő"), mentions({"nvarchar"}));
    expect(refusalOf(column("varchar", 2, 65001), "aé"), "is too long");
    expect(refusalOf(column("nvarchar", 2), "a😀"), "is too long");
    expect(refusalOf(column("binary", 2), "\\x00"), "would be padded or cut");
}

void OdbcTest::oracleLimits() {
    const auto column = [](const char* type, int size = 0, int scale = 0, OracleText text = {}) {
        return oracleColumn({.typeName = type, .size = size, .scale = scale}, text);
    };
    expect(refusalOf(column("date"), "2024-01-01 10:00:30"), "fits");
    expect(refusalOf(column("date"), "2024-01-01 10:00:30.5"), "would be rounded");
    expect(refusalOf(column("number", 3), "1000"), "is out of its range");
    expect(refusalOf(column("number", 5, -2), "1200"), "fits");
    expect(refusalOf(column("number", 5, -2), "1250"), "would be rounded");
    expect(refusalOf(column("varchar2", 2), "aé"), "fits");
    expect(refusalOf(column("varchar2", 2, 0, {.countsBytes = true}), "aé"), "is too long");
    expect(refusalOf(column("varchar2", 2, 0, {.isUnicode = false}), "é"), mentions({"character set"}));
    expect(column("varchar2", 2).refusal(Value::text("")), mentions({"null"}));
}

QTEST_GUILESS_MAIN(OdbcTest)
#include "odbc_test.moc"
