// Works with a real PostgreSQL through the window: trust, passwords, dead servers, tables, environments and marks.
#include "tests/support/test_database.h"
#include "tests/support/test_servers.h"
#include "tests/ui/driver.h"
#include "tests/ui/server_jobs.h"
#include "ui/document/strings.h"
#include "ui/servers/sql_editor.h"
#include "ui/theme/theme.h"

#include <QClipboard>
#include <QDirIterator>
#include <QMimeData>
#include <QTableView>
#include <QTreeWidget>
#include <Qsci/qscilexersql.h>

using namespace mw;

namespace {

constexpr const char* customers = R"("table": "customer")";

QTreeWidgetItem* itemIn(Driver& ui, QTreeWidget* tree, const QString& text) {
    const auto found = [&] { return tree->findItems(text, Qt::MatchStartsWith | Qt::MatchRecursive); };
    ui.waitUntil([&] { return !found().isEmpty(); }, "an entry in the list");
    return found().front();
}

void awaitText(Driver& ui, const char* text) {
    ui.waitUntil([&] { return ui.shows(text); }, text);
}

void trust(Driver& ui) {
    ui.click(ui.button("Trust this job"));
    ui.settle();
}

} // namespace

class DesignerServers : public QObject {
    Q_OBJECT
public:
    /// Here there is no keychain, whatever the machine has.
    static void initMain() { qputenv("DBUS_SESSION_BUS_ADDRESS", "disabled:"); }

private:
    QByteArray job(const QString& source = customers, const QString& user = "admin") const {
        return serverJob(port_, toQt(database_->name()), user, source);
    }

    QString port_ = toQt(test::serverPort("postgresql"));
    std::unique_ptr<test::TestDatabase> database_ = test::serverDatabase("postgresql");

private Q_SLOTS:
    void init() {
        database_->reset();
        database_->sql("CREATE TABLE customer (id integer PRIMARY KEY, name text, updated date); "
                       "INSERT INTO customer VALUES (1, 'Lotus', '2024-01-01'), (2, 'Deccan', '2024-01-20'); "
                       "CREATE TABLE region (code text); GRANT USAGE ON SCHEMA public TO loader; "
                       "GRANT SELECT ON customer TO loader");
    }

    void contactsNoServerOfAStrangersJob() {
        Driver ui;
        const Listener stranger(Listener::Manner::AsksForPassword);
        ui.open(ui.write("a.job.json", serverJob(stranger.port(), "dw", "etl",
                                                 R"("query": "select id, 'x' as kind -- all\nfrom customer")")),
                "read");
        QVERIFY(ui.shows("dw: PostgreSQL, etl@127.0.0.1:" + stranger.port() + "/dw"));
        QVERIFY(ui.bench().job().faults().empty());
        ui.click(ui.button("Read the SQL"));
        QVERIFY(ui.window().findChild<SqlEditor*>("sqlToTrust")->text().endsWith("from customer"));
        ui.shot("manual-trust");
        ui.press({"Ctrl+T"});
        ui.type("c");
        itemIn(ui, ui.window().findChild<QTreeWidget*>("tables"), "Not trusted yet");
        ui.press({"F5"});
        ui.click(ui.button("run"));
        ui.press({"Ctrl+R"});
        ui.press({"Ctrl+J"});
        ui.click(ui.button("Test"));
        ui.fill("user", "other\n");
        QVERIFY(ui.bench().job().run.state() == JobRun::State::NotStarted);
        QCOMPARE(stranger.calls(), 0);
        trust(ui);
        QVERIFY(stranger.calls() > 0);
    }

    void runsNoSqlUntilTrustedAndRemembersThatContent() {
        Driver ui;
        Database(ui.path("dw.sqlite")).query("create table t (id integer)");
        QByteArray text = R"({"format": 1, "connections": {"dw": {"driver": "sqlite", "database": "dw.sqlite"}},
            "nodes": [{"id": "read", "type": "table_source", "connection": "dw", "query": "select 41 as id"}]})";
        const QString file = ui.write("a.job.json", text);
        const auto reopen = [&](const QString& name) {
            ui.press({"Ctrl+W"});
            ui.open(name, "read");
        };
        ui.open(file, "read");
        QCOMPARE(ui.column("id"), "");
        trust(ui);
        QCOMPARE(ui.column("id"), "41");
        reopen(file);
        ui.fill("query", "select 42 as id");
        QCOMPARE(ui.column("id"), "42");
        ui.press({"Ctrl+Z"});
        QCOMPARE(ui.setting("read", "query").text(), "select 41 as id");
        ui.press({"Ctrl+Y"});
        ui.press(Qt::Key_Tab);
        QVERIFY(!ui.control("query")->hasFocus());
        ui.press({"Ctrl+S"});
        reopen(file);
        QCOMPARE(ui.column("id"), "42");
        reopen(ui.write("copy.job.json", text));
        QVERIFY(ui.shows("Trust this job"));
        reopen(ui.write("a.job.json", text.replace("41", "43")));
        QCOMPARE(ui.column("id"), "");
    }

    void asksAboutWhatIsPastedFromElsewhere() {
        Driver ui;
        const Listener stranger(Listener::Manner::AsksForPassword);
        ui.open(ui.write("a.job.json", job()), "read");
        trust(ui);
        ui.select("read");
        ui.press({"Ctrl+C"});
        ui.press({"Ctrl+N"});
        ui.press({"Ctrl+V"});
        ui.settle();
        QCOMPARE(ui.column("name"), "Lotus,Deccan");
        QGuiApplication::clipboard()->setText(
            serverJob(stranger.port(), "dw", "etl", customers).replace("${port}", stranger.port().toUtf8()));
        ui.press({"Ctrl+V"});
        ui.settle();
        QVERIFY(ui.shows("Trust this job"));
        ui.press({"Ctrl+Z"});
        QVERIFY(!ui.shows("Trust this job"));
        ui.press({"Ctrl+Y"});
        ui.settle();
        QVERIFY(ui.shows("Trust this job"));
        QCOMPARE(stranger.calls(), 0);
    }

    void logsInWithAPasswordThatIsWrittenNowhere() {
        Driver ui;
        const QByteArray password = QByteArray::fromStdString(test::loaderPassword());
        ui.open(ui.write("a.job.json", job(customers, "loader")));
        trust(ui);
        QVERIFY(ui.shows("Cannot reach"));
        ui.fill("password", "wrong\n");
        QVERIFY(ui.shows("password authentication failed"));
        ui.shot("31-wrong-password");
        ui.fill("password", password + '\n');
        awaitText(ui, "kept only until Mapwright is closed");
        QVERIFY(ui.shows("Connected: PostgreSQL"));
        ui.shot("32-connection");
        ui.fill("database", "dw password=" + password + '\n');
        QVERIFY(ui.shows("holds a password"));
        QCOMPARE(ui.bench().job().document.undoStack().count(), 0);
        ui.select("read");
        QCOMPARE(ui.column("name"), "Lotus,Deccan");
        ui.run();
        ui.press({"Ctrl+S"});
        for (QDirIterator files(ui.path(""), QDir::Files | QDir::Hidden, QDirIterator::Subdirectories);
             files.hasNext();) {
            QFile file(files.next());
            QVERIFY2(file.open(QIODevice::ReadOnly) && !file.readAll().contains(password), qPrintable(file.fileName()));
        }
    }

    void sendsAPasswordOnlyToItsOwnServer() {
        Driver ui;
        const Listener own(Listener::Manner::AsksForPassword);
        const Listener otherPort(Listener::Manner::AsksForPassword);
        const Listener halfTyped(Listener::Manner::AsksForPassword, "127.0.0.2", own.serverPort());
        const Listener otherHost(Listener::Manner::AsksForPassword, "127.0.0.22", own.serverPort());
        ui.open(ui.write("a.job.json", serverJob(own.port(), "dw", "etl", customers)));
        trust(ui);
        ui.fill("password", "sesame\n");
        QVERIFY(own.heard().contains("sesame"));
        ui.fill("port", otherPort.port() + '\n');
        ui.press({"Ctrl+Z"});
        ui.fill("host", "127.0.0.2");
        QWidget elsewhere;
        elsewhere.show();
        elsewhere.activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&elsewhere));
        elsewhere.hide();
        ui.settle();
        ui.type("2\n");
        ui.settle();
        QCOMPARE(halfTyped.calls(), 0);
        for (const Listener* other : {&otherPort, &otherHost}) {
            QVERIFY(other->calls() > 0);
            QVERIFY(!other->heard().contains("sesame"));
        }
    }

    void staysWorkingWhileAServerNeverAnswers() {
        Driver ui;
        const Listener silent(Listener::Manner::Silent);
        ui.open(ui.write("a.job.json", serverJob(silent.port(), "dw", "etl", customers)));
        ui.click(ui.button("Trust this job"));
        ui.waitUntil([&] { return !silent.heard().isEmpty(); }, "the call");
        ui.bench().canvas().commands().addSource(toPath(ui.write("towns.csv", "town\nPune\n")), {0, 200});
        ui.waitUntil([&] { return ui.column("town") == "Pune"; }, "the rows of the file");
        QVERIFY(ui.shows("Connecting…"));
        ui.press({"Ctrl+S"});
        ui.press({"Ctrl+W"});
        QVERIFY(!ui.window().current());
        QVERIFY(ui.window().close());
        QCOMPARE(silent.calls(), 1);
        QVERIFY(!finishWork());
    }

    void goesOfflineAndComesBack() {
        Driver ui;
        const Listener silent(Listener::Manner::Silent);
        ui.open(ui.write("a.job.json", job().replace(port_.toUtf8(), silent.port().toUtf8()).replace(" 600}", " 2}")),
                "read");
        trust(ui);
        QVERIFY(ui.shows("Offline"));
        QVERIFY(ui.bench().job().faults().empty());
        ui.shot("33-offline");
        ui.fill("table", "region");
        ui.press({"Ctrl+Z"});
        QCOMPARE(silent.calls(), 1);
        ui.click(ui.button("Retry"));
        ui.waitUntil([&] { return silent.calls() == 2; }, "the second call");
        ui.click(ui.button("Settings"));
        ui.fill("port", port_ + '\n');
        QVERIFY(!ui.shows("Offline"));
        ui.select("read");
        QCOMPARE(ui.column("name"), "Lotus,Deccan");
    }

    void dropsTheSettingsThatAnotherDriverLacks() {
        Driver ui;
        ui.open(ui.write("a.job.json", job()));
        ui.pick("driver", "MySQL or MariaDB");
        QCOMPARE(ui.job().connections["dw"]["database"].text(), database_->name());
        ui.pick("driver", "ODBC");
        QVERIFY(ui.shows("Data source") && !ui.job().connections["dw"].has("host"));
        ui.pick("driver", "SQLite");
        QCOMPARE(ui.job().connections["dw"].members().size(), 1U);
        QVERIFY(!ui.shows("Password"));
    }

    void testsAndBrowsesEachKindOfServer_data() {
        QTest::addColumn<QString>("driver");
        for (const char* driver : {"postgresql", "mysql", "odbc"}) {
            QTest::newRow(driver) << driver;
        }
    }

    void testsAndBrowsesEachKindOfServer() {
        QFETCH(const QString, driver);
        const auto database = test::serverDatabase(driver.toStdString());
        database->sql("CREATE TABLE town (name varchar(20)); INSERT INTO town VALUES ('Pune')");
        Driver ui;
        ui.open(ui.write("a.job.json", R"({"format": 1, "nodes": [], "connections": {"dw": )" +
                                           QByteArray::fromStdString(database->connection()) + "}}"));
        trust(ui);
        ui.click(ui.button("Test"));
        awaitText(ui, "Connected: ");
        auto* tree = ui.window().findChild<QTreeWidget*>("tables");
        ui.press({"Ctrl+T"});
        ui.type("town");
        ui.click(tree->viewport(), tree->visualItemRect(itemIn(ui, tree, "town")).center());
        ui.press(Qt::Key_Return);
        ui.settle();
        QCOMPARE(ui.column("name"), "Pune");
    }

    void opensTheNightlyExampleReadyToRun() {
        Driver ui;
        ui.click(ui.button("nightly-increment"));
        ui.settle();
        QVERIFY(!ui.shows("Trust this job"));
        QVERIFY(ui.grid().model()->rowCount() > 0);
        ui.shot("39-nightly");
    }

    void highlightsSqlInTheThemeInUse() {
        Driver ui;
        ui.open(ui.write("a.job.json", job(R"("query": "select 1")")), "read");
        auto* editor = static_cast<SqlEditor*>(ui.control("query"));
        for (const bool dark : {true, false}) {
            chooseTheme(dark);
            QCOMPARE(editor->lexer()->color(QsciLexerSQL::Keyword), colors().accent);
            QCOMPARE(editor->grab().toImage().pixelColor(editor->rect().center()), colors().surface);
        }
    }

    void browsesTablesAndDropsOneOnTheCanvas() {
        Driver ui;
        ui.open(ui.write("a.job.json", job(R"("table": "region")")));
        trust(ui);
        auto* tree = ui.window().findChild<QTreeWidget*>("tables");
        ui.press({"Ctrl+T"});
        ui.type("cust");
        QVERIFY(itemIn(ui, tree, "region")->isHidden());
        QTreeWidgetItem* table = itemIn(ui, tree, "customer");
        ui.click(tree->viewport(), tree->visualItemRect(table).center());
        ui.press(Qt::Key_Right);
        QVERIFY(itemIn(ui, tree, "updated")->text(0).endsWith("date"));
        const std::unique_ptr<QMimeData> dragged(tree->model()->mimeData({tree->currentIndex()}));
        ui.drop(*dragged, {150, 250});
        QCOMPARE(ui.column("name"), "Lotus,Deccan");
        ui.shot("34-tables");
    }

    void runsInTheChosenEnvironmentAndListsTheRun() {
        Driver ui;
        ui.open(ui.write("a.job.json", job(R"("query": "select name from customer where id = :id")")
                                           .replace(R"("parameters": {)", R"("parameters": {"id": 1, )")));
        trust(ui);
        ui.pick("environment", "Edit environments…");
        ui.type("production\n");
        ui.pick("colour", "Red");
        ui.clickCell("values", "id", 1);
        ui.type("2\n");
        ui.settle();
        QCOMPARE(loadEnvironment(toPath(ui.path("")), "production").parameters["id"].text(), "2");
        ui.run();
        ui.press({"Ctrl+4"});
        QCOMPARE(itemIn(ui, ui.window().findChild<QTreeWidget*>("pastRuns"), "2")->text(1), "production");
        ui.shot("35-environment");
        ui.press({"Ctrl+1"});
        ui.select("read");
        QCOMPARE(ui.column("name"), "Deccan");
        ui.shot("36-query");
        ui.pick("environment", "No environment");
        QCOMPARE(ui.column("name"), "Lotus");

        ui.write("broken.env.json", "{");
        ui.pick("environment", "broken");
        QVERIFY(!ui.button("run")->isEnabled());
        QCOMPARE(ui.column("name"), "");
    }

    void readsAParameterFromAQuery() {
        Driver ui;
        ui.open(ui.write("a.job.json", job(R"("query": "select name from customer where id = :value")")));
        trust(ui);
        ui.click(ui.button("New from a query"));
        ui.fill("query", "select max(id) from customer");
        ui.shot("37-parameter");
        ui.fill("connection", "crm\n");
        ui.select("read");
        QCOMPARE(ui.column("name"), "Deccan");
    }

    void showsAndResetsMarks() {
        Driver ui;
        ui.open(ui.write("a.job.json", job(R"("table": "customer"}, {"id": "load", "type": "table_target",
            "input": "read", "connection": "dw", "table": "kept", "mode": "upsert", "keys": ["id"])")),
                "read");
        trust(ui);
        ui.pick("incremental", "updated");
        ui.fill("lookback", "3 days\n");
        QCOMPARE(ui.setting("read", "incremental")["lookback"].text(), "3 days");
        awaitText(ui, "dw.kept has no mark");
        ui.run();
        awaitText(ui, "dw.kept has read up to 2024-01-20");
        ui.press({"Ctrl+1"});
        QCOMPARE(ui.column("name"), "Deccan");
        ui.click(ui.button("Reset for a backfill…"));
        ui.type("2024-01-02");
        ui.shot("38-marks");
        ui.click(ui.button("Reset the marks"));
        awaitText(ui, "dw.kept has read up to 2024-01-02");
        ui.settle();
        QCOMPARE(ui.column("name"), "Lotus,Deccan");
    }
};

QTEST_MAIN(DesignerServers)
#include "designer_servers_test.moc"
