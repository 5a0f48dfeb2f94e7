// What the menus open beside the job: the manual, and the limit of memory.
#include "core/store/memory.h"
#include "tests/ui/driver.h"
#include "ui/shell/memory_limit.h"

#include <QApplication>
#include <QInputDialog>
#include <QTest>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTimer>

using namespace mw;

class DesignerMenusTest : public QObject {
    Q_OBJECT

private slots:
    void helpOpensAtTheSelectedNode();
    void memoryLimitIsKept();
};

void DesignerMenusTest::helpOpensAtTheSelectedNode() {
    Driver driver;
    driver.open(driver.copyOf("missed-load", "job"), "flag");
    driver.press({"F1"});
    auto* manual = driver.window().findChild<QTextBrowser*>("manual");
    QVERIFY(manual != nullptr && QTest::qWaitForWindowExposed(manual));
    const auto heading = [&] { return manual->cursorForPosition({30, 10}).block().text(); };
    QCOMPARE(heading(), "dynamic_lookup");
    if (const QString shots = qEnvironmentVariable("MAPWRIGHT_SHOTS"); !shots.isEmpty()) {
        manual->grab().save(shots + "/help.png");
    }
    manual->setSource({"nodes.md#range_lookup"});
    QCOMPARE(heading(), "range_lookup");
    QVERIFY(manual->toPlainText().contains("Ranges may overlap"));
}

void DesignerMenusTest::memoryLimitIsKept() {
    Driver driver;
    QTimer::singleShot(0, [&] {
        auto* dialog = qobject_cast<QInputDialog*>(QApplication::activeModalWidget());
        QVERIFY(dialog != nullptr);
        dialog->setIntValue(300);
        dialog->accept();
    });
    askForMemoryLimit(driver.window());
    QCOMPARE(memory::limit(), std::size_t{300} << 20);
    memory::setLimit(0);
    applySavedMemoryLimit();
    QCOMPARE(memory::limit(), std::size_t{300} << 20);
    memory::setLimit(0);
}

QTEST_MAIN(DesignerMenusTest)
#include "designer_menus_test.moc"
