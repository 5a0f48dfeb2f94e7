// Work off the UI thread, of which only the latest counts.
#include "ui/document/background_task.h"

#include <QCoreApplication>
#include <QThreadPool>

namespace mw {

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
    pool->start([line = TaskLine{stop_.get_token()}, work = std::move(work)] { work(line); });
}

} // namespace mw
