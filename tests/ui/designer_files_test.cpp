// Dropping and choosing files, and setting out fixed widths.
#include "tests/ui/driver.h"
#include "ui/document/strings.h"

namespace mw {
namespace {

const QByteArray sales = "code;town;amount;day\r\n007;Orl\xE9\x61ns;1.234,50;31.01.2024\r\n"
                         "012;Besan\xE7on;0,10;01.02.2024\r\nTotal;;1.234,60;\r\n";

} // namespace

class DesignerFilesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void writesWhatADroppedFileCallsForAsOneStep() {
        Driver ui;
        ui.click(ui.button("New job"));
        ui.dropFile(ui.write("sales.csv", sales), {140, 70});
        ui.shot("80-dropped");
        QCOMPARE(ui.column("code"), "007,012");
        QCOMPARE(ui.column("town"), "Orléans,Besançon");
        QCOMPARE(ui.column("amount"), "1234.50,0.10");
        QCOMPARE(ui.column("day"), "2024-01-31,2024-02-01");
        QCOMPARE(ui.setting("sales", "footer_rows").text(), "1");
        QCOMPARE(ui.setting("sales", "decimal_mark").text(), ",");
        QCOMPARE(ui.setting("sales", "types")["day"]["format"].text(), "dd.MM.yyyy");
        const Job dropped = ui.job();
        ui.press(QKeySequence::Undo);
        QVERIFY(ui.job().nodes.empty());
        ui.press(QKeySequence::Redo);
        QVERIFY(ui.job() == dropped);
    }

    void keepsOneStepForEachOfSeveralFiles() {
        Driver ui;
        ui.click(ui.button("New job"));
        ui.bench().canvas().commands().addSource(toPath(ui.write("a.csv", sales)), {0, 0});
        ui.bench().canvas().commands().addSource(toPath(ui.write("b.csv", sales)), {0, 200});
        ui.settle();
        QCOMPARE(ui.bench().job().document.undoStack().count(), 2);
        QCOMPARE(ui.setting("b", "footer_rows").text(), "1");
        ui.press(QKeySequence::Undo);
        QCOMPARE(ui.job().nodes.size(), 1U);
        QCOMPARE(ui.setting("a", "footer_rows").text(), "1");
    }

    void forgetsWhatTheFileBeforeCalledFor() {
        Driver ui;
        ui.click(ui.button("New job"));
        ui.dropFile(ui.write("sales.csv", sales), {140, 70});
        const Job dropped = ui.job();
        ui.willName(ui.write("clean.csv", "town,amount,day\nÉvry,1.5,02/13/2024\nLyon,2.5,02/01/2024\n"));
        ui.click(ui.button("Choose a file"));
        ui.settle();
        QCOMPARE(ui.setting("sales", "path").text(), "clean.csv");
        QCOMPARE(ui.column("town"), "Évry,Lyon");
        QCOMPARE(ui.column("amount"), "1.50,2.50");
        QCOMPARE(ui.column("day"), "2024-02-13,2024-02-01");
        ui.press(QKeySequence::Undo);
        QVERIFY(ui.job() == dropped);
    }

    void looksIntoAFirstFileWhoseNameIsTyped() {
        Driver ui;
        ui.click(ui.button("New job"));
        ui.press({"Ctrl+K"});
        ui.type("csv\n");
        QVERIFY(ui.control("path")->hasFocus());
        const Job blank = ui.job();
        ui.type(ui.write("sales.csv", sales) + '\n');
        ui.settle();
        QCOMPARE(ui.job().find("csv_source")->label(), "sales");
        QCOMPARE(ui.setting("csv_source", "types")["day"]["format"].text(), "dd.MM.yyyy");
        ui.press(QKeySequence::Undo);
        QVERIFY(ui.job() == blank);
    }

    void namesASourceAfterItsFileUntilItIsGivenAName() {
        Driver ui;
        ui.click(ui.button("New job"));
        ui.dropFile(ui.write("Sales 1.csv", sales), {140, 70});
        const Setting types = ui.setting("sales_1", "types");
        ui.fill("path", "Sales 2.csv");
        QCOMPARE(ui.job().find("sales_1")->label(), "Sales 2");
        ui.fill("label", "Tills");
        ui.fill("path", "Sales 1.csv");
        QCOMPARE(ui.job().find("sales_1")->label(), "Tills");
        QVERIFY(ui.setting("sales_1", "types") == types);
    }

    void takesATypedTypeOnce() {
        QTest::failOnWarning(QRegularExpression("does not belong to this view"));
        Driver ui;
        ui.click(ui.button("New job"));
        ui.dropFile(ui.write("codes.csv", "code\n007\n"), {140, 70});
        ui.clickCell("types", "code", 1);
        QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_Escape);
        ui.type("integer\n");
        ui.settle();
        QCOMPARE(ui.column("code"), "7");
    }

    void setsOutFixedWidths() {
        Driver ui;
        ui.click(ui.button("New job"));
        ui.dropFile(ui.write("towns.txt", "007Orléans\n012Lyon\n"), {140, 70});
        ui.click(ui.button("Fixed widths"));
        const auto enter = [&](const QString& row, int column, const QString& text) {
            ui.clickCell("fields", row, column);
            ui.type(text + '\n');
            ui.settle();
        };
        enter("", 0, "code");
        enter("", 0, "town");
        enter("code", 2, "3");
        ui.shot("81-fixed-widths");
        QCOMPARE(ui.column("code"), "007,012");
        QCOMPARE(ui.column("town"), "Orléans,Lyon");
    }
};

} // namespace mw

QTEST_MAIN(mw::DesignerFilesTest)
#include "designer_files_test.moc"
