// Builds, previews and runs loads through the window, on good input and on bad.
#include "tests/ui/driver.h"
#include "ui/preview/rows_model.h"

#include <QComboBox>
#include <QTableView>

using namespace mw;

namespace {

constexpr const char* dynamicFlags = "insert,unchanged,update,update,insert,unchanged,update,unchanged";
constexpr const char* allCustomers = "SELECT * FROM customer ORDER BY id";

} // namespace

class DesignerLoads : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void buildsTheFirstExampleInAnEmptyWindow() {
        Driver ui;
        ui.copyOf("missed-load", "mine");
        ui.shot("01-start");
        ui.click(ui.button("New job"));
        ui.fill("name", "Nightly customers");
        ui.shot("02-empty");

        ui.dropFile(ui.path("mine/changes.csv"), {140, 70});
        ui.clickCell("types", "updated", 1);
        ui.pick(ui.control("types")->findChild<QComboBox*>(), "date");
        QCOMPARE(ui.setting("changes", "types")["updated"].text(), "date");
        ui.shot("03-file");
        ui.dropFile(ui.path("mine/dw.sqlite"), {140, 220});
        ui.pick("table", "customer");
        QCOMPARE(ui.column("id"), "7,12,40,44,45");
        ui.shot("04-table");

        ui.drag(ui.canvas(), ui.port("changes", "out", PortEnd::Output), {340, 90});
        ui.type("static");
        ui.shot("05-quick-add");
        ui.type("\n");
        const std::string plain = ui.currentId();
        ui.wire("dw", plain, "reference");
        ui.mapColumns("id", "id");
        ui.click(ui.control("flag"), QPoint(8, 8));
        ui.settle();
        QCOMPARE(ui.column("row_flag"), "insert,update,update,insert,insert,update,update,update");
        ui.shot("06-static");

        ui.select("changes");
        const std::string dynamic = ui.quickAdd("dynamic");
        ui.wire("dw", dynamic, "reference");
        ui.mapColumns("id", "id");
        ui.pick("order_by", "updated");
        QCOMPARE(ui.column("row_flag"), dynamicFlags);
        ui.shot("07-dynamic");

        ui.select(dynamic);
        ui.quickAdd("table_target");
        ui.pick("table", "customer");
        ui.pick("mode", "Obey the rows' flags");
        ui.shot("08-target");
        ui.changeLine("id", "Key");
        ui.changeLine("updated", "Remove the line");
        QVERIFY(!hasError(ui.bench().job().faults()));
        const Database mine(ui.path("mine/dw.sqlite"));
        QCOMPARE(mine.query("SELECT count(*) FROM customer"), "5");

        ui.run();
        QVERIFY(ui.shows("dw.customer: 2 inserted, 2 updated, 0 deleted"));
        QCOMPARE(mine.query("SELECT city FROM customer WHERE id = 1"), "Pune");
        ui.shot("09-run");

        ui.willName(ui.path("mine/built.job.json"));
        ui.press({"Ctrl+S"});
        QVERIFY(!ui.bench().job().document.isModified());
        ui.copyOf("missed-load", "fresh");
        QVERIFY(QFile::copy(ui.path("mine/built.job.json"), ui.path("fresh/built.job.json")));
        QCOMPARE(runCommandLine({"run", ui.path("fresh/built.job.json")}), 0);
        QCOMPARE(Database(ui.path("fresh/dw.sqlite")).query(allCustomers), mine.query(allCustomers));
    }

    void showsFlagsOldValuesAndCounts() {
        Driver ui;
        ui.click(ui.button("missed-load"));
        ui.settle();
        QCOMPARE(ui.column("row_flag"), dynamicFlags);
        QCOMPARE(ui.column("location").split(',')[4], "∅");
        QCOMPARE(ui.bench().canvas().items().wires().front()->look().count, "8");
        ui.shot("manual-designer");

        ui.click(ui.button("3 update"));
        QCOMPARE(ui.column("city"), "Nagpur,Pune,Kannur");
        const auto& rows = *qobject_cast<RowsModel*>(ui.grid().model());
        QCOMPARE(rows.cell(rows.index(1, 3)).old.value_or(""), "Mumbai");
        QVERIFY(!rows.cell(rows.index(2, 3)).changed);

        ui.pick(ui.bench().findChild<QComboBox*>("port"), "reference");
        QCOMPARE(ui.column("id"), "7,12,40,44,45");
        ui.press({"Alt+Home"});
        QVERIFY(ui.shows("Mapwright examples/missed-load"));
    }

    void pausesRefreshesAndLiftsTheRowCap() {
        Driver ui;
        ui.open(ui.copyOf("missed-load", "job"), "known");
        Database(ui.path("job/dw.sqlite")).query("DELETE FROM customer WHERE id = 45");
        ui.click(ui.button("Pause the live preview"));
        ui.click(ui.button("Read the sources again"));
        QVERIFY(ui.shows("out of date"));
        ui.click(ui.button("Pause the live preview"));
        ui.settle();
        QCOMPARE(ui.column("id"), "7,12,40,44");

        ui.bench().job().preview.setRowCap(2);
        ui.select("flag");
        QVERIFY(ui.shows("only the first 2 rows"));
        QVERIFY(ui.shows("not the whole input"));
        ui.shot("11-capped");
        ui.click(ui.button("Read all rows"));
        ui.settle();
        QCOMPARE(ui.column("row_flag"), dynamicFlags);
        QVERIFY(!ui.shows("only the first"));
    }

    void recountsWhenAFileHasChanged() {
        Driver ui;
        ui.open(ui.copyOf("missed-load", "job"), "known");
        ui.write("job/changes.csv", "id,name,city,location,updated\n2,A,B,C,2012-06-11\n");
        ui.select("flag");
        QVERIFY(ui.shows("1 insert"));
        QCOMPARE(ui.bench().canvas().items().wires().front()->look().count, "1");
    }

    void editsARangeAndAsksBeforeReplacingRows() {
        Driver ui;
        ui.click(ui.button("version-in-force"));
        ui.settle();
        QCOMPARE(ui.column("customer_key"), "1,2,1,3,-1,5,-1,6");
        ui.shot("12-range");
        ui.pick("bounds", "(excluded) up to and including");
        QCOMPARE(ui.column("customer_key").split(',')[3], "1");
        ui.press({"Ctrl+Z"});
        ui.clickCell("returns", "city", 1);
        ui.type("town\n");
        ui.settle();
        QVERIFY(ui.column("town").startsWith("Oslo,Porto"));

        ui.select("load");
        ui.shot("13-new-table");
        ui.run();
        const Database warehouse(QString::fromStdString(ui.bench().job().document.folder() / "dw.sqlite"));
        warehouse.query("UPDATE fact_order SET customer_key = 99");
        ui.run();
        QVERIFY(ui.shows("delete or replace 8 rows"));
        ui.shot("14-question");
        ui.click(ui.button("Stop, and write nothing"));
        QTRY_VERIFY(ui.shows("Stopped. Nothing was written."));
        QCOMPARE(warehouse.query("SELECT min(customer_key) FROM fact_order"), "99");
        ui.run();
        ui.click(ui.button("Delete and load"));
        QTRY_VERIFY(ui.shows("Done in"));
        QCOMPARE(warehouse.query("SELECT max(customer_key) FROM fact_order"), "6");
    }

    void refusesABrokenOrNewerJobFile() {
        Driver ui;
        ui.open(ui.copyOf("missed-load", "job"));
        const Job before = ui.job();
        ui.open(ui.write("broken.job.json", "{\n\"format\": 1,\n\"nodes\": [}"));
        QVERIFY(ui.shows("broken.job.json:3"));
        ui.shot("15-broken");
        ui.open(ui.write("newer.job.json", R"({"format": 99, "nodes": []})"));
        QVERIFY(ui.shows("99"));
        QVERIFY(ui.job() == before);
    }

    void goesToAnUnknownColumnAndFixesIt() {
        Driver ui;
        QFile example(ui.copyOf("missed-load", "job"));
        QVERIFY(example.open(QIODevice::ReadOnly));
        ui.open(ui.write("job/typo.job.json",
                         example.readAll().replace(R"("order_by": "updated")", R"("order_by": "updatd")")));
        QCOMPARE(ui.bench().canvas().items().nodes().at("flag")->card().errors, 1);
        ui.press({"Ctrl+2"});
        ui.click(ui.button("place"));
        ui.settle();
        QVERIFY(ui.shows("updatd"));
        QVERIFY(ui.control("order_by")->hasFocus());
        ui.shot("16-problems");
        ui.click(ui.button("fix"));
        ui.settle();
        QCOMPARE(ui.column("row_flag"), dynamicFlags);
    }

    void reportsBadRowsAndWritesNothing_data() {
        QTest::addColumn<QByteArray>("changes");
        QTest::addColumn<QString>("sql");
        QTest::addColumn<QString>("message");
        const QByteArray head = "id,name,city,location,updated\n";
        QTest::newRow("missing-file") << QByteArray() << "SELECT 1" << "changes.csv";
        QTest::newRow("wrong-value") << head + "<b>x</b>,A,B,C,2012-06-11\n" << "SELECT 1" << "<b>x</b>";
        QTest::newRow("duplicate-key")
            << head + "7,A,B,C,2012-06-11\n"
            << "ALTER TABLE customer RENAME TO old;CREATE TABLE customer AS SELECT * FROM old "
               "UNION ALL SELECT 7, 'A', 'B', 'C'"
            << "7";
    }

    void reportsBadRowsAndWritesNothing() {
        QFETCH(QByteArray, changes);
        QFETCH(QString, sql);
        QFETCH(QString, message);
        Driver ui;
        const QString file = ui.copyOf("missed-load", "job");
        QVERIFY(changes.isEmpty() ? QFile::remove(ui.path("job/changes.csv"))
                                  : !ui.write("job/changes.csv", changes).isEmpty());
        const Database warehouse(ui.path("job/dw.sqlite"));
        for (const QString& statement : sql.split(';')) {
            warehouse.query(statement);
        }
        const QString before = warehouse.query(allCustomers);
        ui.open(file, "flag");
        const auto& faults = ui.bench().job().faults();
        const auto error = std::ranges::find_if(faults, &Fault::isError);
        QVERIFY(error != faults.end());
        const QString said = QString::fromStdString(error->message);
        QVERIFY2(said.contains(message), qPrintable(said));
        ui.shot(QString("17-") + QTest::currentDataTag());
        ui.press({"Ctrl+2"});
        QVERIFY(ui.shows(said));
        ui.run();
        QVERIFY(ui.shows("Nothing was written."));
        QCOMPARE(warehouse.query(allCustomers), before);
        QVERIFY(!ui.bench().job().document.isModified());
    }

    void staysUsableWhileTheDatabaseIsLocked() {
        Driver ui;
        QFile example(ui.copyOf("missed-load", "job"));
        QVERIFY(example.open(QIODevice::ReadOnly));
        ui.open(
            ui.write("job/hasty.job.json", example.readAll().replace(R"("driver")", R"("lock_timeout": 1, "driver")")));
        const Database other(ui.path("job/dw.sqlite"));
        other.query("BEGIN EXCLUSIVE");
        ui.press({"F5"});
        ui.click(ui.canvas(), ui.card("changes"));
        QCOMPARE(ui.currentId(), "changes");
        ui.waitUntil([&] { return ui.shows("The run failed") || ui.shows("cannot run"); }, "the failure");
        QVERIFY(ui.shows("locked"));
        ui.shot("18-locked");
        other.query("ROLLBACK");
        ui.run();
        QVERIFY(ui.shows("2 inserted"));
    }
};

QTEST_MAIN(DesignerLoads)
#include "designer_loads_test.moc"
