// The examples leave the same tables on Trino as in their own SQLite file.
#include "core/examples/examples.h"
#include "tests/support/loading.h"
#include "tests/support/program.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

#include <fmt/core.h>

using namespace mw;
using namespace mw::test;

class TrinoExamplesTest : public LoadingTest {
    Q_OBJECT

private slots:
    void pushedDown_data();
    void pushedDown();
    void exportedScript_data() { pushedDown_data(); }
    void exportedScript();

private:
    Words drivers() const override { return {"trino"}; }

    /// Throws unless it succeeds.
    std::string call(const Words& arguments) const {
        const Call done = callProgram(folder(), arguments);
        if (done.status != 0) {
            throw std::runtime_error(arguments[0] + ": " + done.errors);
        }
        return done.output;
    }

    /// A job with the example's database as `local`, and Trino as `dw`.
    void writeJob(const std::string& nodes) const {
        write("both.job.json", fmt::format(R"({{"format": 1, "nodes": [{}], "connections": {{"dw": {},
            "local": {{"driver": "sqlite", "database": "dw.sqlite"}}}}}})",
                                           nodes, database().connection()));
    }

    std::string rowsOf(const char* connection, const std::string& settings) const {
        writeJob(node("in", "table_source", fmt::format(R"("connection": "{}", {})", connection, settings)));
        QStringList lines = QString::fromStdString(call({"preview", "both.job.json", "in"})).split('\n');
        lines[0] = lines[0].toLower();
        std::sort(lines.begin() + 1, lines.end());
        return lines.join('\n').toStdString();
    }

    Words localTables() const {
        Words names;
        if (std::filesystem::exists(folder() / "dw.sqlite")) {
            const std::string rows = rowsOf(
                "local",
                R"("query": "SELECT name FROM sqlite_master WHERE type = 'table' AND name <> 'mapwright_marks'")");
            for (const QString& name : QString::fromStdString(rows).split('\n', Qt::SkipEmptyParts).sliced(1)) {
                names.push_back(name.toStdString());
            }
        }
        return names;
    }

    /// Leaves the example here, with a copy called trino.job.json and the tables that it starts from on Trino.
    void setUp(const std::string& name) const {
        call({"example", name, "."});
        QJsonObject job = QJsonDocument::fromJson(read(name + ".job.json").c_str()).object();
        QJsonObject connections = job["connections"].toObject();
        connections["dw"] = QJsonDocument::fromJson(database().connection().c_str()).object();
        job["connections"] = connections;
        write("trino.job.json", QJsonDocument(job).toJson().toStdString());
        for (const std::string& table : localTables()) {
            writeJob(node("in", "table_source", R"("connection": "local", "table": )" + json(table)) + ',' +
                     tableTarget(table, "in"));
            call({"run", "both.job.json", "--pushdown"});
        }
    }

    /// The options of each of its runs.
    std::vector<Words> days() const {
        const bool hasDays = read("trino.job.json").find("${day}") != std::string::npos;
        std::vector<Words> all;
        for (int day = 1; day <= (hasDays ? 3 : 1); ++day) {
            all.push_back({"--set", fmt::format("run_time=2025-01-0{} 12:00:00", day)});
            if (hasDays) {
                all.back().insert(all.back().end(), {"--set", fmt::format("day={}", day)});
            }
        }
        return all;
    }

    std::string runJob(Words command, const Words& options) const {
        command.insert(command.end(), options.begin(), options.end());
        return call(command);
    }

    void expectSameTables() const {
        const Words tables = localTables();
        QVERIFY(!tables.empty());
        for (const std::string& table : tables) {
            expect(rowsOf("dw", "\"table\": " + json(table)), rowsOf("local", "\"table\": " + json(table)));
        }
        expect(sql("SHOW TABLES LIKE 'mw%'"), "");
    }
};

void TrinoExamplesTest::pushedDown_data() {
    QTest::addColumn<QString>("name");
    for (const Example& example : examples()) {
        QTest::newRow(example.name.c_str()) << QString::fromStdString(example.name);
    }
}

void TrinoExamplesTest::pushedDown() {
    QFETCH(const QString, name);
    setUp(name.toStdString());
    for (const Words& day : days()) {
        const QJsonValue local =
            QJsonDocument::fromJson(runJob({"run", name.toStdString() + ".job.json", "--json"}, day).c_str())["nodes"];
        const QJsonValue pushed =
            QJsonDocument::fromJson(runJob({"run", "trino.job.json", "--json", "--pushdown"}, day).c_str())["nodes"];
        for (const QString& id : local.toObject().keys()) {
            QCOMPARE(pushed[id]["written"], local[id]["written"]);
            QCOMPARE(pushed[id]["rows"]["out"], local[id]["rows"]["out"]);
        }
    }
    expectSameTables();
}

void TrinoExamplesTest::exportedScript() {
    QFETCH(const QString, name);
    setUp(name.toStdString());
    const Words day = days()[0];
    runJob({"run", name.toStdString() + ".job.json"}, day);
    // The header asks for each staging table to be filled once it is there.
    static const QRegularExpression staging("CREATE TABLE IF NOT EXISTS stage_trino_(\\w+)");
    const QString script = QString::fromStdString(runJob({"sql", "trino.job.json", "--dialect", "trino"}, day));
    for (const QString& statement : script.split(";\n", Qt::SkipEmptyParts)) {
        sql(QString(statement).replace("; ", ";\t").toStdString());
        if (const auto match = staging.match(statement); match.hasMatch()) {
            const std::string source = match.captured(1).toStdString();
            const QString rows = QString::fromStdString(runJob({"preview", "trino.job.json", source}, day));
            std::string numbered;
            int row = 0;
            for (const QString& line : rows.split('\n', Qt::SkipEmptyParts)) {
                numbered += (row++ == 0 ? "mw_row" : std::to_string(row)) + ',' + line.toStdString() + '\n';
            }
            write("rows.csv", numbered);
            writeJob(csvSource("rows") + ',' + tableTarget("stage_trino_" + source, "rows"));
            call({"run", "both.job.json", "--pushdown"});
        }
    }
    expectSameTables();
}

QTEST_GUILESS_MAIN(TrinoExamplesTest)
#include "trino_examples_test.moc"
