// Why this flag? Why no match? What happened to this key? Will this load fail?
#include "tests/ui/driver.h"
#include "ui/charts/timeline_chart.h"

#include <QHeaderView>
#include <QTabBar>
#include <QTableView>

namespace mw {
namespace {

void awaitText(Driver& ui, const QString& text) {
    ui.waitUntil([&] { return ui.shows(text); }, qPrintable(text));
}

void clickRow(Driver& ui, int row) {
    QTableView& grid = ui.grid();
    grid.scrollTo(grid.model()->index(row - 1, 1));
    ui.click(grid.viewport(), grid.visualRect(grid.model()->index(row - 1, 1)).center());
}

TimelineChart& chartOf(Driver& ui) {
    auto* chart = ui.bench().findChild<TimelineChart*>();
    ui.waitUntil([&] { return chart->isVisible() && chart->markCount() > 0; }, "the timeline");
    QTest::qWait(50);
    return *chart;
}

int markWith(const Chart& chart, const QString& tip) {
    int mark = chart.markCount() - 1;
    while (mark >= 0 && !chart.tipOf(mark).contains(tip)) {
        --mark;
    }
    return mark;
}

/// A range lookup `find` of in.csv in ref.csv.
QString rangeJob(const Driver& ui, const QByteArray& input, const QByteArray& reference, const QByteArray& type) {
    ui.write("in.csv", "customer,ordered\n" + input);
    ui.write("ref.csv", "customer,since,until,city\n" + reference);
    return ui.write("find.job.json", R"({"format": 1, "name": "Cities", "nodes": [
        {"id": "orders", "type": "csv_source", "path": "in.csv", "types": {"ordered": ")" +
                                         type + R"("}},
        {"id": "versions", "type": "csv_source", "path": "ref.csv"},
        {"id": "find", "type": "range_lookup", "input": "orders", "reference": "versions", "keys": ["customer"],
         "at": "ordered", "from": "since", "to": "until", "returns": ["city"], "on_multiple": "last"}]})");
}

} // namespace

class DesignerWhyTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void saysWhyARowHasItsFlag() {
        Driver ui;
        ui.open(ui.copyOf("missed-load", "missed"), "flag");
        QVERIFY(!ui.shows("Why"));
        clickRow(ui, 4);
        awaitText(ui, "Why update?");
        QVERIFY(ui.shows("the earlier row (changes.csv line 2) inserted it"));
        QVERIFY(ui.shows(R"(city "Mumbai" → "Pune")"));
        TimelineChart& chart = chartOf(ui);
        ui.shot("manual-why-flag");
        ui.click(&chart, chart.boxOf(markWith(chart, "row 1:")).center().toPoint());
        awaitText(ui, "Why insert?");
        QCOMPARE(ui.grid().currentIndex().row(), 0);
        ui.grid().setFocus();
        ui.press(Qt::Key_Down);
        awaitText(ui, "Why unchanged?");
        QHeaderView* header = ui.grid().horizontalHeader();
        ui.click(header->viewport(), QPoint(header->sectionViewportPosition(1) + 20, 10));
        ui.waitUntil([&] { return ui.column("id").startsWith("1,1,7"); }, "the sorted rows");
        clickRow(ui, 2);
        awaitText(ui, R"(city "Mumbai" → "Pune")");
        ui.select("changes");
        QVERIFY(!ui.shows("Why"));
    }

    void saysWhyNothingMatchedAndFixesANearMiss() {
        Driver ui;
        ui.open(rangeJob(ui, "C1,2024-01-20\nC1,2024-03-20\nc1,2024-05-10\nC1,2024-08-05\n",
                         "C1,2024-01-01,2024-03-01,Oslo\nC1,2024-04-15,2024-08-20,Bergen\nC1,2024-07-01,,Bodø\n",
                         "date"),
                "find");
        clickRow(ui, 2);
        awaitText(ui, "is in a gap between");
        QVERIFY(markWith(chartOf(ui), "gap from 2024-03-01 to 2024-04-15") >= 0);
        QVERIFY(markWith(chartOf(ui), "overlap from 2024-07-01 to 2024-08-20") >= 0);
        ui.shot("manual-why-no-match");
        clickRow(ui, 3);
        awaitText(ui, "differs only in letter case");
        ui.shot("manual-near-miss");
        ui.click(ui.button("Ignore letter case"));
        ui.settle();
        QCOMPARE(ui.column("city"), "Oslo,∅,Bergen,Bodø");
        awaitText(ui, "Why this match?");
    }

    void showsALateChangeOnTheTimeline() {
        Driver ui;
        const QString job = ui.copyOf("customer-history", "history");
        for (const char* day : {"day=1", "day=2"}) {
            QCOMPARE(runCommandLine({"run", job, "--set", day}), 0);
        }
        ui.open(job, "customers");
        ui.bench().job().document.edit("Day", [](Job& edited) { edited.parameters.set("day", Setting::integer(3)); });
        ui.settle();
        clickRow(ui, 2);
        awaitText(ui, "It came late");
        QVERIFY(markWith(chartOf(ui), "Stavanger") >= 0);
        ui.shot("manual-timeline");
    }

    void zoomsIntoTenThousandVersions() {
        QByteArray versions;
        for (int at = 0; at < 10'000; ++at) {
            versions += QString("A,%1,%2,<b>%3</b>\n").arg(at * 10).arg(at * 10 + 10).arg(at).toUtf8();
        }
        Driver ui;
        ui.open(rangeJob(ui, "A,70005\n", versions, "integer"), "find");
        clickRow(ui, 1);
        TimelineChart& chart = chartOf(ui);
        QCOMPARE(chart.markCount(), 10'001);
        QVERIFY(chart.boxOf(markWith(chart, "<b>7000</b>")).width() > 10);
        ui.shot("why-many-near");
        ui.click(ui.button("Show all"));
        QVERIFY(chart.xAxis->range().contains(0) && chart.xAxis->range().contains(100'000));
        ui.shot("why-many-whole");
    }

    void makesALookupDynamicInOneClick() {
        Driver ui;
        ui.open(ui.copyOf("missed-load", "missed"), "load");
        ui.wire("static", "load", "input");
        ui.settle();
        auto* tabs = ui.bench().findChild<QTabBar*>("resultTabs");
        for (int tab = 0; tab < tabs->count(); ++tab) {
            if (tabs->tabText(tab).startsWith("Problems")) {
                ui.click(tabs, tabs->tabRect(tab).center());
            }
        }
        awaitText(ui, "is flagged insert, but an earlier row");
        ui.shot("manual-will-it-fail");
        ui.click(ui.button("Make the lookup dynamic"));
        ui.settle();
        QCOMPARE(ui.job().find("static")->type, "dynamic_lookup");
        QVERIFY(ui.bench().job().faults().empty());
        ui.run();
        QCOMPARE(Database(ui.path("missed/dw.sqlite")).query("SELECT city FROM customer WHERE id IN (1, 12)"),
                 "Pune;Nagpur");
        ui.press(QKeySequence::Undo);
        QCOMPARE(ui.job().find("static")->type, "static_lookup");
    }
};

} // namespace mw

QTEST_MAIN(mw::DesignerWhyTest)
#include "designer_why_test.moc"
