// Work off the UI thread, of which only the latest counts.
#include "ui/document/background_task.h"

#include <QCoreApplication>
#include <QThreadPool>

#include <sys/resource.h>
#include <unistd.h>

namespace mw {
namespace {

/// The work may fill every core, and the window must not queue behind it. Threads that it starts inherit this.
void giveWayToWindow() {
    constexpr int niceness = 5;
    setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, getpid()) + niceness);
}

} // namespace

void TaskLine::post(std::function<void()> call) const {
    if (stop.stop_requested()) {
        return;
    }
    QMetaObject::invokeMethod(
        QCoreApplication::instance(),
        [token = stop, call = std::move(call)] {
            if (!token.stop_requested()) {
                call();
            }
        },
        Qt::QueuedConnection);
}

void BackgroundTask::start(std::function<void(const TaskLine&)> work) {
    // Tasks mostly wait, for the engine's threads or for a lock, so one that is stuck must not hold up the next.
    constexpr int mostTasks = 64;
    cancel();
    stop_ = {};
    QThreadPool* pool = QThreadPool::globalInstance();
    pool->setMaxThreadCount(mostTasks);
    pool->start([line = TaskLine{stop_.get_token()}, work = std::move(work)] {
        giveWayToWindow();
        work(line);
    });
}

} // namespace mw
