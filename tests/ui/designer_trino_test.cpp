// Works with a real Trino through the window.
#include "tests/support/test_database.h"
#include "tests/support/test_servers.h"
#include "tests/ui/driver.h"
#include "ui/document/strings.h"

#include <QMimeData>
#include <QTreeWidget>

using namespace mw;

class DesignerTrino : public QObject {
    Q_OBJECT
public:
    /// Here there is no keychain, whatever the machine has.
    static void initMain() { qputenv("DBUS_SESSION_BUS_ADDRESS", "disabled:"); }

private Q_SLOTS:
    void logsInOverTlsAndBrowsesTables() {
        const auto lake = test::trinoDatabase();
        lake->sql("CREATE TABLE customer AS SELECT 1 id, 'Lotus' name");
        Driver ui;
        const QString job = R"({"format": 1, "nodes": [], "connections": {"lake": {"driver": "trino",
            "host": "127.0.0.1", "port": "%1", "user": "loader", "database": "lake.%2", "tls_ca": "%3"}}})";
        ui.open(ui.write(
            "a.job.json",
            job.arg(toQt(test::trinoFact("tls_port")), toQt(lake->name()), toQt(test::trinoFile("ca.pem"))).toUtf8()));
        ui.click(ui.button("Trust this job"));
        ui.press({"Ctrl+J"});
        ui.click(ui.button("Test"));
        ui.waitUntil([&] { return ui.shows("does not let the user in"); }, "the refusal");
        ui.fill("password", toQt(test::trinoFact("password")) + '\n');
        ui.click(ui.button("Test"));
        ui.waitUntil([&] { return ui.shows("Connected: Trino 434"); }, "the version");
        ui.shot("trino-connection");

        auto* tree = ui.window().findChild<QTreeWidget*>("tables");
        const auto found = [&] { return tree->findItems("customer", Qt::MatchExactly | Qt::MatchRecursive); };
        ui.press({"Ctrl+T"});
        ui.type("customer");
        ui.waitUntil([&] { return !found().isEmpty(); }, "the table");
        tree->setCurrentItem(found().front());
        const std::unique_ptr<QMimeData> dragged(tree->model()->mimeData({tree->currentIndex()}));
        ui.drop(*dragged, {150, 250});
        QCOMPARE(ui.column("name"), "Lotus");
        ui.shot("trino-tables");
    }
};

QTEST_MAIN(DesignerTrino)
#include "designer_trino_test.moc"
