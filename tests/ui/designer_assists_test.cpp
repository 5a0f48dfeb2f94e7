// "Load as", the path of a column, renaming, and exports, through the window.
#include "tests/ui/driver.h"

#include <QClipboard>
#include <QContextMenuEvent>
#include <QHeaderView>
#include <QMenu>
#include <QTableView>
#include <QUndoGroup>

using namespace mw;

namespace {

/// Counts the presses of a mouse button that reach any window.
class Clicks : public QObject {
public:
    Clicks() { qApp->installEventFilter(this); }
    bool eventFilter(QObject* watched, QEvent* event) override {
        count += event->type() == QEvent::MouseButtonPress && watched->isWindowType() ? 1 : 0;
        return false;
    }
    int count = 0;
};

const QByteArray customers = "customer_id,name,city,born,changed_at\n"
                             "C1,Fjord Tools,Oslo,1990-01-01,2024-03-01 08:00:00\n"
                             "C2,Tejo Ceramics,Porto,1985-05-05,2024-03-01 09:00:00\n"
                             "C2,Tejo Ceramics,Lisbon,1985-05-05,2024-03-01 15:00:00\n";

void dropAndAsk(Driver& ui, const QString& name, const QByteArray& rows, const QString& offer) {
    ui.dropFile(ui.write(name, rows), {140, 70});
    ui.click(ui.button(offer));
    ui.waitUntil([&] { return ui.shows("Proposed"); }, "the proposal");
}

void openMenu(QWidget* widget, QPoint point) {
    QContextMenuEvent event(QContextMenuEvent::Mouse, point, widget->mapToGlobal(point));
    QApplication::sendEvent(widget, &event);
}

int sectionOf(Driver& ui, const QString& column) {
    int section = 0;
    for (const QAbstractItemModel* model = ui.grid().model();
         section < model->columnCount() && model->headerData(section, Qt::Horizontal) != column; ++section) {
    }
    return section;
}

void clickCellOf(Driver& ui, const QString& column) {
    ui.click(ui.grid().viewport(), ui.grid().visualRect(ui.grid().model()->index(0, sectionOf(ui, column))).center());
}

QString litNodes(Driver& ui) {
    QStringList ids;
    for (const auto& [id, item] : ui.bench().canvas().items().nodes()) {
        if (item->opacity() == 1) {
            ids.append(QString::fromStdString(id));
        }
    }
    return ids.join(' ');
}

} // namespace

class DesignerAssists : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void fromAFileToADimension() {
        Driver ui;
        ui.press({"Ctrl+N"});
        const Clicks clicks;
        dropAndAsk(ui, "customers-2024-03.csv", customers, "Load as dimension");
        ui.shot("manual-load-as");
        const Job dropped = ui.job();
        ui.click(ui.button("Build"));
        ui.settle();
        QCOMPARE(ui.currentId(), "dim_customers");
        QCOMPARE(ui.column("row_flag"), "insert,insert,update");
        QCOMPARE(clicks.count, 2);
        QVERIFY(ui.bench().canvas().hasFocus());
        ui.shot("load-as-built");
        ui.press({"Ctrl+Z"});
        QVERIFY(ui.job() == dropped);
        ui.press({"Ctrl+Y"});
        ui.settle();
        ui.run();
        QCOMPARE(Database(ui.path("warehouse.sqlite"))
                     .query("SELECT customer_id, city, valid_from, is_current FROM dim_customers ORDER BY 1, 3"),
                 "C1|Oslo|1900-01-01 00:00:00|1;C2|Porto|1900-01-01 00:00:00|0;C2|Lisbon|2024-03-01 15:00:00|1");
    }

    void fromAFileToAHubWithItsSatellite() {
        Driver ui;
        ui.press({"Ctrl+N"});
        const Clicks clicks;
        dropAndAsk(ui, "customers.csv", customers, "Load as Data Vault");
        ui.click(ui.button("Build"));
        ui.settle();
        QCOMPARE(ui.currentId(), "sat_customers");
        QCOMPARE(ui.column("city"), "Oslo,Porto,Lisbon");
        QCOMPARE(clicks.count, 2);
        ui.run();
        QCOMPARE(Database(ui.path("warehouse.sqlite"))
                     .query("SELECT customer_id, city FROM hub_customers JOIN sat_customers s USING (customers_hk) "
                            "ORDER BY s.load_dttm"),
                 "C1|Oslo;C2|Porto;C2|Lisbon");
    }

    void severalKeysGiveHubsAndALink() {
        Driver ui;
        ui.press({"Ctrl+N"});
        ui.dropFile(ui.write("stock.csv", "Shop ID,productCode,record_source,units\n1,A,x,5\n1,B,x,5\n2,A,x,7\n"),
                    {140, 70});
        openMenu(ui.canvas(), ui.card("stock"));
        ui.chooseInMenu("Load as Data Vault");
        ui.waitUntil([&] { return ui.shows("Proposed: Shop ID and productCode"); }, "the proposal");
        ui.shot("load-as-link");
        ui.press({"Return"});
        ui.settle();
        ui.shot("load-as-link-built");
        ui.run();
        QCOMPARE(Database(ui.path("warehouse.sqlite"))
                     .query(R"(SELECT "Shop ID", productCode, units FROM sat_stock JOIN link_stock USING (stock_hk)
                               JOIN hub_shop USING (shop_hk) JOIN hub_product USING (product_hk) ORDER BY 1, 2)"),
                 "1|A|5;1|B|5;2|A|7");
    }

    void saysWhatTheTickedKeysAreWorthAndNamesALinkAfterItsHubs() {
        Driver ui;
        ui.press({"Ctrl+N"});
        ui.dropFile(ui.write("2024.csv", "symbol,sector,town\nA,Oil,Oslo\nB,Oil,Graz\nC,Food,Lyon\n"), {140, 70});
        ui.click(ui.button("Load as Data Vault"));
        ui.waitUntil([&] { return ui.shows("Proposed: symbol"); }, "the proposal");
        for (const Qt::Key key : {Qt::Key_Space, Qt::Key_Down, Qt::Key_Space}) {
            ui.press(key);
        }
        QVERIFY(ui.shows("Ticked: sector (2 values in 3 rows). Keys repeat"));
        ui.press(Qt::Key_Up);
        ui.press(Qt::Key_Space);
        QVERIFY(!ui.shows("Keys repeat"));
        ui.press(Qt::Key_Return);
        ui.settle();
        QCOMPARE(ui.setting("link_symbol_sector", "key").text(), "symbol_sector_hk");
        QVERIFY(ui.bench().canvas().transform().m11() > 0.75);
    }

    void lightsThePathOfAColumn() {
        Driver ui;
        ui.open(ui.copyOf("customer-history", "history"), "in_force");
        const QHeaderView* header = ui.grid().horizontalHeader();
        openMenu(header->viewport(), {header->sectionViewportPosition(sectionOf(ui, "customer_key")) + 8, 8});
        ui.chooseInMenu("&Where does this column come from?\tCtrl+G");
        QCOMPARE(litNodes(ui), "changes customers in_force");
        QVERIFY(ui.shows("Looked up: customer_key of the reference"));
        ui.shot("manual-lineage");
        clickCellOf(ui, "amount");
        ui.press({"Ctrl+G"});
        QCOMPARE(litNodes(ui), "in_force orders");
        ui.press({"Esc"});
        QCOMPARE(litNodes(ui), "changes customers facts in_force orders");
    }

    void renamesASourcesColumn() {
        Driver ui;
        ui.open(ui.copyOf("messy-orders", "orders"), "orders");
        ui.run();
        ui.press({"Ctrl+1"});
        const Job before = ui.job();
        clickCellOf(ui, "Country");
        ui.press({"F2"});
        ui.type("Status");
        ui.press({"Return"});
        QVERIFY(ui.shows("has a column \"Status\" already"));
        ui.fill("column name", "market");
        ui.press({"Return"});
        ui.settle();
        ui.shot("manual-rename");
        QVERIFY(ui.bench().job().faults().empty());
        QVERIFY(ui.shows("still writes it to \"Country\" of dw.sales_by_country"));
        QCOMPARE(ui.setting("totals", "group_by").items()[0].text(), "market");
        ui.window().undoGroup().undo();
        QVERIFY(ui.job() == before);
    }

    void aNameOnTheWayCapturesNothing() {
        Driver ui;
        ui.open(ui.copyOf("messy-orders", "orders"), "clean");
        const Job before = ui.job();
        ui.fill("columns.name", "Status total");
        QVERIFY(ui.bench().job().faults().empty());
        QCOMPARE(ui.setting("totals", "columns").items()[1]["value"].text(), "sum(\"Status total\")");
        QCOMPARE(ui.setting("split", "routes").items()[0]["condition"].text(), "\"Status total\" IS NULL");
        QVERIFY(ui.setting("split", "routes").items()[1] == before.find("split")->settings["routes"].items()[1]);
        ui.press({"Ctrl+Z"});
        QVERIFY(ui.job() == before);
    }

    void exports() {
        Driver ui;
        const QString file = ui.copyOf("customer-history", "history");
        ui.open(file, "customers");
        const auto choose = [&](const QString& entry) {
            ui.press({"Alt+F"});
            QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_X);
            ui.chooseInMenu(entry);
        };
        for (const auto& [entry, name] : {std::pair{"Canvas as &PNG…", "job.png"},
                                          {"Canvas as S&VG…", "job.svg"},
                                          {"&Mapping sheet…", "map.xlsx"},
                                          {"&Job file…", "copy.job.json"},
                                          {"Job and input files as a &folder…", "handed"}}) {
            const QString place = ui.path(name);
            ui.willName(place);
            choose(entry);
            ui.waitUntil([&] { return ui.shows("Wrote " + place); }, name);
        }
        choose("&SQL");
        QTRY_COMPARE(qobject_cast<QMenu*>(QApplication::activePopupWidget())->title(), "&SQL");
        ui.willName(ui.path("load.sql"));
        ui.chooseInMenu("PostgreSQL…");
        ui.waitUntil([&] { return ui.shows("Wrote " + ui.path("load.sql")); }, "the script");
        QFile script(ui.path("load.sql"));
        QVERIFY(script.open(QIODevice::ReadOnly) && script.readAll().contains("\\set ON_ERROR_STOP"));
        ui.shot("exported");
        const QImage png(ui.path("job.png"));
        QVERIFY(png.width() > 2000);
        QCOMPARE(QImage(ui.path("job.svg")).pixel(2, 2), png.pixel(2, 2));
        QVERIFY(png.pixel(2, 2) != png.pixel(160, 160));
        QCOMPARE(runCommandLine({"check", ui.path("copy.job.json")}), 0);
        QCOMPARE(runCommandLine({"run", ui.path("handed/customer-history.job.json")}), 0);
        QVERIFY(!QFile::exists(ui.path("history/dw.sqlite")));
        choose("Copy the command &line");
        QVERIFY(QApplication::clipboard()->text().endsWith("mapwright run " + file));
        if (const QString shots = qEnvironmentVariable("MAPWRIGHT_SHOTS"); !shots.isEmpty()) {
            png.save(shots + "/exported-png.png");
            QImage(ui.path("job.svg")).save(shots + "/exported-svg.png");
        }
    }
};

QTEST_MAIN(DesignerAssists)
#include "designer_assists_test.moc"
