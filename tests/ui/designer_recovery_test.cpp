// Unsaved jobs after a crash, and job files that change on disk.
#include "core/job/json.h"
#include "tests/ui/driver.h"
#include "ui/document/strings.h"
#include "ui/shell/disk_watch.h"

#include <QProcess>
#include <QSettings>
#include <QTabBar>
#include <QThreadPool>

#include <iostream>

namespace mw {
namespace {

constexpr const char* offer = "stopped unexpectedly";
constexpr const char* childOption = "--edit-until-killed";

/// With a query, it needs trust.
QByteArray jobText(const QString& name, const QString& query = {}) {
    const QString source = query.isEmpty() ? QString("`csv_source`, `path`: `in.csv`")
                                           : "`table_source`, `connection`: `dw`, `query`: `" + query + "`";
    return QString("{`format`: 1, `name`: `%1`, `connections`: {`dw`: {`driver`: `sqlite`, `database`: `dw.sqlite`}},"
                   "`nodes`: [{`id`: `in`, `type`: %2}]}")
        .arg(name, source)
        .replace("`", "\"")
        .toUtf8();
}

/// By a rename, as Git does.
QString put(const Driver& ui, const QString& name, const QByteArray& text) {
    ui.write("in.csv", "id\n1\n2\n");
    Database(ui.path("dw.sqlite")).query("create table if not exists t (id integer)");
    saveText(text.toStdString(), toPath(ui.path(name)));
    return ui.path(name);
}

QByteArray contentOf(const QString& file) {
    return QByteArray::fromStdString(readSmallFile(toPath(file)));
}

QFileInfoList drafts() {
    return QDir(qEnvironmentVariable("XDG_STATE_HOME") + "/mapwright/drafts").entryInfoList({"*.draft"});
}

void await(Driver& ui, const char* text) {
    ui.waitUntil([&] { return ui.shows(text); }, text);
    ui.settle();
}

void rename(Driver& ui, const QString& name) {
    ui.press({"Ctrl+J"});
    ui.fill("name", name);
}

/// The designer that is to crash. It renames each job, or for "new" makes one, and trusts those with a "+" before them.
int editUntilKilled(const QString& home, const QStringList& jobs) {
    Driver ui;
    qputenv("XDG_STATE_HOME", home.toUtf8());
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, home);
    ui.restart();
    for (QString job : jobs) {
        if (job == "new") {
            ui.press(QKeySequence::New);
            ui.dropFile(home + "/in.csv", {140, 70});
            ui.press(Qt::Key_Escape);
        } else {
            const bool trusts = job.startsWith('+');
            ui.open(home + '/' + job.remove('+') + ".job.json");
            if (trusts) {
                ui.click(ui.button("Trust this job"));
            }
        }
        rename(ui, "Edited " + job);
    }
    ui.waitUntil(
        [&] {
            return std::ranges::count_if(drafts(), [&](const QFileInfo& draft) {
                       return std::ranges::any_of(jobs, [&](QString job) {
                           return contentOf(draft.filePath()).contains(("Edited " + job.remove('+')).toUtf8());
                       });
                   }) == jobs.size();
        },
        "the drafts");
    std::cout << "ready" << std::endl; // NOLINT(performance-avoid-endl): the parent waits for it.
    return QApplication::exec();
}

class OtherDesigner {
public:
    OtherDesigner(const Driver& ui, const QStringList& jobs) {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("TMPDIR", ui.path({}));
        process_.setProcessEnvironment(environment);
        process_.setProcessChannelMode(QProcess::ForwardedErrorChannel);
        process_.start(QApplication::applicationFilePath(), QStringList{childOption, ui.path({})} + jobs);
        if (!process_.waitForReadyRead(120000)) {
            throw std::runtime_error("The other designer did not make its edits");
        }
    }

    void kill() {
        process_.kill();
        process_.waitForFinished();
    }

private:
    QProcess process_;
};

void crashAndRestart(Driver& ui, const QStringList& jobs) {
    OtherDesigner(ui, jobs).kill();
    ui.restart();
    await(ui, offer);
}

void showTab(Driver& ui, int tab) {
    auto* tabs = ui.window().findChild<QTabBar*>("jobTabs");
    ui.click(tabs, tabs->tabRect(tab).center() - QPoint(15, 0));
    ui.settle();
}

bool offersNothingOnRestart(Driver& ui) {
    ui.restart();
    QThreadPool::globalInstance()->waitForDone();
    return !ui.shows(offer);
}

} // namespace

class DesignerRecoveryTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void offersEveryTabBackOnlyOnceItsDesignerIsDead() {
        Driver ui;
        const QString file = put(ui, "orders.job.json", jobText("Orders"));
        OtherDesigner other(ui, {"orders", "new"});
        QVERIFY(offersNothingOnRestart(ui));
        other.kill();
        const auto others = QFile::ReadGroup | QFile::ReadOther | QFile::ExeGroup | QFile::ExeOther;
        QVERIFY(!(drafts().front().permissions() & others));
        QVERIFY(!(QFileInfo(drafts().front().path()).permissions() & others));
        ui.restart();
        await(ui, "“Edited orders” and “Edited new”");
        ui.shot("manual-recovery");
        // Unanswered, the offer stands the next time too.
        ui.restart();
        await(ui, offer);
        ui.press(Qt::Key_Space);
        ui.settle();
        QVERIFY(!ui.shows(offer));
        QCOMPARE(ui.job().name, "Edited new");
        QVERIFY(ui.bench().job().document.isModified());
        ui.select("in");
        QCOMPARE(ui.column("id"), "1,2");
        showTab(ui, 1);
        QCOMPARE(ui.job().name, "Edited orders");
        QCOMPARE(contentOf(file), jobText("Orders"));
        ui.press(QKeySequence::Save);
        QVERIFY(contentOf(file).contains("Edited orders"));
        QTRY_COMPARE(drafts().size(), 1);
        ui.willAnswer("Discard");
        QVERIFY(ui.window().close());
        QVERIFY(offersNothingOnRestart(ui));
        QCOMPARE(drafts().size(), 0);
    }

    void recoversTrustAsItWas() {
        Driver ui;
        put(ui, "stranger.job.json", jobText("Stranger", "select 1 as one"));
        put(ui, "friend.job.json", jobText("Friend", "select 2 as two"));
        crashAndRestart(ui, {"stranger", "+friend"});
        ui.click(ui.button("Recover"));
        ui.settle();
        QVERIFY(ui.bench().job().mayRun());
        showTab(ui, 1);
        QCOMPARE(ui.job().name, "Edited stranger");
        QVERIFY(ui.shows("Trust this job"));
        ui.press(QKeySequence::Save);
        ui.press({"Ctrl+W"});
        ui.open(ui.path("stranger.job.json"));
        QVERIFY(!ui.bench().job().mayRun());
    }

    void recoversWithoutOverwritingWhatHasChangedSince() {
        Driver ui;
        const QString file = put(ui, "orders.job.json", jobText("Orders"));
        const QString gone = put(ui, "gone.job.json", jobText("Gone"));
        crashAndRestart(ui, {"orders", "gone"});
        put(ui, "orders.job.json", jobText("Theirs"));
        QFile::remove(gone);
        ui.open(file);
        ui.click(ui.button("Recover"));
        await(ui, "deleted or moved");
        QCOMPARE(ui.job().name, "Edited gone");
        QCOMPARE(ui.window().findChild<QTabBar*>("jobTabs")->count(), 3);
        showTab(ui, 1);
        QCOMPARE(ui.job().name, "Edited orders");
        ui.press(QKeySequence::Save);
        QVERIFY(ui.shows("not saved until you choose"));
        QCOMPARE(contentOf(file), jobText("Theirs"));
    }

    void discardsDraftsAndSetsADamagedOneAside() {
        Driver ui;
        put(ui, "orders.job.json", jobText("Orders"));
        crashAndRestart(ui, {"orders"});
        ui.click(ui.button("Discard"));
        QVERIFY(offersNothingOnRestart(ui));
        ui.write("mapwright/drafts/1.draft", "{");
        ui.restart();
        await(ui, "1.damaged");
        QCOMPARE(drafts().size(), 0);
    }

    void saysWhenNoDraftCanBeKept() {
        Driver ui;
        qputenv("XDG_STATE_HOME", ui.write("no-folder", "").toUtf8());
        ui.restart();
        ui.press(QKeySequence::New);
        rename(ui, "A");
        await(ui, "would not outlast a crash");
    }

    void reloadsAChangedFileAndAsksForTrustAgain() {
        Driver ui;
        ui.open(put(ui, "orders.job.json", jobText("Orders")), "in");
        QVERIFY(ui.shows("dw: SQLite"));
        put(ui, "orders.job.json", jobText("Pulled", "select 7 as id"));
        await(ui, "has been reloaded");
        ui.shot("90-reloaded");
        QCOMPARE(ui.job().name, "Pulled");
        QVERIFY(!ui.bench().job().document.isModified());
        QVERIFY(!ui.bench().job().mayRun());
        ui.press(QKeySequence::Undo);
        QCOMPARE(ui.job().name, "Orders");
        QVERIFY(ui.bench().job().document.isModified());
        ui.press(QKeySequence::Redo);
        ui.click(ui.button("Trust this job"));
        ui.select("in");
        QCOMPARE(ui.column("id"), "7");
        put(ui, "orders.job.json", jobText("Only renamed", "select 7 as id"));
        await(ui, "has been reloaded");
        QVERIFY(ui.bench().job().mayRun());
        ui.click(ui.button("Dismiss"));
        put(ui, "orders.job.json", jobText("Only renamed", "select 8 as id"));
        await(ui, "has been reloaded");
        QVERIFY(!ui.bench().job().mayRun());
        QCOMPARE(ui.column("id"), "");
    }

    void letsTheAnalystChooseBetweenEditsAndTheFile() {
        Driver ui;
        const QString file = put(ui, "orders.job.json", jobText("Orders"));
        ui.open(file);
        rename(ui, "Mine");
        put(ui, "orders.job.json", jobText("Theirs"));
        // Before the change can have been noticed.
        QVERIFY(!ui.window().save(ui.bench()));
        QCOMPARE(contentOf(file), jobText("Theirs"));
        ui.shot("manual-changed-on-disk");
        ui.click(ui.button("Load the file"));
        QCOMPARE(ui.job().name, "Theirs");
        ui.press(QKeySequence::Undo);
        QCOMPARE(ui.job().name, "Mine");
        put(ui, "orders.job.json", jobText("Theirs again"));
        await(ui, "not saved until you choose");
        ui.press(Qt::Key_Escape);
        ui.press({"Shift+Backtab"});
        ui.press({"Shift+Backtab"});
        QVERIFY(ui.button("Overwrite it")->hasFocus());
        ui.press(Qt::Key_Space);
        QVERIFY(contentOf(file).contains("Mine"));
        QCOMPARE(ui.bench().disk().state(), DiskWatch::State::InStep);
    }

    void keepsTheJobThroughConflictMarkersAndDeletion() {
        Driver ui;
        const QString file = put(ui, "orders.job.json", jobText("Orders"));
        ui.open(file);
        const QByteArray conflict = "{\n<<<<<<< HEAD\n\"name\": \"A\",\n=======\n\"name\": \"B\",\n>>>>>>> main\n}\n";
        put(ui, "orders.job.json", conflict);
        await(ui, "orders.job.json:2: A merge has left conflict markers");
        ui.shot("91-conflict");
        QCOMPARE(ui.job().name, "Orders");
        ui.press(QKeySequence::Save);
        QCOMPARE(contentOf(file), conflict);
        QFile::remove(file);
        await(ui, "deleted or moved");
        ui.willAnswer("Cancel");
        QVERIFY(!ui.window().closeJob(ui.bench()));
        ui.write("orders.job.json", jobText("Merged"));
        await(ui, "has been reloaded");
        QFile::remove(file);
        await(ui, "deleted or moved");
        ui.click(ui.button("Save it again"));
        QVERIFY(contentOf(file).contains("Merged"));
        QVERIFY(!ui.shows("deleted or moved"));
    }
};

} // namespace mw

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    if (const QStringList arguments = QApplication::arguments(); arguments.value(1) == mw::childOption) {
        return mw::editUntilKilled(arguments[2], arguments.mid(3));
    }
    mw::DesignerRecoveryTest test;
    return QTest::qExec(&test, argc, argv);
}

#include "designer_recovery_test.moc"
