// A run that is short of memory must give what one with plenty does: the same rows in the same order, and the same
// keys.
#include "core/engine/summary.h"
#include "core/job/json.h"
#include "core/store/memory.h"
#include "core/store/merge.h"
#include "tests/support/job_test.h"
#include "tests/support/random_jobs.h"

#include <QDir>
#include <QScopeGuard>

#include <fmt/core.h>

#include <fstream>

using namespace mw;
using namespace mw::test;

namespace {

constexpr const char* types = R"("types": {"k": "text", "v": "text", "at": "date"})";

/// All that a run leaves. SQLite keeps a table's rows in the order in which they were inserted.
std::string resultsOf(const Workspace& place, std::size_t limit) {
    memory::setLimit(limit);
    const Report report = place.runForReport();
    memory::setLimit(0);
    if (report.status != Report::Status::Done) {
        return report.status == Report::Status::Failed ? "failed" : outcome(report);
    }
    std::string results = printJson(summarise(report)["nodes"]);
    for (const QString& name : QDir(place.folder()).entryList({"from_*"})) {
        results += place.read(name.toStdString());
    }
    const bool hasTable = place.sql("SELECT count(*) FROM sqlite_master WHERE name = 'it'") == "1\n";
    return results + (hasTable ? place.sql("SELECT * FROM it ORDER BY rowid") : "");
}

/// A fifth of the rows have one key, and some have a long text.
std::string manyRows(int count, int keys, unsigned seed) {
    std::mt19937 random(seed);
    std::string rows = "k,v,at\n";
    for (int row = 0; row < count; ++row) {
        rows += fmt::format("key{},{},{}\n", row % 5 == 0 ? 0 : random() % keys,
                            std::string(row % 9999 == 0 ? 40'000 : 1, static_cast<char>('a' + random() % 3)),
                            fmt::format("2024-{:02}-{:02}", random() % 12 + 1, random() % 28 + 1));
    }
    return rows;
}

} // namespace

class SpillingTest : public QObject {
    Q_OBJECT

private slots:
    void cleanup() {
        for (Workspace* place : {&roomy_, &tight_}) {
            place->reset();
            place->given.clear();
        }
    }

    void randomJobs_data() {
        QTest::addColumn<int>("seeds");
        for (const char* kind : {"lookup", "dynamic", "upsert", "flags", "hub", "satellite", "dimension"}) {
            QTest::newRow(kind) << std::max(qEnvironmentVariableIntValue("MAPWRIGHT_SEEDS"), 25);
        }
    }

    void randomJobs() {
        QFETCH(int, seeds);
        constexpr int nights = 3;
        int good = 0;
        for (int seed = 0; seed < seeds && !QTest::currentTestFailed(); ++seed) {
            RandomJob job(QTest::currentDataTag(), seed);
            cleanup();
            for (int night = 0; night < nights && !job.readsTable(); ++night) {
                const std::string input = job.nextInput();
                const std::string reference = job.nextReference();
                const std::string time = job.nextRunTime();
                for (Workspace* place : {&roomy_, &tight_}) {
                    place->sql(night == 0 ? job.setUp() : "SELECT 1");
                    place->write("in.csv", input);
                    place->write("ref.csv", reference);
                    place->setJob(job.nodes());
                    place->given = {{"run_time", time}};
                }
                good += expectSame(fmt::format("Seed {}, night {}: ", seed, night)) ? 1 : 0;
            }
        }
        QVERIFY2(good > seeds, "Most of the runs fail, and so show little.");
    }

    void manyRowsOfEachNode_data() {
        QTest::addColumn<QString>("type");
        QTest::addColumn<QString>("settings");
        const QString byKey = R"("keys": ["k"], )";
        const QString table = byKey + R"("connection": "dw", "table": "it", "surrogate_key": "sk", )";
        const QString lookup =
            byKey + R"("reference": "ref", "returns": [{"from": "v", "to": "found"}], "on_multiple": "last")";
        QTest::newRow("static") << "static_lookup" << lookup;
        QTest::newRow("range") << "range_lookup" << lookup + R"(, "at": "at", "from": "at")";
        QTest::newRow("upsert") << "table_target" << table + R"("mode": "upsert", "order_by": "at")";
        QTest::newRow("dimension") << "dimension_target" << table + R"("history": ["v"], "effective": "at")";
        QTest::newRow("deduplicate") << "deduplicate" << byKey + R"("order_by": "at")";
        QTest::newRow("aggregate")
            << "aggregate" << R"*("group_by": ["k"], "columns": [{"name": "n", "value": "count(distinct v)"}])*";
        QTest::newRow("sort") << "sort" << R"("by": ["v", {"column": "k", "descending": true}])";
    }

    /// So many that parts are split again, merges have two levels, and the hot key is paged.
    void manyRowsOfEachNode() {
        QFETCH(QString, type);
        QFETCH(QString, settings);
        const bool isTarget = type.endsWith("_target");
        for (Workspace* place : {&roomy_, &tight_}) {
            place->write("in.csv", manyRows(400'000, 150'000, 1));
            place->write("ref.csv", manyRows(type.endsWith("_lookup") ? 400'000 : 0, 100'000, 2));
            place->setJob({csvSource("in", types), csvSource("ref", types),
                           node("it", type.toStdString(), R"("input": "in", )" + settings.toStdString()),
                           csvTarget("from_out", "it"), csvTarget("from_table", isTarget ? "it.table" : "ref")});
            place->tuning = {.threads = 2, .batchRows = 1000};
        }
        QVERIFY(expectSame({}));
    }

    void flagsApplyInTheLookupsOrder() {
        for (Workspace* place : {&roomy_, &tight_}) {
            place->sql("CREATE TABLE it (k text PRIMARY KEY, v text)");
            place->write("in.csv", manyRows(3000, 100, 3));
            place->setJob({csvSource("in", types), tableSource("ref", "it"),
                           node("flag", "dynamic_lookup",
                                R"("input": "in", "reference": "ref", "keys": ["k"], "order_by": "at")"),
                           node("mixed", "sort", R"("input": "flag", "by": ["v"])"),
                           tableTarget("it", "mixed", R"("mode": "flags", "keys": ["k"], "columns": ["v"])")});
        }
        QVERIFY(expectSame({}));
    }

    void leavesNoFileAndNamesTheFolder() {
        const QTemporaryDir temporary;
        const QByteArray before = qgetenv("TMPDIR");
        const auto restore = qScopeGuard([&] {
            qputenv("TMPDIR", before);
            memory::setLimit(0);
        });
        tight_.write("in.csv", manyRows(1000, 100, 4));
        tight_.setJob({csvSource("in"), node("it", "deduplicate", R"("input": "in", "keys": ["k"])")});
        qputenv("TMPDIR", temporary.path().toUtf8());
        memory::setLimit(noMemory);
        qsizetype seen = -1;
        preview(tight_.request(), {.port = Wire{"it"}, .onRows = [&](const Batch& /*rows*/) {
                                       seen = QDir(temporary.path()).entryList(QDir::Files | QDir::Hidden).size();
                                       return false;
                                   }});
        QCOMPARE(seen, 0);

        qputenv("TMPDIR", temporary.filePath("missing").toUtf8());
        expect(tight_.run(), failed({"Cannot keep rows in the temporary folder", "missing", "set TMPDIR"}));
        memory::setLimit(0);
        expect(tight_.run(), "done");
    }

    void aFileMustNotChangeBetweenItsTwoReadings() {
        tight_.write("in.csv", manyRows(50'000, 100, 5));
        tight_.write("ref.csv", "k,w\nkey0,x\n");
        tight_.setJob({csvSource("in"), csvSource("ref"), lookup("static", R"("keys": ["k"], "returns": ["w"])")});
        memory::setLimit(noMemory);
        const Report report = preview(tight_.request(), {.port = Wire{"find"}, .onRows = [&](const Batch& /*rows*/) {
                                                             std::ofstream(tight_.folder() / "in.csv", std::ios::app)
                                                                 << "key1,a,\n";
                                                             return true;
                                                         }});
        memory::setLimit(0);
        expect(outcome(report), failed({"in.csv", "changed while"}));
    }

    static void mergeIsStable() {
        std::mt19937 random(5);
        for (const std::size_t tapeCount : {1, 7, 600}) {
            const auto file = std::make_shared<SpillFile>();
            Arena arena;
            std::vector<Tape> tapes;
            std::vector<std::pair<std::string, std::string>> expected;
            while (tapes.size() < tapeCount) {
                Words keys(random() % (20'000 / tapeCount));
                std::ranges::generate(
                    keys, [&] { return std::string(random() % 12, '\xFF') + std::string(random() % 3, '\0'); });
                std::ranges::sort(keys);
                Tape& tape = tapes.emplace_back(file, 256);
                for (const std::string& key : keys) {
                    tape.add({arena.text(key).text(), arena.text(std::to_string(expected.size())).text()});
                    expected.emplace_back(key, std::to_string(expected.size()));
                }
                tape.finish();
            }
            std::ranges::stable_sort(expected, {}, [](const auto& record) { return record.first; });
            decltype(expected) merged;
            Merge(std::move(tapes), 100, {}).forEach([&](Record record) {
                merged.emplace_back(record.key, record.row);
            });
            QVERIFY(merged == expected);
        }
    }

    static void readsSizes() {
        QCOMPARE(memory::readSize("200MB"), std::size_t{200} << 20);
        QCOMPARE(memory::readSize("1.5 gib"), std::size_t{3} << 29);
        QCOMPARE(memory::readSize("64k"), std::size_t{64} << 10);
        for (const char* wrong : {"", "200", "0MB", "-1GB", "MB", "1,5GB", "2 GBs"}) {
            QVERIFY2(!memory::readSize(wrong), wrong);
        }
    }

private:
    /// Returns whether the runs succeeded.
    bool expectSame(const std::string& context) {
        const std::string roomy = resultsOf(roomy_, 0);
        const std::string tight = resultsOf(tight_, noMemory);
        // Only from where they part, since they may be long.
        const auto same = static_cast<std::size_t>(std::ranges::mismatch(roomy, tight).in1 - roomy.begin());
        const std::size_t from = same - std::min<std::size_t>(same, 200);
        expect(context + tight.substr(from, 400), context + roomy.substr(from, 400));
        expect(roomy.substr(0, 7) == "refused" ? roomy : "", "");
        return roomy.starts_with('{');
    }

    Workspace roomy_;
    Workspace tight_;
};

QTEST_GUILESS_MAIN(SpillingTest)
#include "spilling_test.moc"
