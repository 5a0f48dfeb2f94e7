// Drops a workbook, picks a sheet, and writes another workbook.
#include "tests/support/workbooks.h"
#include "tests/ui/driver.h"

using namespace mw;
using namespace mw::test;

class DesignerWorkbooks : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void loadsAPickedSheetOfADroppedWorkbook() {
        const TestBook book{{{"Sales", row({"Sales in 2024"}) + row({"code", "amount", "day"}, 3) +
                                           row({"007", numberCell("1.125"), numberCell("45351", 1)}) +
                                           row({"012", numberCell("0.30000000000000004"), numberCell("45352", 1)}) +
                                           row({"Total", numberCell("1.425")})},
                             {"Staff", row({"id", "name"}) + row({numberCell("1"), "Ann"})}},
                            {},
                            {"14"}};
        Driver ui;
        ui.press({"Ctrl+N"});
        ui.dropFile(ui.write("book.xlsx", QByteArray::fromStdString(book.bytes())), {140, 70});
        ui.shot("85-workbook");
        QCOMPARE(ui.job().find("book")->type, "xlsx_source");
        QCOMPARE(ui.column("code"), "007,012");
        QCOMPARE(ui.column("amount"), "1.125,0.300");
        QCOMPARE(ui.column("day"), "2024-02-29,2024-03-01");
        QCOMPARE(ui.setting("book", "sheet").text(), "Sales");
        QCOMPARE(ui.setting("book", "header_row").text(), "3");
        QCOMPARE(ui.setting("book", "footer_rows").text(), "1");
        const Job dropped = ui.job();

        ui.pick("sheet", "Staff");
        QCOMPARE(ui.column("name"), "Ann");
        QCOMPARE(ui.setting("book", "types")["id"].text(), "integer");
        ui.press(QKeySequence::Undo);
        QVERIFY(ui.job() == dropped);

        ui.click(ui.canvas(), QPoint(450, 60));
        const std::string target = ui.quickAdd("Excel Destination");
        QCOMPARE(ui.job().find(target)->type, "xlsx_target");
        ui.wire("book", target, "input");
        ui.select(target);
        ui.willName(ui.path("report.xlsx"));
        ui.click(ui.button("Choose a file"));
        ui.willName(ui.path("report.job.json"));
        ui.press({"Ctrl+S"});
        ui.run();
        ui.shot("86-workbook-written");
        ui.dropFile(ui.path("report.xlsx"), {140, 260});
        QCOMPARE(ui.job().find(ui.currentId())->type, "xlsx_source");
        QCOMPARE(ui.column("day"), "2024-02-29,2024-03-01");
    }
};

QTEST_MAIN(DesignerWorkbooks)
#include "designer_workbooks_test.moc"
