// The mapwright program, and the examples that it carries.
#include "core/job/json.h"
#include "tests/support/job_test.h"
#include "tests/support/program.h"

#include <QProcess>

using namespace mw;
using namespace mw::test;

class CommandLineTest : public JobTest {
    Q_OBJECT

private slots:
    void helpAndVersion();
    void wrongCalls();
    void summaries();
    void failedRun();
    void wrongJob();
    void severalJobsStopAtTheFirstFailure();
    void previewAsCsv();
    void tableOnATerminal();
    void progressOnATerminal();
    void runsTakeTurnsAndStopOnASignal();
    void examplesAreListedAndNeverOverwrite();
    void missedLoad();
    void versionInForce();

private:
    std::string call(const Words& arguments) { return describeCall(folder(), arguments); }

    void setLoad(const std::string& rows = "k\n1\n2\n") {
        write("in.csv", rows);
        write("ref.csv", "k\n1\n");
        setJob({csvSource("in", R"("types": {"k": "integer"})"), csvSource("ref"),
                lookup("static", R"("keys": ["k"], "on_no_match": "split")"), tableTarget("t", "find")});
    }

    /// A run that cannot end, since the test holds its database. It says so once it is waiting.
    void startWaitingRun(QProcess& process) {
        process.setWorkingDirectory(QString::fromStdString(folder()));
        process.setReadChannel(QProcess::StandardError);
        process.start(programPath(), {"run", jobFile});
        QVERIFY(process.waitForReadyRead());
    }
};

void CommandLineTest::helpAndVersion() {
    expect(call({"--version"}), "0 mapwright " MAPWRIGHT_VERSION "\n");
    expect(call({"--help"}), {"0 ", {"run", "preview", "check", "example", "Exit status"}});
    expect(call({"run", "--help"}), {"0 ", {"--dry-run", "--json", "--threads", "--set"}});
}

void CommandLineTest::wrongCalls() {
    setLoad();
    for (const Words& arguments : std::vector<Words>{{},
                                                     {"walk"},
                                                     {"run"},
                                                     {"run", "absent.job.json"},
                                                     {"run", "."},
                                                     {"run", jobFile, "--threads", "0"},
                                                     {"run", jobFile, "--set", "x"},
                                                     {"run", jobFile, "--set", "x=1"},
                                                     {"run", jobFile, "in.csv"},
                                                     {"preview", jobFile},
                                                     {"preview", jobFile, "absent"},
                                                     {"preview", jobFile, "in", "--limit", "-1"},
                                                     {"example", "absent"}}) {
        expect(call(arguments), {"2 ! ", {}});
    }
    expect(files(), "in.csv load.job.json ref.csv");
}

void CommandLineTest::summaries() {
    setLoad();
    expect(call({"run", jobFile, "--dry-run"}), {"0 ", {"dry run", "1 inserted"}});
    expect(call({"run", jobFile, "--threads", "2"}), {"0 ", {"1 unmatched", "1 dropped", "dw.t: 1 inserted"}});
    const Call json = callProgram(folder(), {"run", "--json", jobFile});
    expect(json.errors, "");
    QCOMPARE(std::ranges::count(json.output, '\n'), 1);
    const Setting summary = parseJson(json.output, "summary");
    const Setting& nodes = summary["nodes"];
    expect(summary["status"].text(), "ok");
    expect(nodes["in"]["rows"]["out"].text() + nodes["find"]["unmatched"].text() + nodes["find"]["dropped"].text(),
           "211");
    expect(printJson(nodes["t"]["written"]), R"({"inserted": 1, "updated": 0, "deleted": 0})");
    expect(sql("SELECT * FROM t"), "1\n1\n");
}

void CommandLineTest::failedRun() {
    setLoad("k\n1\nx\n");
    expect(call({"check", jobFile}), "0 load.job.json: no errors.\n");
    expect(call({"run", jobFile}), {"1 ! ", {"in.csv line 3", "nothing was written"}});
    expect(call({"run", jobFile, "--json"}), {"1 {", {R"("status": "failed")"}});
    expect(call({"preview", jobFile, "in"}), {"1 ", {"in.csv line 3"}});
}

void CommandLineTest::wrongJob() {
    setLoad("id\n1\n");
    expect(call({"check", jobFile}), {"2 ! ", {"load.job.json: error: in, types"}});
    expect(call({"run", jobFile}), {"2 ! ", {"in, types", "nothing was written"}});
    write(jobFile, "{\n,");
    expect(call({"check", jobFile}), {"2 ! ", {"load.job.json:2"}});
}

void CommandLineTest::severalJobsStopAtTheFirstFailure() {
    setLoad();
    write("good.job.json", read(jobFile));
    setJob({csvSource("in", R"("types": {"k": "date"})")});
    expect(call({"run", "good.job.json", jobFile, "good.job.json"}), {"1 ", {"done", "in.csv line 2"}});
    expect(sql("SELECT * FROM t"), "1\n");
}

void CommandLineTest::previewAsCsv() {
    write("a=b.csv", "k\n1\n2\n3\n");
    setJob({node("in", "csv_source", R"("path": "${name}.csv")")}, R"({"name": "x"})");
    expect(call({"preview", jobFile, "in", "--set", "name=a=b"}), "0 k\n1\n2\n3\n");
    expect(call({"preview", "--set", "name=a=b", jobFile, "in.out", "--limit", "2"}), "0 k\n1\n2\n");
    expect(call({"preview", jobFile, "in", "--set", "name=a=b", "--limit", "0"}), "0 k\n");
}

void CommandLineTest::tableOnATerminal() {
    write("in.csv", "k,v\n1,new\n22,\033[2J\n" + repeated("3,x\n", 100));
    write("ref.csv", "k,v\n1,old\n");
    setJob({csvSource("in"), csvSource("ref"), lookup("dynamic", R"("keys": ["k"])")});
    const Call shown = callOnTerminal(folder(), {"preview", jobFile, "find"});
    QCOMPARE(shown.status, 0);
    expect(shown.output, mentions({"row_flag", "1   ", "old → new", "update", "The first 100 rows."}));
    QVERIFY(shown.output.find("\033[2J") == std::string::npos);
}

void CommandLineTest::progressOnATerminal() {
    // The bar shows only once a run has gone on for a while, so the rows grow until it does.
    std::string shown;
    for (std::size_t rows = 1 << 18; rows < 1 << 26 && shown.find('%') == std::string::npos; rows *= 2) {
        setLoad("k\n" + repeated("1\n", rows));
        shown = callOnTerminal(folder(), {"run", jobFile}).output;
    }
    expect(shown, mentions({"%", "░", "\r\033[Kload.job.json: done"}));
    expect(callProgram(folder(), {"run", jobFile}).errors, "");
}

void CommandLineTest::runsTakeTurnsAndStopOnASignal() {
    setLoad();
    sql("CREATE TABLE t (k integer); INSERT INTO t VALUES (9)");
    setJob({csvSource("in"), tableTarget("t", "in", R"("mode": "replace")")});
    QProcess patient;
    QProcess stopped;
    const auto meanwhile = [&](const Report&) {
        startWaitingRun(patient);
        startWaitingRun(stopped);
        stopped.terminate();
        return stopped.waitForFinished();
    };
    expect(outcome(runForReport({.confirmDeletes = meanwhile})), "done t +2 ~0 -1");
    QCOMPARE(stopped.exitCode(), 1);
    expect(stopped.readAllStandardError().toStdString(), mentions({"Stopped. Nothing was written."}));
    QVERIFY(patient.waitForFinished());
    expect(patient.readAllStandardOutput().toStdString(), mentions({"2 inserted, 0 updated, 2 deleted"}));
}

void CommandLineTest::examplesAreListedAndNeverOverwrite() {
    expect(call({"example"}), {"0 ", {"missed-load\n", "version-in-force\n"}});
    expect(call({"example", "missed-load"}), {"0 ", {"missed-load/missed-load.job.json\n"}});
    write("missed-load/changes.csv", "mine");
    expect(call({"example", "missed-load"}), mentions({"! ", "missed-load"}));
    expect(read("missed-load/changes.csv"), "mine");
}

void CommandLineTest::missedLoad() {
    const std::string job = "missed-load.job.json";
    expect(call({"example", "missed-load", folder()}), {"0 ", {job}});
    expect(call({"preview", job, "static"}), {"0 ", {"Girgaon,2012-06-11,insert\n", "Bavdhan,2012-06-12,insert\n"}});
    expect(call({"preview", job, "flag"}), {"0 ", {"Girgaon,2012-06-11,insert\n", "Bavdhan,2012-06-12,update\n"}});
    expect(call({"run", job}), {"0 ", {"2 inserted, 2 updated, 0 deleted"}});
    expect(call({"run", job}), {"0 ", {"0 inserted, 0 updated, 0 deleted"}});
    expect(sql("SELECT * FROM customer ORDER BY id"),
           "1,Lotus Textiles,Pune,Bavdhan\n7,Harbour Foods,Kochi,Fort\n12,Deccan Motors,Nagpur,Sadar\n"
           "31,Indigo Print,Jaipur,\n40,Malabar Co,Kannur,Thana\n44,Konkan Salt,Panaji,Altinho\n"
           "45,Nilgiri Paper,Ooty,Fern Hill\n");
}

void CommandLineTest::versionInForce() {
    const std::string job = "version-in-force.job.json";
    expect(call({"example", "version-in-force", folder()}), {"0 ", {job}});
    expect(call({"run", job}), {"0 ", {"2 unmatched", "8 inserted"}});
    expect(sql("SELECT order_id, customer_key FROM fact_order ORDER BY order_id"),
           "1001,1\n1002,2\n1003,1\n1004,3\n1005,-1\n1006,5\n1007,-1\n1008,6\n");
}

QTEST_GUILESS_MAIN(CommandLineTest)
#include "command_line_test.moc"
