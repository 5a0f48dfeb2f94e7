// Works the grid and the profile on a large port, and prints each step's time, longest stall and peak memory.
// Usage: grid_benchmark JOB NODE TEXT_TO_FIND. It needs a display.
#include "ui/preview/preview_panel.h"
#include "ui/preview/profile_panel.h"
#include "ui/preview/rows_grid.h"
#include "ui/shell/main_window.h"
#include "ui/shell/workbench.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QFile>
#include <QHeaderView>
#include <QLineEdit>
#include <QScrollBar>
#include <QTemporaryDir>
#include <QThread>

#include <fmt/core.h>

#include <ctime>

namespace {

double threadMs() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
}

int takePeakMegabytes() {
    QFile status("/proc/self/status");
    QFile reset("/proc/self/clear_refs");
    status.open(QIODevice::ReadOnly);
    const int peak = QString(status.readAll()).section("VmHWM:", 1).section("kB", 0, 0).toInt() / 1024;
    reset.open(QIODevice::WriteOnly);
    reset.write("5");
    return peak;
}

/// A stall is one turn of the event loop, in the UI thread's own processor time and by the clock.
void measure(const std::string& what, const std::function<void()>& start, const std::function<bool()>& isDone) {
    QElapsedTimer whole;
    whole.start();
    double longest = 0;
    qint64 longestByClock = 0;
    for (bool isFirst = true, done = false; !done; isFirst = false) {
        const double before = threadMs();
        const qint64 beforeByClock = whole.elapsed();
        if (isFirst) {
            start();
        }
        done = isDone();
        QCoreApplication::processEvents();
        longest = std::max(longest, threadMs() - before);
        longestByClock = std::max(longestByClock, whole.elapsed() - beforeByClock);
        QThread::msleep(1);
    }
    fmt::print("{}: {} ms, longest stall {:.0f} ms ({} by the clock), peak {} MB\n", what, whole.elapsed(), longest,
               longestByClock, takePeakMegabytes());
}

} // namespace

int main(int argc, char** argv) {
    const QTemporaryDir home;
    qputenv("XDG_CONFIG_HOME", home.path().toUtf8());
    qputenv("XDG_STATE_HOME", home.path().toUtf8());
    const QApplication application(argc, argv);
    const QStringList arguments = QApplication::arguments();
    mw::prepareApplication();
    mw::MainWindow window;
    window.resize(1366, 768);
    window.show();
    const std::string node = arguments.value(2).toStdString();
    if (arguments.size() != 4 || !window.open(arguments[1]) || !window.current()->job().document.job().find(node)) {
        fmt::print(stderr, "Usage: grid_benchmark JOB NODE TEXT_TO_FIND\n");
        return 2;
    }
    mw::Workbench& bench = *window.current();
    auto& grid = *bench.findChild<mw::RowsGrid*>("rows");
    const auto& model = *qobject_cast<mw::RowsModel*>(grid.model());
    const auto isListed = [&] {
        return bench.rows().isSettled() && std::cmp_equal(model.rowCount(), model.list().size());
    };
    const auto scroll = [&](const std::string& what) {
        constexpr int jumps = 100;
        int jump = 0;
        measure(
            what, [] {},
            [&] {
                grid.verticalScrollBar()->setValue(grid.verticalScrollBar()->maximum() / jumps * ++jump);
                return jump == jumps;
            });
    };

    measure("open", [] {}, [&] { return window.isActiveWindow() || bench.job().check.isCurrent(); });
    measure("first rows", [&] { bench.job().document.setCurrentNode(node); }, [&] { return model.rowCount() > 0; });
    measure("all rows", [] {}, isListed);
    scroll("100 jumps");
    measure("select all", [&] { grid.selectAll(); }, isListed);
    for (int column = 0; column < std::min(model.columnCount(), 7); ++column) {
        measure(
            "sort by " + model.field(column).name, [&] { Q_EMIT grid.horizontalHeader()->sectionClicked(column); },
            isListed);
    }
    scroll("100 jumps, sorted");
    measure("unsort", [&] { Q_EMIT grid.sortWanted({}); }, isListed);
    measure("find", [&] { bench.findChild<QLineEdit*>("find")->setText(arguments[3]); }, isListed);
    measure(
        "filter", [&] { bench.rows().showOnly({model.field(0).name, mw::ColumnFilter::Test::Between, "5"}); },
        isListed);
    measure(
        "profile", [&] { bench.showTab(mw::Workbench::ProfileTab); },
        [&] { return !bench.findChild<mw::ProfilePanel*>()->isWorking(); });
    measure("let go of the rows", [&] { bench.job().document.setCurrentNode({}); }, [] { return true; });
    return 0;
}
