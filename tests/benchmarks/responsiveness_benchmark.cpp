// Measures the longest stretch for which the UI thread is busy, and the frames of a drag, on three large jobs.
// Usage: responsiveness_benchmark [long|wide|deep]. It needs a display, and exits 1 if the thread's own time is over a
// limit.
#include "core/engine/check.h"
#include "core/job/json.h"
#include "tests/benchmarks/large_jobs.h"
#include "ui/columns/column_renames.h"
#include "ui/document/strings.h"
#include "ui/inspector/inspector.h"
#include "ui/shell/disk_watch.h"

#include <QAbstractButton>
#include <QScrollBar>
#include <QTabBar>
#include <QTableView>

#include <fmt/core.h>

#include <ctime>

namespace mw {
namespace {

constexpr double longestStretchMs = 50;
constexpr double longestFrameMs = 1000.0 / 60;

double millisecondsOf(clockid_t clock) {
    timespec now{};
    clock_gettime(clock, &now);
    return static_cast<double>(now.tv_sec) * 1e3 + static_cast<double>(now.tv_nsec) / 1e6;
}

struct Cost {
    double cpu = 0;
    double clock = 0;

    static Cost of(const std::function<void()>& work) {
        const Cost start{millisecondsOf(CLOCK_THREAD_CPUTIME_ID), millisecondsOf(CLOCK_MONOTONIC)};
        work();
        return {millisecondsOf(CLOCK_THREAD_CPUTIME_ID) - start.cpu, millisecondsOf(CLOCK_MONOTONIC) - start.clock};
    }

    void raiseTo(Cost other) { *this = {std::max(cpu, other.cpu), std::max(clock, other.clock)}; }
};

/// One turn of the event loop. Input is read between two of them.
void turn() {
    QCoreApplication::processEvents();
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
}

class Benchmark : public QObject {
public:
    bool holds() const { return holds_; }

    void measureLongJob() {
        fmt::print("Five million rows{:>33}{:>10}\n", "CPU ms", "clock ms");
        measureJob(makeLongJob(ui_), "", "total");
    }

    void measureWideJob() {
        fmt::print("200 nodes, 500 columns{:>28}{:>10}\n", "CPU ms", "clock ms");
        measureJob(makeWideJob(ui_), "0", "derive0");
        rename("select0");
        const Request request = document().request();
        const Cost checking = Cost::of([&] { check(request); });
        fmt::print("  {:<40}{:8.1f}{:10.1f}\n", "check, off the UI thread", checking.cpu, checking.clock);
        act([&] {
            document().edit("Break", [](Job& job) {
                for (Node& node : job.nodes) {
                    node.settings.set("misspelt", "");
                }
                job.find("select0")->settings.set("input", "totals1");
            });
        });
        act([&] { ui_.bench().showTab(Workbench::ProblemsTab); }, "problems");
        act([&] { document().setCurrentNode("select0"); }, "select");
        act([&] { document().undoStack().undo(); }, "undo");
        report("hundreds of faults");
    }

    void measureDeepJob() {
        fmt::print("A chain of 199 selects of 500 columns{:>13}{:>10}\n", "CPU ms", "clock ms");
        open(makeDeepJob(ui_));
        rename("step1");
        if (ui_.job().find("step199")->settings["columns"].items().back().text() != "renamed") {
            throw std::runtime_error("The rename did not reach the end of the chain");
        }
        act([&] { ui_.press(QKeySequence::Undo); }, "undo");
        act([&] { ui_.press(QKeySequence::Redo); }, "redo");
        report("undo and redo");
    }

protected:
    bool eventFilter(QObject* /*canvas*/, QEvent* event) override {
        isPainted_ |= event->type() == QEvent::Paint;
        return false;
    }

private:
    JobDocument& document() { return ui_.bench().job().document; }
    Canvas& canvas() { return ui_.bench().canvas(); }

    void open(const QString& file) {
        act([&] { ui_.window().openSoon({file}); });
        act([&] { document().trust(); }, "trust");
        if (hasError(ui_.bench().job().faults())) {
            throw std::runtime_error(std::ranges::find_if(ui_.bench().job().faults(), &Fault::isError)->describe());
        }
        report("open");
    }

    /// The last column of a select, as it is typed there, from the column's path, and before the check has caught up.
    void rename(const std::string& id) {
        act([&] { document().setCurrentNode(id); }, "select");
        ColumnRenames& renames = ColumnRenames::of(ui_.bench().job());
        const auto type = [&](const char* name) {
            Node select = *ui_.job().find(id);
            std::vector<Pair> pairs = readPairs(select.settings["columns"]);
            pairs.back().to = name;
            select.settings.set("columns", writePairs(pairs));
            document().edit("Rename", [&](Job& job) { renames.replaceNode(job, select); }, "typing");
        };
        for (const char* name : {"r", "re", "ren"}) {
            act([&] { type(name); }, name);
        }
        stretch([&] { renames.rename({{id}, "ren"}, "rename"); }, "from the path");
        act([&] { type("renamed"); }, "during the check");
        report("rename a column through the job");
    }

    void measureJob(const QString& file, const std::string& idEnd, const std::string& derive) {
        open(file);
        for (const Node& node : std::vector(ui_.job().nodes)) {
            if (node.id.ends_with(idEnd)) {
                act([&] { document().setCurrentNode(node.id); }, node.id);
                unfoldAndScroll(node.id);
                ui_.control("label")->setFocus();
                act([&] { ui_.type("A"); }, node.id + " typing");
            }
        }
        report("select each node, unfold, scroll, type");
        act([&] { document().setCurrentNode(derive); });
        edit(derive);
        lookAtResults();
        act([&] { ui_.window().showStartPage(); });
        act([&] { ui_.window().stepTab(-1); });
        report("switch jobs");
        act([&] { ui_.press(QKeySequence::Save); });
        report("save");
        act([&] { ui_.press({"Ctrl+W"}); }, "close");
        act([&] { ui_.window().openSoon({file}); }, "open");
        ui_.write(QFileInfo(file).fileName(),
                  QByteArray::fromStdString(readSmallFile(toPath(file))).replace("\"A\"", "\"B\""));
        while (ui_.bench().disk().state() != DiskWatch::State::Reloaded) {
            act([] {}, "reload");
        }
        report("close, open again, reload");
        // The most cards with all their detail are in view at 40%.
        for (const double zoom : {1.0, 0.41, 0.15}) {
            dragAbout(derive, zoom);
        }
        report("zoom, grab and let go");
    }

    void unfoldAndScroll(const std::string& node) {
        auto* inspector = ui_.bench().findChild<Inspector*>();
        for (QAbstractButton* button : inspector->findChildren<QAbstractButton*>()) {
            if (button->property("look") == "fold" && button->isVisible()) {
                stretch([&] { button->click(); }, node + " unfolding");
            }
        }
        scroll(*inspector->verticalScrollBar(), node + " scrolling");
    }

    void scroll(QScrollBar& bar, const std::string& what) {
        for (const double share : {0.01, 0.5, 1.0, 0.0}) {
            stretch([&] { bar.setValue(static_cast<int>(bar.maximum() * share)); }, what);
            stretch([] {}, what);
        }
    }

    void edit(const std::string& derive) {
        const int start = document().undoStack().index();
        act([&] { ui_.control("label")->setFocus(); }, "focus");
        for (const QChar letter : QString("Name")) {
            act([&] { ui_.type(letter); }, "typing");
        }
        act(
            [&] {
                document().edit("Edit", [&](Job& job) {
                    Setting columns = job.find(derive)->settings["columns"];
                    columns.append(Setting::object({{"name", "one"}, {"value", "1"}}));
                    job.find(derive)->settings.set("columns", columns);
                });
            },
            "expression");
        act([&] { canvas().add(paletteEntries().back()); }, "add");
        for (const char* keys : {"Ctrl+C", "Ctrl+V", "Del", "Ctrl+L", "Ctrl+A", "Ctrl+C", "Del", "Ctrl+V"}) {
            act([&] { ui_.press({keys}); }, keys);
        }
        report("edit");
        while (document().undoStack().index() > start) {
            act([&] { ui_.press(QKeySequence::Undo); }, document().undoStack().undoText().toStdString());
        }
        act([&] { ui_.press(QKeySequence::Redo); });
        report("undo and redo");
        act([&] { document().setCurrentNode(derive); });
        act([&] { ui_.press({"Ctrl+R"}); });
        report("preview afresh");
    }

    void lookAtResults() {
        scroll(*ui_.grid().verticalScrollBar(), "down");
        scroll(*ui_.grid().horizontalScrollBar(), "across");
        act([&] { ui_.click(ui_.grid().viewport()); }, "a row");
        report("scroll the rows");
        auto* tabs = ui_.bench().findChild<QTabBar*>("resultTabs");
        for (int tab = tabs->count() - 1; tab >= 0; --tab) {
            act([&] { tabs->setCurrentIndex(tab); }, tabs->tabText(tab).toStdString());
        }
        report("switch result tabs");
    }

    void dragAbout(const std::string& node, double zoom) {
        const std::string view = fmt::format(" at {:.0f}%", zoom * 100);
        act([&] { canvas().resetZoom(); }, "zoom");
        act([&] { canvas().setTransform(QTransform::fromScale(zoom, zoom)); }, "zoom");
        act([&] { document().setCurrentNode(node); });
        act([&] { canvas().centerOn(canvas().items().nodes().at(node)); }, "pan");
        const QPointF start = canvas().items().nodes().at(node)->pos();
        drag("one node" + view, ui_.card(node));
        if (canvas().items().nodes().at(node)->pos() == start) {
            throw std::runtime_error("The drag missed its node");
        }
        drag("a wire" + view, ui_.port(node, defaultPort, PortEnd::Output));
        act([&] { canvas().commands().selectAll(); }, "select all");
        drag("all nodes" + view, ui_.card(node));
        act([&] { canvas().scene()->clearSelection(); }, "select none");
    }

    void drag(const std::string& what, QPoint from) {
        constexpr int frames = 120;
        QWindow* window = ui_.window().windowHandle();
        from = ui_.canvas()->mapTo(&ui_.window(), from);
        ui_.canvas()->installEventFilter(this);
        stretch([&] { QTest::mousePress(window, Qt::LeftButton, {}, from); }, "press");
        Cost total;
        Cost worst;
        for (int frame = 1; frame <= frames; ++frame) {
            const int reach = std::min(frame, frames - frame + 10) * 2;
            isPainted_ = false;
            const Cost cost = Cost::of([&] {
                QTest::mouseMove(window, from + QPoint(reach, reach / 2));
                for (const QDeadlineTimer patience(1000); !isPainted_ && !patience.hasExpired();) {
                    turn();
                }
            });
            if (!isPainted_) {
                throw std::runtime_error("Nothing moves in dragging " + what);
            }
            total = {total.cpu + cost.cpu, total.clock + cost.clock};
            worst.raiseTo(cost);
        }
        ui_.shot(toQt("drag " + what));
        act([&] { QTest::mouseRelease(window, Qt::LeftButton, {}, from + QPoint(20, 10)); }, "release");
        act([&] { ui_.press(Qt::Key_Escape); }, "escape");
        fmt::print("  {:<40}{:8.1f}{:10.1f}  a frame on average; at worst {:.1f} and {:.1f}\n", "drag " + what,
                   total.cpu / frames, total.clock / frames, worst.cpu, worst.clock);
        holds_ &= worst.cpu <= longestFrameMs;
    }

    /// An action counts together with the turn after it, which lays out and paints.
    void stretch(const std::function<void()>& action, const std::string& what) {
        const Cost cost = Cost::of([&] {
            action();
            turn();
        });
        if (cost.cpu > longestStretchMs) {
            fmt::print("    over the limit: {}, {:.1f} ms\n", what, cost.cpu);
        }
        worstAt_ = cost.cpu > worst_.cpu ? what : worstAt_;
        worst_.raiseTo(cost);
    }

    /// The action, and every turn until its check and preview are over and all has been quiet for a while.
    void act(const std::function<void()>& action, const std::string& what = {}) {
        constexpr int quietMs = 150;
        stretch(action, what);
        for (QDeadlineTimer quiet(quietMs); !quiet.hasExpired(); QThread::msleep(1)) {
            stretch([] {}, "after " + what);
            if (Workbench* bench = ui_.window().current();
                ui_.window().isOpening() ||
                (bench && (!bench->job().check.isCurrent() || bench->job().preview.isWorking()))) {
                quiet.setRemainingTime(quietMs);
            }
        }
    }

    void report(const char* what) {
        fmt::print("  {:<40}{:8.1f}{:10.1f}  {}\n", what, worst_.cpu, worst_.clock, std::exchange(worstAt_, {}));
        std::fflush(stdout);
        holds_ &= std::exchange(worst_, {}).cpu <= longestStretchMs;
    }

    Driver ui_;
    Cost worst_;
    std::string worstAt_;
    bool isPainted_ = false;
    bool holds_ = true;
};

} // namespace
} // namespace mw

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    const QString only = QApplication::arguments().value(1);
    mw::Benchmark benchmark;
    if (only.isEmpty() || only == "long") {
        benchmark.measureLongJob();
    }
    if (only.isEmpty() || only == "wide") {
        benchmark.measureWideJob();
    }
    if (only.isEmpty() || only == "deep") {
        benchmark.measureDeepJob();
    }
    return benchmark.holds() ? 0 : 1;
}
