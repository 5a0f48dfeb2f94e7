// Sets up each transform, and writes expressions, in a real window.
#include "tests/ui/driver.h"
#include "ui/inspector/expressions/expression_box.h"
#include "ui/inspector/field_grid.h"
#include "ui/theme/theme.h"

#include <QLabel>
#include <QTreeWidget>
#include <Qsci/qscilexer.h>

using namespace mw;

namespace {

/// A window with a small file of orders, and the nodes in `more` after it.
class Orders : public Driver {
public:
    explicit Orders(const QByteArray& more = {}, const std::string& node = "orders") {
        write("orders.csv", "id,city,Unit Price,quantity\n1,Oslo,2.50,4\n2,<b>Graz</b>,10.00,0\n3,Oslo,1.25,2\n"
                            "4,,7.00,1\n5,Porto,3.00,9\n6,Porto,4.00,5\n");
        open(write("orders.job.json", R"x({"format": 1, "parameters": {"rate": 2}, "nodes": [
            {"id": "orders", "type": "csv_source", "path": "orders.csv",
             "types": {"id": "integer", "city": "text", "Unit Price": "decimal(9,2)", "quantity": "integer"}})x" +
                                          (more.isEmpty() ? more : ',' + more) + "]}"),
             node);
    }

    ExpressionBox* box(const QString& setting) { return dynamic_cast<ExpressionBox*>(control(setting)); }
    QTreeWidget* list(const QString& setting) { return qobject_cast<QTreeWidget*>(control(setting)); }

    void addEntry(const QString& what, const QString& name, const QString& source) {
        click(button("Add a " + what));
        type(name + '\n' + source);
        settle();
    }

    void clickEntry(const QString& setting, int row) {
        QTreeWidget* entries = list(setting);
        click(entries->viewport(), entries->visualItemRect(entries->topLevelItem(row)).center());
        settle();
    }

    /// As it is on screen now, with "|" between cells and ";" between rows.
    QString result(const QString& setting) {
        QStringList rows;
        for (const FieldGrid* grid : window().findChildren<FieldGrid*>()) {
            for (int row = 0;
                 grid->isVisible() && grid->property("setting") == setting + ".result" && row < grid->rowCount();
                 ++row) {
                QStringList cells;
                for (int column = 0; column < grid->columnCount(); ++column) {
                    const FieldGrid::Cell& cell = grid->cell(row, column);
                    cells.append(cell.hint.isEmpty() ? cell.text : '(' + cell.hint + ')');
                }
                rows.append(cells.join('|'));
            }
        }
        return rows.join(';');
    }

    QString completions() {
        QStringList words;
        for (const QTreeWidget* choices : window().findChildren<QTreeWidget*>("completions")) {
            for (int row = 0; choices->isVisible() && row < choices->topLevelItemCount(); ++row) {
                words.append(choices->topLevelItem(row)->text(0));
            }
        }
        return words.join(' ');
    }

    QString underlined(const QString& setting) {
        const ExpressionBox* editor = box(setting);
        const QByteArray source = editor->text().toUtf8();
        QByteArray marked;
        for (long at = 0; at < source.size(); ++at) {
            if (editor->SendScintilla(QsciScintilla::SCI_INDICATORVALUEAT, ExpressionBox::faultIndicator, at) != 0) {
                marked += source.at(at);
            }
        }
        return QString::fromUtf8(marked);
    }

    void undo() {
        press(QKeySequence::Undo);
        settle();
    }
};

constexpr const char* emptyDerive = R"({"id": "d", "type": "derive", "input": "orders"})";

} // namespace

class DesignerTransforms : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void derivesColumnsAndShowsTheirResults() {
        Orders ui;
        const std::string id = ui.quickAdd("Derive");
        ui.shot("90-derive-new");
        ui.addEntry("column", "total", "\"Unit Price\" * quantity");
        QTRY_COMPARE(ui.result("columns"), "2.50|4|10.00;10.00|0|0.00;1.25|2|2.50;7.00|1|7.00;3.00|9|27.00");
        QVERIFY(ui.shows("Result: decimal"));
        QCOMPARE(ui.column("total"), "10.00,0.00,2.50,7.00,27.00,20.00");
        ui.addEntry("column", "label", "city || ' ' || total * :rate");
        QTRY_COMPARE(ui.result("columns").section(';', 1, 3),
                     "<b>Graz</b>|0.00|<b>Graz</b> 0.00;Oslo|2.50|Oslo 5.00;(null)|7.00|(null)");
        ui.shot("manual-expression");

        ui.click(ui.button("Move up"));
        ui.settle();
        QCOMPARE(ui.setting(id, "columns").items()[0]["name"].text(), "label");
        QCOMPARE(ui.underlined("columns.value"), "total");
        ui.clickEntry("columns", 1);
        QTRY_VERIFY(ui.shows("The result waits for \"label\""));
        ui.press({"Alt+Up"});
        ui.settle();
        QVERIFY(ui.bench().job().faults().empty());

        ui.clickEntry("columns", 1);
        ui.fill("columns.value", "10 / quantity");
        QTRY_COMPARE(ui.result("columns"), "4|2.5;0|(rejected);2|5;1|10;9|1.1111111111111111");
        QVERIFY(ui.shows("Rejected: "));
        ui.shot("92-rejected");
        ui.click(ui.button("Remove"));
        ui.click(ui.button("Remove"));
        QVERIFY(ui.setting(id, "columns").isNull());
        ui.undo();
        QTRY_COMPARE(ui.result("columns").section(';', 0, 0), "2.50|4|10.00");
    }

    void completesColumnsFunctionsKeywordsAndParameters() {
        Orders ui(emptyDerive, "d");
        ui.addEntry("column", "net amount", "1");
        ui.addEntry("column", "next", "");
        ExpressionBox* box = ui.box("columns.value");
        ui.type("rou");
        QCOMPARE(ui.completions(), "round");
        ui.type("\nun");
        QVERIFY(ui.completions().startsWith("\"Unit Price\" "));
        QVERIFY(ui.shows("round("));
        ui.settle();
        ui.shot("93-completion");
        ui.press(Qt::Key_Tab);
        ui.type(" * :r");
        QCOMPARE(ui.completions(), ":run_time :rate");
        ui.press(Qt::Key_Down);
        ui.type("\n + \"ne");
        QCOMPARE(ui.completions(), "\"net amount\"");
        auto* choices = ui.window().findChild<QTreeWidget*>("completions");
        ui.click(choices->viewport(), QPoint(20, 8));
        ui.type(") betw\n 1 and\nsu");
        QVERIFY(!ui.completions().split(' ').contains("sum"));
        QCOMPARE(box->text(), "round(\"Unit Price\" * :rate + \"net amount\") BETWEEN 1 and\nsu");

        ui.press(Qt::Key_Escape);
        QVERIFY(ui.completions().isEmpty() && box->hasFocus());
        ui.type(" 'ci");
        QCOMPARE(ui.completions(), "");
        ui.type("' ");
        ui.press({"Ctrl+Space"});
        QVERIFY(ui.completions().startsWith("id city \"Unit Price\" quantity \"net amount\" AND"));
        ui.type("city");
        QCOMPARE(ui.completions(), "");
        ui.press(Qt::Key_Tab);
        QVERIFY(box->text().endsWith(" city") && ui.button("Functions…")->hasFocus());
        ui.press({"Shift+Tab"});
        QVERIFY(box->hasFocus());
        ui.press(Qt::Key_Escape);
        QVERIFY(ui.bench().canvas().hasFocus());
    }

    void findsAFunctionByItsHelp() {
        Orders ui(emptyDerive, "d");
        ui.addEntry("column", "loud", "");
        ui.click(ui.button("Functions…"));
        if (const QString folder = qEnvironmentVariable("MAPWRIGHT_SHOTS"); !folder.isEmpty()) {
            QTest::qWait(50);
            QVERIFY(QApplication::activePopupWidget()->grab().save(folder + "/94-functions.png"));
        }
        ui.type("in capitals\n");
        ui.type("city)");
        ui.settle();
        QCOMPARE(ui.box("columns.value")->text(), "upper(city)");
        QCOMPARE(ui.column("loud"), "OSLO,<B>GRAZ</B>,OSLO,∅,PORTO,PORTO");
        ui.click(ui.button("Functions…"));
        ui.type("left");
        ui.press(Qt::Key_Down);
        ui.press(Qt::Key_Up);
        ui.press(Qt::Key_Up);
        ui.press(Qt::Key_Escape);
        QVERIFY(QApplication::activePopupWidget() == nullptr);
        QCOMPARE(ui.box("columns.value")->text(), "upper(city)");
    }

    void filtersAsOneUndoStepThatKeepsTheCursor() {
        Orders ui;
        const std::string id = ui.quickAdd("Filter");
        ui.fill("condition", "quantity > 1 AND id < 9");
        ExpressionBox* box = ui.box("condition");
        const auto colourAt = [&](long at) {
            return box->lexer()->color(static_cast<int>(box->SendScintilla(QsciScintilla::SCI_GETSTYLEAT, at)));
        };
        QTRY_COMPARE(colourAt(13), colors().accent);
        QCOMPARE(colourAt(11), colors().warning);
        QCOMPARE(colourAt(0), colors().text);
        QTRY_COMPARE(ui.result("condition"), "4|1|true;0|2|false;2|3|true;1|4|false;9|5|true");
        QCOMPARE(ui.column("id"), "1,3,5,6");
        ui.shot("95-filter");
        ui.select("orders");
        ui.select(id);
        ui.click(ui.box("condition"));
        ui.press({"Ctrl+Home"});
        for (const QChar letter : QString("id > 3 AND ")) {
            ui.type(letter);
            ui.settle();
        }
        QCOMPARE(ui.setting(id, "condition").text(), "id > 3 AND quantity > 1 AND id < 9");
        QCOMPARE(ui.column("id"), "5,6");
        ui.undo();
        ui.type("NOT ");
        ui.settle();
        QCOMPARE(ui.setting(id, "condition").text(), "NOT quantity > 1 AND id < 9");
        ui.pick(ui.window().findChild<QWidget*>("port"), "no_match");
        QCOMPARE(ui.column("id"), "1,3,5,6");
    }

    void goesFromAProblemToItsEntryAndPlace() {
        QByteArray entries;
        for (int index = 0; index < 200; ++index) {
            entries += (index > 0 ? "," : "") + QString(R"({"name": "c%1", "value": "%2"})")
                                                    .arg(index)
                                                    .arg(index == 150 ? "'Ålesund – ' || citty || '!'" : "id + 1")
                                                    .toUtf8();
        }
        Orders ui(R"({"id": "d", "type": "derive", "input": "orders", "columns": [)" + entries + "]}");
        ui.press({"Ctrl+2"});
        ui.click(ui.button("place"));
        ui.settle();
        QCOMPARE(ui.list("columns")->currentItem()->text(0), "c150");
        QCOMPARE(ui.underlined("columns.value"), "citty");
        QCOMPARE(ui.box("columns.value")->selectedText(), "citty");
        ui.shot("96-fault");
        ui.type("city ");
        ui.settle();
        QCOMPARE(ui.underlined("columns.value"), "");
        QTRY_COMPARE(ui.result("columns").section(';', 0, 0), "Oslo|Ålesund – Oslo!");
        ui.press(Qt::Key_End);
        ui.type(" ||");
        ui.settle();
        QVERIFY(ui.underlined("columns.value").endsWith('|'));
        ui.clickEntry("columns", 149);
        ui.undo();
        QCOMPARE(ui.list("columns")->currentItem()->text(0), "c150");
        QCOMPARE(ui.underlined("columns.value"), "citty");
    }

    void keepsTheWiresOfARoute() {
        Orders ui;
        const std::string id = ui.quickAdd("Route");
        QCOMPARE(ui.column("id"), "1,2,3,4,5,6");
        ui.addEntry("route", "big", "quantity > 3");
        QCOMPARE(ui.column("id"), "1,5,6");
        ui.addEntry("route", "oslo", "city = 'Oslo'");
        QCOMPARE(ui.column("id"), "3");
        QTRY_COMPARE(ui.result("routes"),
                     "Oslo|(went to big);<b>Graz</b>|false;Oslo|true;(null)|(null);Porto|(went to big)");
        QCOMPARE(ui.list("routes")->topLevelItem(0)->text(2).trimmed(), "3");
        ui.select(id);
        const std::string next = ui.quickAdd("Filter");
        ui.fill("condition", "TRUE ");
        QCOMPARE(ui.setting(next, "input").text(), id + ".big");
        ui.press({"Ctrl+0"});
        ui.select(id);
        ui.shot("97-route");

        const Job wired = ui.job();
        ui.fill("routes.port", "oslo or not");
        QCOMPARE(ui.setting(next, "input").text(), id + ".oslo or not");
        QCOMPARE(ui.column("id"), "1,5,6");
        ui.undo();
        QVERIFY(ui.job() == wired);
        ui.fill("routes.port", "otherwise");
        QVERIFY(ui.shows("There is a port \"otherwise\" already"));
        ui.press(Qt::Key_Tab);
        QVERIFY(ui.job() == wired);

        ui.click(ui.button("Move down"));
        ui.settle();
        QCOMPARE(ui.column("id"), "5,6");
        QCOMPARE(ui.setting(next, "input").text(), id + ".big");
        ui.undo();
        ui.clickEntry("routes", 0);
        ui.press(Qt::Key_Delete);
        QCOMPARE(ui.setting(id, "routes").items().size(), 1U);
        QVERIFY(ui.setting(next, "input").isNull());
        ui.undo();
        QVERIFY(ui.job() == wired);
    }

    void sortsByPickedColumnsAndDirections() {
        Orders ui;
        const std::string id = ui.quickAdd("Sort");
        ui.pickInCell("by", "", 0, "quantity");
        ui.pickInCell("by", "quantity", 1, "Descending");
        QCOMPARE(ui.column("id"), "5,6,1,3,4,2");
        ui.pickInCell("by", "", 0, "city");
        ui.pickInCell("by", "quantity", 0, "city");
        QCOMPARE(ui.column("id"), "2,1,3,5,6,4");
        ui.shot("98-sort");
        ui.pickInCell("by", "quantity", 0, "(remove)");
        QVERIFY(ui.setting(id, "by") == Setting::list({"city"}));
    }

    void deduplicatesByAPickedKey() {
        Orders ui;
        ui.quickAdd("Deduplicate");
        ui.pickInCell("keys", "", 0, "city");
        QCOMPARE(ui.column("id"), "2,3,6");
        ui.pick("keep", "Each key's first row");
        QCOMPARE(ui.column("id"), "1,2,5");
        QVERIFY(ui.shows("city is null"));
        ui.shot("99-deduplicate");
    }

    void aggregatesWithTotalsOfTheWholeInput() {
        Orders ui;
        ui.quickAdd("Aggregate");
        ui.addEntry("total", "items", "su");
        QVERIFY(ui.completions().split(' ').contains("sum"));
        ui.type("m\nqua\n)");
        QTRY_COMPARE(ui.result("columns"), "21");
        ui.pickInCell("group_by", "", 0, "city");
        QTRY_COMPARE(ui.result("columns"), "Oslo|6;<b>Graz</b>|0;(null)|1;Porto|14");
        QCOMPARE(ui.column("items"), "6,0,1,14");
        ui.shot("100-aggregate");
    }

    void unpivotsTickedColumns() {
        Orders ui;
        const std::string id = ui.quickAdd("Unpivot");
        ui.clickCell("columns", "quantity", 0);
        ui.fill("columns.search", "price");
        ui.click(ui.button("Tick all"));
        ui.settle();
        QVERIFY(ui.column("name").startsWith("quantity,Unit Price,quantity"));
        ui.pickInCell("columns", "Unit Price", 1, "1");
        QVERIFY(ui.setting(id, "columns") == Setting::list({"Unit Price", "quantity"}));
        ui.fill("columns.search", " ");
        ui.fill("value_to", "figure");
        QVERIFY(ui.column("figure").startsWith("2.50,4.00,10.00"));
        ui.shot("101-unpivot");
    }

    void assertsWithAMessage() {
        Orders ui;
        ui.quickAdd("Assert");
        ui.fill("condition", "quantity > 0");
        ui.fill("message", "'Nothing in order ' || id");
        QTRY_COMPARE(ui.result("message").section(';', 1, 1), "2|Nothing in order 2");
        QTRY_COMPARE(ui.result("condition").section(';', 1, 1), "0|false");
        QVERIFY(ui.shows("Nothing in order 2"));
        ui.shot("102-assert");
        ui.fill("condition", "quantity >= 0");
        QCOMPARE(ui.column("id"), "1,2,3,4,5,6");
    }

    void followsTheInputAndRestsWithThePreview() {
        Orders ui(R"({"id": "f", "type": "filter", "input": "orders", "condition": "id > 1"})", "f");
        QTRY_COMPARE(ui.result("condition").section(';', 0, 0), "1|false");
        ui.write("orders.csv", "id,city,Unit Price,quantity\n8,Oslo,2.50,4\n");
        ui.press({"Ctrl+R"});
        QTRY_COMPARE(ui.result("condition"), "8|true");
        ui.press({"Ctrl+P"});
        QTRY_COMPARE(ui.result("condition"), "");
        ui.press({"Ctrl+P"});
        QTRY_COMPARE(ui.result("condition"), "8|true");
    }

    void showsResultsBehindANodeWhoseRejectsAreWired() {
        Orders ui(
            R"({"id": "d", "type": "derive", "input": "orders", "columns": [{"name": "x", "value": "4 / quantity"}]},
            {"id": "bad", "type": "csv_target", "input": "d.rejected", "path": "bad.csv"},
            {"id": "f", "type": "filter", "input": "d", "condition": "x > 1"})",
            "f");
        QTRY_COMPARE(ui.result("condition").section(';', 0, 1), "1|false;2|true");
    }

    void cleansTheMessyExample() {
        Driver ui;
        ui.shot("103-start");
        ui.open(ui.copyOf("messy-orders", "job"), "clean");
        QVERIFY(ui.bench().job().faults().empty());
        QVERIFY(ui.column("Customer").startsWith("Fjord Tools,Tejo Ceramica,Test Customer,Alpen Glas"));
        QTRY_VERIFY(ui.shows("Result: decimal"));
        ui.shot("104-example");
        ui.run();
        QCOMPARE(Database(ui.path("job/dw.sqlite"))
                     .query("SELECT Country, orders, printf('%.2f', revenue) FROM sales_by_country ORDER BY 1"),
                 "AT|1|36.00;NO|2|160.30;PT|1|51.00");
        QFile review(ui.path("job/to-review.csv"));
        QVERIFY(review.open(QIODevice::ReadOnly));
        QCOMPARE(review.readAll().split('\n').value(1).trimmed(),
                 "1005,Fjord Tools,NO,n/a,19.90,paid,2024-03-02 09:05:00,");
    }
};

QTEST_MAIN(DesignerTransforms)
#include "designer_transforms_test.moc"
