// Edits jobs through the window: the canvas, the inspector, undo, tabs and files.
#include "core/job/job_file.h"
#include "tests/ui/driver.h"
#include "ui/canvas/node_chooser.h"
#include "ui/document/strings.h"

#include <QLabel>
#include <QListWidget>
#include <QMimeData>
#include <QTabBar>

using namespace mw;

class DesignerEditing : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void addsEveryPaletteEntryWithItsIconAndForm() {
        Driver ui;
        ui.press({"Ctrl+N"});
        for (const PaletteEntry& entry : paletteEntries()) {
            QVERIFY2(QFile::exists(":/icons/" + toQt(entry.preset.icon) + ".svg"),
                     "Add the icon to resources/icons.txt");
            ui.bench().canvas().add(entry);
            ui.settle();
            QVERIFY(ui.shows(toQt(entry.type->summary)));
        }
        ui.press({"Ctrl+K"});
        ui.type("joiner\n");
        QCOMPARE(ui.setting(ui.currentId(), "on_multiple").text(), "all");
        for (const QLabel* label : ui.window().findChildren<QLabel*>()) {
            QCOMPARE(label->textFormat(), Qt::PlainText);
        }
    }

    void showsTheWholePaletteOnASmallScreen() {
        Driver ui;
        ui.press({"Ctrl+N"});
        ui.settle();
        const auto* list = ui.bench().findChild<QWidget*>("palette")->findChild<QListWidget*>();
        QTRY_VERIFY(list->viewport()->rect().contains(list->visualItemRect(list->item(list->count() - 1))));
    }

    void showsARejectedPortOnlyWhileItMatters() {
        Driver ui;
        ui.open(ui.copyOf("missed-load", "job"), "load");
        const auto isShown = [&] {
            return ui.bench().canvas().items().nodes().at("changes")->card().showsPort(rejectedPort, false);
        };
        const auto pointAt = [&](QPoint point) {
            QTest::mouseMove(ui.window().windowHandle(), ui.canvas()->mapTo(&ui.window(), point));
        };
        const QPoint port = ui.port("changes", rejectedPort, PortEnd::Output);
        pointAt({3, 3});
        QVERIFY(!isShown());
        pointAt(port);
        QVERIFY(isShown());
        ui.drag(ui.canvas(), port, ui.port("load", "input", PortEnd::Input));
        QCOMPARE(ui.setting("load", "input").text(), "changes.rejected");
        pointAt({3, 3});
        QVERIFY(isShown());
    }

    void rewiresRefusesALoopAndUndoesItAll() {
        Driver ui;
        ui.open(ui.copyOf("missed-load", "job"));
        const Job original = ui.job();
        ui.drag(ui.canvas(), ui.port("load", "out", PortEnd::Output), ui.port("flag", "input", PortEnd::Input),
                [&] { ui.shot("20-loop"); });
        QVERIFY(ui.job() == original);
        ui.wire("static", "load", "input");
        QCOMPARE(ui.setting("load", "input").text(), "static");
        ui.drag(ui.canvas(), ui.port("load", "input", PortEnd::Input), {700, 20});
        QVERIFY(ui.setting("load", "input").isNull());
        ui.drag(ui.canvas(), ui.card("load"), ui.card("load") - QPoint(0, 60));
        QVERIFY(ui.job().find("load")->position->y < original.find("load")->position->y);
        ui.drag(ui.canvas(), {3, 3}, ui.card("known"));
        ui.press(Qt::Key_Delete);
        QCOMPARE(ui.job().nodes.size(), 3U);
        QVERIFY(ui.setting("flag", "reference").isNull());
        for (int step = 0; step < 4; ++step) {
            ui.press({"Ctrl+Z"});
        }
        QVERIFY(ui.job() == original);
        QVERIFY(!ui.bench().job().document.isModified());
    }

    void splicesADroppedNodeIntoAWire() {
        Driver ui;
        ui.open(ui.copyOf("missed-load", "job"));
        QMimeData entry;
        entry.setData(paletteMimeType, QByteArray::number(searchPalette("range").front().entry));
        ui.drop(entry, (ui.port("flag", "out", PortEnd::Output) + ui.port("load", "input", PortEnd::Input)) / 2);
        QCOMPARE(ui.setting("range_lookup", "input").text(), "flag");
        QCOMPARE(ui.setting("load", "input").text(), "range_lookup");
        ui.shot("21-spliced");
    }

    void mergesTypingIntoOneUndoStep() {
        Driver ui;
        ui.open(ui.copyOf("missed-load", "job"), "changes");
        ui.fill("label", "<i>R&D</i> feed");
        QCOMPARE(ui.job().find("changes")->label(), "<i>R&D</i> feed");
        ui.press({"Ctrl+Z"});
        QCOMPARE(ui.job().find("changes")->label(), "Two days of changes");
        ui.press({"Ctrl+Y"});
        QCOMPARE(ui.control("label")->property("text"), "<i>R&D</i> feed");
    }

    void mapsColumnsByKeyboardAndNeverEmptiesKeysByAccident() {
        Driver ui;
        ui.open(ui.copyOf("missed-load", "job"));
        ui.press(Qt::Key_Right);
        ui.press(Qt::Key_Right);
        QCOMPARE(ui.currentId(), "static");
        ui.press(Qt::Key_Return);
        ui.press(Qt::Key_Tab);
        ui.press(Qt::Key_Tab);
        QVERIFY(ui.control("keys")->hasFocus());
        ui.press(Qt::Key_Delete);
        QVERIFY(ui.setting("static", "keys").isNull());
        for (const Qt::Key key : {Qt::Key_Down, Qt::Key_Space, Qt::Key_Right, Qt::Key_Space}) {
            ui.press(key);
        }
        QVERIFY(ui.setting("static", "keys") == Setting::list({"name"}));
        ui.click(ui.button("Match by name"));
        QCOMPARE(ui.setting("static", "keys").items().size(), 4U);
    }

    void editsConnectionsAndParametersInPlace() {
        Driver ui;
        ui.open(ui.copyOf("missed-load", "job"));
        ui.fill("connection", "warehouse\n");
        QCOMPARE(ui.setting("load", "connection").text(), "warehouse");
        ui.clickCell("parameters", "", 0);
        ui.type("day\n");
        ui.settle();
        ui.clickCell("parameters", "day", 1);
        ui.type("changes\n");
        ui.settle();
        ui.shot("22-job");
        ui.select("changes");
        ui.fill("path", "${day}.csv");
        QCOMPARE(ui.column("id"), "1,7,12,1,31,12,40,44");

        ui.select("known");
        ui.pick("connection", "New connection");
        ui.fill("database", "dw.sqlite\n");
        QCOMPARE(ui.setting("known", "connection").text(), "db");
        QCOMPARE(ui.column("id"), "7,12,40,44,45");
        ui.shot("23-connection");
    }

    void keepsPathsWhenPastedAndSavedElsewhere() {
        Driver ui;
        ui.open(ui.copyOf("missed-load", "job"));
        ui.press({"Ctrl+A"});
        ui.press({"Ctrl+C"});
        ui.press({"Ctrl+N"});
        ui.press({"Ctrl+V"});
        QCOMPARE(ui.job().nodes.size(), 5U);
        ui.press({"Ctrl+L"});
        ui.willName(ui.path("moved"));
        ui.press({"Ctrl+S"});
        ui.settle();
        const Job saved = loadJob(toPath(ui.path("moved.job.json")));
        QCOMPARE(saved.find("changes")->settings["path"].text(), "job/changes.csv");
        QCOMPARE(saved.connections["dw"]["database"].text(), "job/dw.sqlite");
        ui.press({"Ctrl+Z"});
        QCOMPARE(ui.setting("changes", "path").text(), "job/changes.csv");
    }

    void laysOutAJobWithNoLayoutAndKeepsWhatItDoesNotKnow() {
        Driver ui;
        const QString file = ui.write("odd.job.json", R"({"format": 1, "name": "R&D", "nodes": [
            {"id": "a", "type": "static_lookup", "input": "b"}, {"id": "b", "type": "static_lookup", "input": "a"},
            {"id": "c", "type": "from_the_future", "colour": "red"}, {"id": "d", "type": "csv_target", "input": "c.odd"}]})");
        ui.open(file, "c");
        QVERIFY(ui.job().find("c")->position->x < ui.job().find("d")->position->x);
        QCOMPARE(ui.window().findChild<QTabBar*>("jobTabs")->tabText(1), "R&&D");
        ui.press({"Ctrl+S"});
        QCOMPARE(loadJob(toPath(file)).find("c")->settings["colour"].text(), "red");
    }

    void asksBeforeLosingChanges() {
        Driver ui;
        const QString file = ui.copyOf("missed-load", "job");
        ui.open(file);
        ui.fill("name", "Renamed");
        ui.willAnswer("Cancel");
        QVERIFY(!ui.window().close());
        ui.settle();
        ui.willAnswer("Save");
        ui.press({"Ctrl+W"});
        QVERIFY(!ui.window().current());
        QCOMPARE(loadJob(toPath(file)).name, "Renamed");
    }
};

QTEST_MAIN(DesignerEditing)
#include "designer_editing_test.moc"
