// The grid, the profile, a table before and after, the chart of past runs, and the export of rows.
#include "tests/ui/driver.h"
#include "ui/charts/histogram.h"
#include "ui/charts/runs_chart.h"
#include "ui/preview/preview_panel.h"
#include "ui/preview/profile_panel.h"
#include "ui/preview/rows_grid.h"
#include "ui/shell/export_menu.h"

#include <QSignalSpy>
#include <QToolTip>
#include <QTreeWidget>

using namespace mw;

namespace {

void writeOrders(Driver& ui, int count, int raisedEvery = 1'000'000) {
    const QByteArrayList cities{"Oslo", "Porto", "Oslo", "Bergen", "Lisbon", "Oslo", "Porto", ""};
    QByteArray text = "id,city,amount,ordered\n";
    for (int id = 1; id <= count; ++id) {
        const int amount = id * 37 % 101 + id * 53 % 89 + (id % raisedEvery == 0 ? count : 0);
        text += QByteArray::number(id) + ',' + cities[id % 8] + ',' + QByteArray::number(amount) + ',' +
                QDate(2024, 1, 1).addDays(id % 366).toString(Qt::ISODate).toUtf8() + '\n';
    }
    ui.write("orders.csv", text);
}

QString writeJob(Driver& ui, const QByteArray& mode = R"("upsert", "keys": ["id"])") {
    return ui.write("orders.job.json",
                    R"({"format": 1, "connections": {"dw": {"driver": "sqlite", "database": "dw.sqlite"}},
        "nodes": [{"id": "orders", "type": "csv_source", "path": "orders.csv", "types": {"id": "integer"}},
        {"id": "load", "type": "table_target", "input": "orders", "connection": "dw", "table": "orders", "mode": )" +
                        mode + "}]}");
}

void clickHeading(Driver& ui, int column) {
    QHeaderView* header = ui.grid().horizontalHeader();
    ui.click(header->viewport(), QPoint(header->sectionViewportPosition(column) + 20, 10));
    ui.settle();
}

QString cellOf(const QTableView& grid, int row, int column) {
    return grid.model()->index(row, column).data().toString();
}

void clickMark(Driver& ui, Chart* chart, int mark) {
    chart->replot();
    ui.click(chart, chart->boxOf(mark).center().toPoint());
    ui.settle();
}

void exportAs(Driver& ui, const QString& entry, const QString& file) {
    ui.willName(ui.path(file));
    exportMenu(ui.window()).popup({900, 40});
    ui.chooseInMenu(entry);
    ui.waitUntil([&] { return ui.shows(" as " + file + '.'); }, "the export");
}

} // namespace

class DesignerGridTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void sortsFiltersAndFindsInAllRows() {
        Driver ui;
        writeOrders(ui, 600'000);
        ui.open(writeJob(ui), "orders");
        const QSignalSpy chosen(&ui.bench().rows(), &PreviewPanel::rowChosen);
        ui.bench().rows().goToRow(599'999);
        QCOMPARE(chosen.last()[0].toLongLong(), 599'999);
        clickHeading(ui, 2);
        QCOMPARE(cellOf(ui.grid(), 0, 2), "0");
        clickHeading(ui, 2);
        QCOMPARE(cellOf(ui.grid(), 0, 2), "188");

        ui.press({"Ctrl+Shift+F"});
        ui.type("180\n");
        ui.settle();
        QVERIFY(ui.shows("amount is \"180\""));
        ui.press({"Ctrl+F"});
        ui.type("BERG");
        ui.settle();
        QCOMPARE(cellOf(ui.grid(), 0, 1) + cellOf(ui.grid(), 0, 2), "Bergen180");
        QVERIFY(ui.shows("found in 600,000 rows"));
        QTRY_VERIFY(ui.grid().columnWidth(0) > ui.grid().fontMetrics().horizontalAdvance("41803") + 16);
        ui.shot("manual-grid");

        ui.bench().rows().goToRow(2);
        QCOMPARE(cellOf(ui.grid(), ui.grid().currentIndex().row(), 0), "2");
        ui.click(ui.button("Filter by a column"));
        ui.type("soon");
        ui.shot("grid-filter-line");
        ui.type("\n");
        ui.settle();
        QCOMPARE(ui.grid().model()->rowCount(), 0);
        ui.shot("grid-filter-fault");
        ui.click(ui.button("id is at least soon"));
        ui.type("599998");
        ui.settle();
        QCOMPARE(ui.column("id"), "599998");

        ui.press(Qt::Key_Backspace);
        ui.press(Qt::Key_Return);
        ui.settle();
        const QPoint city = ui.grid().visualRect(ui.grid().model()->index(0, 1)).center();
        QContextMenuEvent menu(QContextMenuEvent::Mouse, city, ui.grid().viewport()->mapToGlobal(city));
        QApplication::sendEvent(ui.grid().viewport(), &menu);
        ui.chooseInMenu("&Only rows where it is null");
        QCOMPARE(ui.column("id"), "59999,159999,259999,359999,459999,559999,599991,599999");
    }

    void aBarOfTheProfileGoesToItsRows() {
        Driver ui;
        writeOrders(ui, 4000);
        ui.open(writeJob(ui), "orders");
        ui.press({"Ctrl+5"});
        const auto* panel = ui.bench().findChild<ProfilePanel*>();
        ui.waitUntil([&] { return !panel->isWorking(); }, "the profile");
        auto* columns = panel->findChild<QTreeWidget*>();
        const auto choose = [&](int row) {
            ui.settle();
            ui.click(columns->viewport(), columns->visualItemRect(columns->topLevelItem(row)).center());
        };
        QCOMPARE(columns->topLevelItem(1)->text(2) + ' ' + columns->topLevelItem(1)->text(3), "500 4");
        choose(3);
        ui.shot("grid-profile-dates");
        choose(2);
        ui.shot("manual-profile");
        auto* chart = panel->findChild<Histogram*>();
        const QPointF middle = chart->rect().center();
        QWheelEvent wheel(middle, chart->mapToGlobal(middle), {}, {0, 480}, {}, {}, Qt::NoScrollPhase, false);
        const double whole = chart->xAxis->range().size();
        QApplication::sendEvent(chart, &wheel);
        QVERIFY(chart->xAxis->range().size() < whole);
        ui.click(ui.button("Show all"));
        QCOMPARE(chart->xAxis->range().size(), whole);
        choose(1);
        ui.shot("grid-profile-text");
        QTest::mouseMove(ui.window().windowHandle(), chart->mapTo(&ui.window(), chart->boxOf(1).center().toPoint()));
        QTRY_VERIFY(QToolTip::text().contains("1,000 rows, 25.0%"));
        clickMark(ui, chart, 1);
        QVERIFY(ui.grid().isVisible());
        QCOMPARE(ui.grid().model()->rowCount(), 1000);
        QCOMPARE(cellOf(ui.grid(), 999, 1), "Porto");
    }

    void aDimensionIsShownBeforeAndAfter() {
        Driver ui;
        const QString job = ui.copyOf("customer-history", "history");
        QCOMPARE(runCommandLine({"run", job}), 0);
        QFile::remove(ui.path("history/customers-1.csv"));
        QFile::copy(ui.path("history/customers-2.csv"), ui.path("history/customers-1.csv"));
        ui.open(job, "customers");
        ui.click(ui.button("Before and after"));
        ui.settle();
        QCOMPARE(ui.column("row_flag"), "unchanged,update,insert,update,update");
        ui.shot("manual-before-and-after");
        const auto roomOnTheRight = [&] {
            return ui.window().width() - ui.grid().mapTo(&ui.window(), QPoint(ui.grid().width(), 0)).x();
        };
        QCOMPARE(roomOnTheRight(), 0);
        ui.click(ui.button("Rows in"));
        QTRY_VERIFY(roomOnTheRight() > 300);
    }

    void aReplacedTableIsAlignedByKey() {
        Driver ui;
        const Database table(ui.path("dw.sqlite"));
        table.query("CREATE TABLE orders (id INTEGER PRIMARY KEY, city TEXT, amount TEXT, ordered TEXT)");
        table.query("INSERT INTO orders VALUES (0, 'Gone', '1', ''), (1, 'Porto', '90', '2024-01-02'), (2, 'Rome', "
                    "'91', '2024-01-03')");
        writeOrders(ui, 200);
        ui.open(writeJob(ui, R"("replace")"), "load");
        ui.click(ui.button("Before and after"));
        ui.settle();
        QVERIFY(ui.column("row_flag").startsWith("delete,unchanged,update,insert,"));
        const auto& before = *ui.bench().findChild<RowsGrid*>("rowsBefore");
        QStringList cities;
        for (int row = 0; row < 4; ++row) {
            cities.append(cellOf(before, row, 2) + '>' + cellOf(ui.grid(), row, 2));
        }
        QCOMPARE(cities.join(' '), "Gone> Porto>Porto Rome>Oslo >Bergen");
        ui.shot("grid-replaced");
        ui.click(ui.grid().viewport(), QPoint(150, 10));
        ui.press({"Ctrl+End"});
        QCOMPARE(before.currentIndex().row(), 200);
        QVERIFY(before.rowAt(0) > 150);
        QCOMPARE(before.rowAt(0), ui.grid().rowAt(0));
    }

    void tonightStandsBesidePastRuns() {
        Driver ui;
        const QString job = writeJob(ui);
        for (int night = 0; night < 8; ++night) {
            writeOrders(ui, 300 + night * 60, 7);
            if (night == 5) {
                ui.write("orders.csv", "id,city,amount,ordered\nnone,,,\n");
            }
            QCOMPARE(runCommandLine({"run", job}), night == 5 ? 1 : 0);
        }
        writeOrders(ui, 800, 1);
        ui.open(job);
        ui.press({"Ctrl+4"});
        auto* chart = ui.bench().findChild<RunsChart*>();
        ui.waitUntil([&] { return chart->markCount() == 9; }, "the chart");
        QVERIFY(ui.shows("unlike the last 7 runs: 720 update, against 0 to 94"));
        QVERIFY(chart->tipOf(0).endsWith("300 rows: 300 insert"));
        ui.settle();
        clickMark(ui, chart, 5);
        QCOMPARE(ui.bench().findChild<QTreeWidget*>("pastRuns")->currentItem()->text(2), "failed");
        ui.shot("manual-past-runs");
        clickMark(ui, chart, 8);
        QCOMPARE(ui.currentId(), "load");
        QVERIFY(ui.grid().isVisible());
    }

    void rowsAreExportedAsTheyAreListed() {
        Driver ui;
        writeOrders(ui, 20);
        ui.open(writeJob(ui), "load");
        clickHeading(ui, 3);
        ui.press({"Ctrl+F"});
        ui.type("bergen");
        ui.settle();
        QCOMPARE(ui.column("id"), "11,3,19");
        exportAs(ui, "The rows as &CSV…", "rows.csv");
        QFile file(ui.path("rows.csv"));
        QVERIFY(file.open(QIODevice::ReadOnly));
        QVERIFY(
            file.readAll().startsWith("row_flag,id,city,amount,ordered\ninsert,11,Bergen,52,2024-01-12\ninsert,3,"));
        exportAs(ui, "The rows as a &workbook…", "rows.xlsx");
        ui.shot("grid-exported");
        ui.dropFile(ui.path("rows.xlsx"), {120, 280});
        QCOMPARE(ui.column("id"), "11,3,19");
    }
};

QTEST_MAIN(DesignerGridTest)
#include "designer_grid_test.moc"
