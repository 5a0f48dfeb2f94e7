// Exported scripts, run by psql, against local runs.
#include "core/examples/examples.h"
#include "core/exports/sql_script.h"
#include "core/files/gzip.h"
#include "core/job/job_file.h"
#include "core/nodes/node_types.h"
#include "core/values/arena.h"
#include "tests/support/job_test.h"
#include "tests/support/psql.h"
#include "tests/support/test_servers.h"

#include <QProcess>

using namespace mw;
using namespace mw::test;

class SqlScript : public JobTest {
    Q_OBJECT

    /// The refusal, or else nothing.
    std::string exportScript(const Request& job, const char* dialect = "postgresql") const {
        try {
            write("load.sql", sqlScript(job, dialect));
            return {};
        } catch (const Failure& failure) {
            return failure.fault().describe();
        }
    }

    std::string psql(const QStringList& more = {}, const std::string& below = {}) const {
        return runPsql(*this, more, below);
    }

    std::string scripted() const {
        const std::string refusal = exportScript(request());
        return refusal.empty() ? psql() : "refused: " + refusal;
    }

    std::string tables() const {
        std::string all;
        for (const QString& name :
             QString::fromStdString(sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public' ORDER BY 1"))
                 .split('\n', Qt::SkipEmptyParts)) {
            all +=
                name.toStdString() + '\n' + sql("SELECT CAST(t AS text) FROM " + name.toStdString() + " t ORDER BY 1");
        }
        return all;
    }

    void expectSameFiles(const std::string& file, const std::string& source = {}, const std::string& target = {}) {
        write("in.csv", file);
        setJob({csvSource("in", R"("max_rejects": 100)" + (source.empty() ? "" : ", " + source)),
                csvTarget("out", "in", target), csvTarget("bad", "in.rejected")});
        expect(run(), "done");
        const std::string local = read("out.csv") + read("bad.csv");
        write("out.csv", "");
        write("bad.csv", "");
        expect(scripted(), "done");
        expect(read("out.csv") + read("bad.csv"), local);
    }

private slots:
    void init() { use("postgresql"); }

    void loadsTheExamplesNightAfterNight() {
        for (const auto& [name, nights] : {std::pair{"customer-history", 3}, {"data-vault", 3}, {"messy-orders", 1}}) {
            reset();
            setJob({});
            const std::filesystem::path file = copyExample(name, folder() / name);
            Request job{.job = loadJob(file), .folder = file.parent_path(), .types = &nodeTypes()};
            // The script comes from the job as it is, on SQLite.
            expect(exportScript(job), "");
            job.job.connections = request().job.connections;
            Words local;
            for (const bool isScripted : {false, true}) {
                database().reset();
                for (int night = 1; night <= nights; ++night) {
                    const std::string day = std::to_string(night);
                    job.parameters = {{"run_time", "2024-03-0" + day + " 23:00:00"}};
                    if (nights > 1) {
                        job.parameters["day"] = day;
                    }
                    if (isScripted) {
                        expect(psql({"-v", ("day=" + day).c_str(), "-v",
                                     ("run_time=" + job.parameters["run_time"]).c_str()},
                                    name),
                               "done");
                        expect(tables(), local[night - 1]);
                    } else {
                        expect(outcome(mw::run(job)), {"done", {}});
                        local.push_back(tables());
                    }
                }
            }
        }
    }

    void readsAwkwardFiles() {
        expectSameFiles("\uFEFFid,name\r\n1,\"\"\r\n\r\n , \r\n2,\"two\nlines, \"\"quoted\"\"\r\n\\.\n\"\r\n3,5\" "
                        "nail\t\\N\r\n\\.\r\n4,\"a\"b\r\n5,a,b\r\n6,\"x\"  \r\n7, y ");
        expectSameFiles("Report\n\nid; name;\n1; \"a; b\";\n2; n/a;\n3;;\nTotal; 3;\n",
                        R"("nulls": ["n/a"], "footer_rows": 1, "header_row": 3, "file_column": "file")");
        expectSameFiles("1|K\xF6ln\r2|b\r", R"("encoding": "windows-1252", "header_row": 0)",
                        R"("delimiter": ";", "line_end": "crlf", "encoding": "UTF-16LE")");
        Arena arena;
        expectSameFiles(std::string(gzipped("a\tb\n1\t\n2\tx\n", arena)), {},
                        R"("columns": ["b"], "byte_order_mark": true)");
    }

    void readsDeclaredTypes() {
        const auto column = [this](const std::string& type, const Words& values, const std::string& more = {}) {
            std::string file = "id,v\n";
            for (const std::string& value : values) {
                file += "1,\"" + value + "\"\n";
            }
            expectSameFiles(file, R"("types": {"v": )" + type + '}' + more);
        };
        column(R"("integer")",
               {"007", "-5", " 12 ", "1,234", "(3)", "1.5", "2.0", "12abc", "x", "1e3", "9223372036854775808", " "});
        column(R"j("decimal(6,2)")j", {"1.234,5", "€ 3,10", "0,125", "12345", "5-", "1.5", ",5"},
               R"(, "decimal_mark": ",")");
        column(R"("float")", {"1e-3", "0.1", "NaN", "-inf", "1.234", "$2"});
        column(R"("boolean")", {"Yes", "0", "maybe", ""});
        column(R"("date")", {"2024-02-29", "2023-02-29", "31.01.2006", "11-Jun-2012", "Jan 1, 2006", "20240131", "soon",
                             "2024-01-01 10:00"});
        column(R"("timestamp")",
               {"2024-01-31T10:00:00.50", "2024/1/2 3:04 PM", "2024-01-01 24:00", "2024-01-01 10:00+02", "2024-01-01"});
        column(R"("timestamptz")", {"2024-01-31 10:00:00+0530", "2024-01-31T10:00:00Z", "2024-01-31 10:00:00"});
        column("{\"type\": \"timestamp\", \"format\": \"dd/MM/yy 'at' h:mm a\"}",
               {"03/04/12 at 12:30 am", "3/4/99 at 1:05 PM", "31/04/12 at 1:00", "2012-04-03"});
    }

    void failsRatherThanGuess() {
        write("in.csv", "id,v\n1,2024-01-01\n");
        setJob({csvSource("in", R"("types": {"id": "integer", "v": "date"})"), tableTarget("t", "in"),
                csvTarget("out", "in")});
        expect(exportScript(request()), "");
        for (const auto& [file, words] :
             {std::pair{"v,id\n2024-01-01,1\n", "in.csv line 1: The header"},
              {"id,v\n1,03/04/2012\n", "in.csv line 2: v is read as date, and \"03/04/2012\" could have"},
              {"id,v\n1,\nx,\n", "in.csv line 3: id is read as integer, and \"x\" is not a number"},
              {"id,v\n1,\nTotal,1\n", "looks like a total"},
              {"id,v\n1,\"a\n", "never closes"}}) {
            write("in.csv", file);
            expect(psql(), failed({words}));
        }
        std::filesystem::remove(folder() / "in.csv");
        expect(psql(), failed({"in.csv"}));
        expect(tables() + files(), "load.job.json load.sql");
        write("a1.csv", "id,v\n1,2\n");
        setJob({node("in", "csv_source", R"("path": "a*.csv")"), tableTarget("t", "in")});
        expect(scripted(), refused({"in, path", "pattern", "--pushdown"}));
    }

    void keepsUsersTextAsText() {
        const std::string name = "it's $(touch hit) `touch hit` :x \\! \"";
        const std::string inJson = "it's $(touch hit) `touch hit` :x \\\\! \\\"";
        write("-" + name + ".csv", "\"a\"\"b\",\"c\n\\! touch hit\",select\n1,':x',\\\n");
        setJob({node("in", "csv_source", R"("path": "-${x}.csv")"),
                node("t", "table_target",
                     "\"input\": \"in\", \"connection\": \"dw\", \"table\": \"o'dd \\\\! :x\", \"post_sql\": [\"CREATE "
                     "TABLE said AS SELECT CAST(:x AS text) || ':x' AS x, :nothing AS y\"]"),
                node("out", "csv_target", "\"input\": \"in\", \"path\": \"out " + inJson + '"')},
               "{\"nothing\": null, \"x\": \"" + inJson + "\"}");
        expect(scripted(), "done");
        expect(sql("SELECT * FROM \"o'dd \\! :x\"; SELECT x, y IS NULL FROM said"), "1,':x',\\\n" + name + ":x,t\n");
        expect(read("out " + name), read("-" + name + ".csv"));
        QVERIFY(!std::filesystem::exists(folder() / "hit"));
        write("in.csv", "a,b\n1,2\n");
        for (const char* statement : {"SELECT 1 \\\\! touch hit", "SELECT 1; COMMIT", "SELECT 'open", "COMMIT"}) {
            setJob({csvSource("in"), tableTarget("t", "in", "\"pre_sql\": [\"" + std::string(statement) + "\"]")});
            expect(scripted(), refused({"t, pre_sql"}));
        }
    }

    void worksOutParametersWhenItRuns() {
        sql("CREATE TABLE s (n int); INSERT INTO s VALUES (1)");
        setJob(
            {node("in", "table_source", R"("connection": "dw", "query": "SELECT :top + 0 AS top")"),
             node(
                 "more", "derive",
                 R"("input": "in", "columns": [{"name": "n", "value": "top * :factor"}, {"name": "at", "value": ":run_time"}])"),
             node("t", "table_target",
                  R"("input": "more", "connection": "dw", "table": "t_${tail}", "mode": "append")")},
            R"({"top": {"connection": "dw", "query": "SELECT max(n) FROM s"}, "factor": "2", "tail": "a"})");
        expect(scripted(), "done");
        sql("INSERT INTO s VALUES (5)");
        expect(psql(), "done");
        expect(psql({"-v", "top=7", "-v", "factor=3"}), "done");
        expect(sql("SELECT top, n FROM t_a ORDER BY at; SELECT count(DISTINCT at) FROM t_a"), "1,2\n5,10\n7,21\n3\n");
        expect(psql({"-v", "tail=b"}), failed({"t, table", "t_a"}));
    }

    void sharesItsMarksWithRuns() {
        sql("CREATE TABLE s (id int, v text, at date); INSERT INTO s VALUES (1, 'a', '2024-01-01'), (2, 'a', "
            "'2024-01-10')");
        setJob({tableSource("in", "s", R"("incremental": {"column": "at", "lookback": "2 days"})"),
                tableTarget("t", "in", R"("mode": "upsert", "keys": ["id"])")});
        expect(scripted(), "done");
        sql("UPDATE s SET v = 'b'; INSERT INTO s VALUES (3, 'b', '2024-01-20')");
        expect(run(), "done t +1 ~1 -0");
        sql("UPDATE s SET v = 'c'; INSERT INTO s VALUES (4, 'c', '2024-01-18')");
        expect(psql(), "done");
        expect(sql("SELECT v FROM t ORDER BY id; SELECT mark FROM mapwright_marks"), "a\nb\nc\nc\n2024-01-20\n");
        sql("DROP TABLE t");
        expect(psql(), "done");
        expect(sql("SELECT count(*) FROM t"), "4\n");
    }

    void takesAnotherConnectionsRowsFromAStagingTable() {
        const std::filesystem::path file = copyExample("nightly-increment", folder() / "job");
        expect(exportScript({.job = loadJob(file), .folder = file.parent_path(), .types = &nodeTypes()}), "");
        expect(psql(), "done");
        sql("INSERT INTO stage_job_changes (mw_row, id, name, updated) VALUES (1, 1, 'a', '2024-01-01')");
        expect(psql(), "done");
        expect(sql("SELECT name FROM customer; SELECT DISTINCT left(mark, 10) FROM mapwright_marks"),
               "a\n2024-01-01\n");
    }
};

QTEST_GUILESS_MAIN(SqlScript)
#include "sql_script_test.moc"
