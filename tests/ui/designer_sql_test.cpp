// The SQL tab, exporting a script, and running inside the database.
#include "tests/support/test_database.h"
#include "tests/support/test_servers.h"
#include "tests/ui/driver.h"
#include "tests/ui/server_jobs.h"
#include "ui/document/strings.h"
#include "ui/servers/sql_editor.h"

#include <QAbstractButton>
#include <QApplication>
#include <QClipboard>

using namespace mw;

namespace {

QString awaitScript(Driver& ui, const char* part) {
    const auto script = [&] { return ui.window().findChild<QWidget*>("script"); };
    const auto text = [&] { return dynamic_cast<SqlEditor*>(script())->text(); };
    ui.waitUntil([&] { return script() != nullptr && text().contains(part) && !ui.shows("Writing…"); }, part);
    return text();
}

} // namespace

class DesignerSql : public QObject {
    Q_OBJECT
public:
    static void initMain() { qputenv("DBUS_SESSION_BUS_ADDRESS", "disabled:"); }

private Q_SLOTS:
    void showsCopiesAndSavesTheScript() {
        Driver ui;
        ui.open(ui.copyOf("missed-load", "job"));
        QVERIFY(ui.window().findChild<QWidget*>("script") == nullptr);
        ui.press({"Ctrl+7"});
        QVERIFY(awaitScript(ui, "for PostgreSQL").contains("MERGE INTO customer"));
        ui.shot("sql-tab");
        ui.pick(ui.window().findChild<QWidget*>("dialect"), "SQL Server");
        const QString script = awaitScript(ui, "for SQL Server");
        ui.click(ui.window().findChild<QWidget*>("script"));
        ui.type("x");
        ui.click(ui.button("Copy"));
        QCOMPARE(QApplication::clipboard()->text(), script);
        ui.willName(ui.path("saved.sql"));
        ui.click(ui.button("Save…"));
        ui.waitUntil([&] { return ui.shows("Wrote"); }, "the export");
        QFile saved(ui.path("saved.sql"));
        QVERIFY(saved.open(QFile::ReadOnly));
        QCOMPARE(QString(saved.readAll()), script);
    }

    void followsEditsAndNamesTheNodeOfARefusal() {
        Driver ui;
        ui.open(ui.copyOf("missed-load", "job"), "changes");
        ui.press({"Ctrl+7"});
        awaitScript(ui, "changes.csv");
        ui.fill("path", "chan*.csv");
        ui.waitUntil([&] { return ui.shows("the files of a pattern"); }, "the refusal");
        QVERIFY(ui.shows("Two days of changes"));
        QVERIFY(!ui.button("Copy")->isEnabled());
        ui.shot("sql-refused");
    }

    void runsInTheDatabase() {
        const auto database = test::serverDatabase("postgresql");
        Driver ui;
        // A temporary table in the same session shows where the job has run.
        const QString file =
            ui.write("load.job.json",
                     serverJob(toQt(test::serverPort("postgresql")), toQt(database->name()), "admin",
                               "\"query\": \"SELECT 1 AS id\"}, {\"id\": \"t\", \"type\": \"table_target\", \"input\": "
                               "\"read\", \"connection\": \"dw\", \"table\": \"t\", \"mode\": \"replace\", "
                               "\"post_sql\": [\"UPDATE t SET id = 2 FROM pg_class WHERE relname LIKE 'mw_of_%'\"]"));
        ui.open(file);
        ui.click(ui.button("Trust this job"));
        ui.settle();
        ui.click(ui.button("Run in the database"));
        ui.run();
        QCOMPARE(database->sql("SELECT id FROM t"), "2\n");
        ui.shot("sql-pushed");
        const auto actions = ui.window().findChildren<QAction*>();
        (*std::ranges::find(actions, "Copy the command &line", &QAction::text))->trigger();
        QVERIFY(QApplication::clipboard()->text().endsWith(" --pushdown"));

        ui.restart();
        ui.open(file);
        QVERIFY(qobject_cast<QAbstractButton*>(ui.button("Run in the database"))->isChecked());
        ui.press({"Ctrl+F5"});
        database->sql("DROP TABLE t");
        ui.run();
        QCOMPARE(database->sql("SELECT id FROM t"), "1\n");
    }
};

QTEST_MAIN(DesignerSql)
#include "designer_sql_test.moc"
