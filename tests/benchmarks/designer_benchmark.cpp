// Times the designer: from the start of the process to its window, and from an edit to the first previewed rows.
// Usage: designer_benchmark JOB NODE, where NODE is a lookup. It needs a display.
#include "ui/document/job_edits.h"
#include "ui/shell/main_window.h"
#include "ui/shell/workbench.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QProcess>
#include <QTemporaryDir>
#include <QWindow>

#include <iostream>

namespace {

constexpr int repeats = 7;

void processUntil(const std::function<bool()>& done) {
    while (!done()) {
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
}

void report(const char* what, const std::function<void(int)>& step, const std::function<void()>& between) {
    std::vector<qint64> times;
    for (int round = 0; round < repeats; ++round) {
        between();
        QElapsedTimer timer;
        timer.start();
        step(round);
        times.push_back(timer.elapsed());
    }
    std::ranges::sort(times);
    std::cout << what << ": median " << times[repeats / 2] << " ms, from " << times.front() << " to " << times.back()
              << '\n';
}

} // namespace

int main(int argc, char** argv) {
    const QTemporaryDir settings;
    qputenv("XDG_CONFIG_HOME", settings.path().toUtf8());
    const QApplication application(argc, argv);
    const QStringList arguments = QApplication::arguments();
    mw::prepareApplication();
    mw::MainWindow window;
    window.show();
    processUntil([&] { return window.windowHandle()->isExposed(); });
    if (arguments.value(1) == "--show-only") {
        window.repaint();
        return 0;
    }
    const std::string node = arguments.value(2).toStdString();
    if (arguments.size() != 3 || !window.open(arguments[1]) || !window.current()->job().document.job().find(node)) {
        std::cerr << "Usage: designer_benchmark JOB NODE\n";
        return 2;
    }

    mw::OpenJob& job = window.current()->job();
    const auto waitForCounts = [&] { processUntil([&] { return !job.preview.isWorking(); }); };
    job.document.setCurrentNode(node);
    report(
        "process start to window shown, and exit",
        [](int) { QProcess::execute(QApplication::applicationFilePath(), {"--show-only"}); }, waitForCounts);
    report(
        "edit to first rows",
        [&](int round) {
            job.document.edit("Edit", [&](mw::Job& edited) {
                edited.find(node)->settings.set("match_nulls", mw::Setting::boolean(round % 2 == 0));
            });
            processUntil([&] { return !job.preview.rowsAreStale(); });
            window.repaint();
        },
        waitForCounts);
    waitForCounts();
    return job.preview.rows() && job.preview.rows()->size() > 0 ? 0 : 1;
}
