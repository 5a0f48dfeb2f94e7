// mapwright export
#include "tests/support/job_test.h"
#include "tests/support/program.h"

#include <QProcess>

using namespace mw;
using namespace mw::test;

class ExportTest : public JobTest {
    Q_OBJECT

    std::string call(const Words& arguments) { return describeCall(folder(), arguments); }

private slots:
    void folderRunsOnItsOwn() {
        std::filesystem::create_directories(folder() / "in/2024");
        write("in/2024/a-1.csv", "id\n1\n");
        write("in/2024/a-2.csv", "id\n2\n");
        write("large.csv", "id\n" + repeated("123456789\n", 1'100'000));
        sql("CREATE TABLE t (id TEXT); INSERT INTO t VALUES ('0')");
        setJob({node("in", "csv_source", R"("path": "${home}/2*4/a-*.csv")"), csvSource("large"),
                tableTarget("t", "in"), node("out", "csv_target", R"("input": "t.table", "path": "${home}/out.csv")")},
               R"({"home": ")" + (folder() / "in").string() + R"("})");
        expect(call({"export", jobFile, "folder", "copy"}),
               {"0 ", {"\"large.csv\" was left out, since it is over 10 MB"}});
        std::filesystem::remove_all(folder() / "in");
        expect(call({"run", "copy/load.job.json"}), {"0 ", {}});
        expect(read("copy/out.csv"), "id\n0\n1\n2\n");
        expect(sql("SELECT count(*) FROM t"), {"1", {}});
        expect(call({"export", jobFile, "folder", "copy"}), {"2 ", {"there already"}});
        expect(call({"export", jobFile, "job", "copy/out.csv"}), {"2 ", {"there already"}});
        expect(read("copy/out.csv"), "id\n0\n1\n2\n");
    }

    void passwordsStayBehind() {
        write(jobFile, R"({"format": 1, "parameters": {"api_token": "hunter2"}, "connections": {
            "a": {"driver": "postgresql", "password": "hunter2"}, "b": {"driver": "odbc", "database": "DSN=x;PWD=hunter2"}}, "nodes": []})");
        expect(call({"export", jobFile, "job", "copy.job.json"}),
               {"0 ", {"api_token", "\"password\" is a password", "database holds a password"}});
        QVERIFY(read("copy.job.json").find("hunter2") == std::string::npos);
        const std::string printed = call({"export", jobFile, "command", "--set", "api_token=hunter3"});
        expect(printed, {"2 ", {}});
        QVERIFY(printed.find("hunter") == std::string::npos);
    }

    void commandSurvivesAShellAndCron() {
        const std::string awkward = "it's 100% $HOME `x` \\% \"q\"";
        write("in.csv", "id\n1\n");
        write("night shift.env.json", R"({"parameters": {"site": "north"}})");
        setJob({csvSource("in"),
                node("d", "derive", R"("input": "in", "columns": [{"name": "id", "value": ":site || :note"}])"),
                csvTarget("out", "d")},
               R"({"site": "", "note": ""})");
        for (const std::string what : {"command", "cron"}) {
            QString line = QString::fromStdString(
                callProgram(folder(), {"export", jobFile, what, "--env", "night shift", "--set", "note=" + awkward})
                    .output);
            if (what == "cron") {
                QVERIFY(line.startsWith("0 2 * * * /"));
                QCOMPARE(line.count("%"), line.count("\\%"));
                line = line.section(' ', 5).replace("\\%", "%");
            }
            std::filesystem::remove(folder() / "out.csv");
            QCOMPARE(QProcess::execute("sh", {"-c", line}), 0);
            expect(read("out.csv"), "id\n\"northit's 100% $HOME `x` \\% \"\"q\"\"\"\n");
        }
    }

    void mappingSheet() {
        expect(call({"example", "messy-orders", "."}), {"0 ", {}});
        expect(call({"export", "messy-orders.job.json", "mapping", "map.xlsx"}), {"0 ", {}});
        setJob({node("map", "xlsx_source", R"("path": "map.xlsx")")});
        expect(preview("map"), {"Target,Target column,Type,Role,Source,Source column,On the way\n",
                                {"to-review.csv,Order No,integer,Write,orders.csv,Order No,\n",
                                 "dw.sales_by_country,Country,text,Key,orders.csv,Country,Clean up (Country): Computed",
                                 "as upper(trim(Country))\n", ",Write,orders.csv,Quantity,",
                                 ",Write,orders.csv,Unit Price,", "By country (revenue): Computed as sum(amount)"}});
    }
};

QTEST_GUILESS_MAIN(ExportTest)
#include "export_test.moc"
