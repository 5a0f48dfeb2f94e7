// Random jobs, night after night, give the same rows, counts and tables locally and pushed down, and the same rows and
// tables from the script that was exported before the first night.
#include "core/engine/summary.h"
#include "core/exports/sql_script.h"
#include "core/job/json.h"
#include "tests/support/psql.h"
#include "tests/support/random_jobs.h"
#include "tests/support/workspace.h"

#include <QRegularExpression>
#include <QTest>

#include <fmt/core.h>

using namespace mw;
using namespace mw::test;

namespace {

std::string sortedLines(const std::string& text) {
    QStringList lines = QString::fromStdString(text).split('\n');
    lines.sort();
    return lines.join('\n').toStdString();
}

std::string tableOf(const Workspace& place, const RandomJob& job) {
    if (place.sql("SELECT count(to_regclass('it'))") == "0\n") {
        return "no table\n";
    }
    // A table has no order, so its new keys may be numbered in any.
    return place.sql(job.readsTable() ? "SELECT CAST(to_jsonb(it) - 'sk' AS text) FROM it ORDER BY 1"
                                      : "SELECT CAST(it AS text) FROM it ORDER BY 1");
}

std::string rowsOf(const Workspace& place, const RandomJob& job) {
    std::string rows = tableOf(place, job);
    for (const char* file : {"from_out.csv", "from_rejected.csv", "from_table.csv"}) {
        if (place.files().find(file) != std::string::npos && !job.readsTable()) {
            rows += job.ordersItsRows() ? place.read(file) : sortedLines(place.read(file));
        }
    }
    return rows;
}

std::string countsOf(const Report& report) {
    if (report.status != Report::Status::Done) {
        return report.status == Report::Status::Refused ? outcome(report) : "failed";
    }
    Setting counts = summarise(report)["nodes"];
    // A local run may read fewer rows of a table.
    counts.remove("ref");
    return printJson(counts);
}

} // namespace

class RandomLoadsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        local_.use("postgresql");
        pushed_.use("postgresql");
        scripted_.use("postgresql");
    }

    void sameResults_data() {
        QTest::addColumn<int>("seeds");
        for (const auto& [kind, seeds] : {std::pair{"lookup", 12},
                                          {"dynamic", 12},
                                          {"upsert", 12},
                                          {"flags", 5},
                                          {"hub", 10},
                                          {"satellite", 6},
                                          {"dimension", 24}}) {
            QTest::newRow(kind) << seeds;
        }
    }

    void sameResults() {
        QFETCH(int, seeds);
        const int first = qEnvironmentVariableIntValue("MAPWRIGHT_FIRST_SEED");
        seeds = std::max(seeds, qEnvironmentVariableIntValue("MAPWRIGHT_SEEDS"));
        int good = 0;
        for (int seed = first; seed < first + seeds && !QTest::currentTestFailed(); ++seed) {
            good += tryJob(RandomJob(QTest::currentDataTag(), seed), seed);
        }
        QVERIFY2(QTest::currentTestFailed() || good > seeds * nights / 2, "Most of the runs fail, and so show little.");
    }

private:
    static constexpr int nights = 4;

    static void stage(Workspace& place) {
        const bool pushes = std::exchange(place.tuning.pushesDown, false);
        place.setJob({csvSource("in", R"("types": {"at": "date", "n": "integer"})"),
                      tableTarget("staged", "in",
                                  R"("mode": "replace", "columns": )" +
                                      std::string(place.read("in.csv").find("row_flag") == std::string::npos
                                                      ? R"(["k", "a", "b", "at", "n"])"
                                                      : R"(["k", "a", "b", "at", "n", "row_flag"])"))});
        expect(place.run(), {"done", {}});
        place.tuning.pushesDown = pushes;
    }

    static void compare(const std::string& story, const std::string& result, const std::string& local) {
        if (result != local) {
            fmt::print(stderr, "{}:\n{}Locally:\n{}", story, result, local);
            QFAIL("The results differ.");
        }
    }

    /// Returns how many of its runs succeed.
    int tryJob(RandomJob job, int seed) {
        std::string story = "Seed " + std::to_string(seed) + '\n';
        for (const std::string& node : job.nodes()) {
            story += node + '\n';
        }
        int good = 0;
        for (int night = 0; night < nights && !QTest::currentTestFailed(); ++night) {
            const std::string input = job.nextInput();
            const std::string reference = job.nextReference();
            const std::string time = job.nextRunTime();
            for (Workspace* place : {&local_, &pushed_, &scripted_}) {
                if (night == 0) {
                    place->reset();
                    place->sql(job.setUp());
                }
                place->write("in.csv", input);
                place->write("ref.csv", reference);
                if (job.readsTable()) {
                    stage(*place);
                }
                place->setJob(job.nodes());
                place->given = {{"run_time", time}};
                place->tuning.pushesDown = place == &pushed_;
            }
            if (night == 0) {
                scripted_.write("load.sql", sqlScript(scripted_.request(), "postgresql"));
            }
            const std::string counts = countsOf(local_.runForReport());
            const std::string rows = rowsOf(local_, job);
            const Report pushed = pushed_.runForReport();
            const std::string said = runPsql(scripted_, {"-v", QString::fromStdString("run_time=" + time)});
            const std::string context =
                fmt::format("{}At {}:\n{}{}{}\n{}\n", story, time, input, reference, outcome(pushed), said);
            compare(context + "Pushed down", countsOf(pushed) + '\n' + rowsOf(pushed_, job),
                    fmt::format("{}\n{}", counts, rows));
            compare(context + "By psql", said.substr(0, 4) + rowsOf(scripted_, job),
                    (counts == "failed" ? "fail" : "done") + rows);
            good += counts.starts_with('{') ? 1 : 0;
            story = story.substr(0, story.find("Before:")) + "Before:\n" + tableOf(local_, job);
        }
        return good;
    }

    Workspace local_;
    Workspace pushed_;
    Workspace scripted_;
};

QTEST_GUILESS_MAIN(RandomLoadsTest)
#include "random_loads_test.moc"
