// Runs the job off the UI thread.
#include "ui/document/job_run.h"

#include "core/engine/run.h"

#include <atomic>
#include <condition_variable>
#include <mutex>

namespace mw {
namespace {

std::atomic<int> runsAtWork = 0;

} // namespace

/// Stopping a run is not cancelling its task: a stopped run still has its report to give.
struct JobRun::Control {
    std::stop_source stop;
    std::mutex mutex;
    std::condition_variable_any answered;
    bool confirmed = false;

    bool waitForConfirmation() {
        std::unique_lock lock(mutex);
        return answered.wait(lock, stop.get_token(), [this] { return confirmed; });
    }
};

JobRun::~JobRun() {
    if (control_) {
        control_->stop.request_stop();
    }
}

bool JobRun::isAnyAtWork() {
    return runsAtWork > 0;
}

void JobRun::start(Request request, bool pushesDown) {
    if (isActive()) {
        return;
    }
    control_ = std::make_shared<Control>();
    request.stop = control_->stop.get_token();
    waitingFor_.clear();
    show(State::Running, {});
    ++runsAtWork;
    task_.start([this, pushesDown, control = control_, request = std::move(request)](const TaskLine& line) mutable {
        request.onWait = [&](const std::string& reason) {
            line.post([this, reason] {
                waitingFor_ = reason;
                Q_EMIT updated();
            });
        };
        RunOptions options;
        options.tuning.pushesDown = pushesDown;
        options.onProgress = [&](const Report& report) {
            line.post([this, report] {
                if (report.progress != report_.progress) {
                    waitingFor_.clear();
                }
                if (state_ != State::Asking) {
                    show(state_, report);
                }
            });
        };
        options.confirmDeletes = [&](const Report& report) {
            line.post([this, report] { show(state_ == State::Running ? State::Asking : state_, report); });
            return control->waitForConfirmation();
        };
        line.post([this, report = run(request, options)] {
            show(State::Ended, report);
            Q_EMIT ended();
        });
        --runsAtWork;
    });
}

void JobRun::stop() {
    if (isActive()) {
        control_->stop.request_stop();
        show(State::Stopping, report_);
    }
}

void JobRun::confirmDeletes() {
    if (state_ == State::Asking) {
        const std::scoped_lock lock(control_->mutex);
        control_->confirmed = true;
        control_->answered.notify_all();
        show(State::Running, report_);
    }
}

void JobRun::show(State state, const Report& report) {
    state_ = state;
    report_ = report;
    Q_EMIT updated();
}

} // namespace mw
