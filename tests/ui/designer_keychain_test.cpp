// Keeps a password in a real GNOME keyring, on a message bus of the test's own.
#include "tests/ui/driver.h"
#include "tests/ui/server_jobs.h"
#include "ui/servers/passwords.h"

#include <QProcess>

using namespace mw;

class DesignerKeychain : public QObject {
    Q_OBJECT
public:
    static void initMain() { qputenv("DBUS_SESSION_BUS_ADDRESS", "disabled:"); }

private:
    QTemporaryDir folder_;
    QProcess bus_;
    QProcess keyring_;

private Q_SLOTS:
    void initTestCase() {
        for (const char* variable : {"HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"}) {
            qputenv(variable, folder_.path().toUtf8());
        }
        qputenv("XDG_CURRENT_DESKTOP", "GNOME");
        bus_.start("dbus-daemon", {"--session", "--print-address", "--address=unix:path=" + folder_.filePath("bus")});
        QVERIFY(bus_.waitForReadyRead());
        qputenv("DBUS_SESSION_BUS_ADDRESS", bus_.readLine().trimmed());
        keyring_.start("gnome-keyring-daemon", {"--foreground", "--unlock", "--components=secrets"});
        keyring_.write("for this test");
        keyring_.closeWriteChannel();
        const auto isUp = [] {
            QProcess ask;
            ask.start("dbus-send", {"--session", "--print-reply", "--dest=org.freedesktop.DBus", "/",
                                    "org.freedesktop.DBus.NameHasOwner", "string:org.freedesktop.secrets"});
            return ask.waitForFinished() && ask.readAll().contains("true");
        };
        QVERIFY(QTest::qWaitFor(isUp, 60'000));
    }

    void cleanupTestCase() {
        for (QProcess* daemon : {&keyring_, &bus_}) {
            daemon->kill();
            daemon->waitForFinished();
        }
    }

    void keepsAndForgetsAPassword() {
        Driver ui;
        const Listener server(Listener::Manner::AsksForPassword);
        const QString file = ui.write("a.job.json", serverJob(server.port(), "dw", "etl", R"("table": "t")"));
        const auto startAfresh = [&] {
            ui.press({"Ctrl+W"});
            Passwords::instance().clearMemory();
            const qsizetype before = server.heard().size();
            ui.open(file);
            return server.heard().mid(before);
        };
        ui.open(file);
        ui.click(ui.button("Trust this job"));
        ui.fill("password", "sesame\n");
        ui.waitUntil([&] { return ui.shows("In the keychain"); }, "the keychain's answer");
        QVERIFY(startAfresh().contains("sesame"));
        ui.click(ui.button("Forget the password"));
        ui.settle();
        const QByteArray heard = startAfresh();
        QVERIFY(heard.contains("etl") && !heard.contains("sesame"));
    }
};

QTEST_MAIN(DesignerKeychain)
#include "designer_keychain_test.moc"
