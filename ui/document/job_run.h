// Runs the job off the UI thread, and carries its progress and its one question to the window.
#pragma once

#include "core/engine/report.h"
#include "core/engine/request.h"
#include "ui/document/background_task.h"

#include <QObject>

namespace mw {

class JobRun : public QObject {
    Q_OBJECT
public:
    enum class State { NotStarted, Running, Asking, Stopping, Ended };

    ~JobRun() override;

    /// Whether any run, even of a job that has been closed, has yet to end.
    static bool isAnyAtWork();

    void start(Request request, bool pushesDown = false);
    void stop();
    /// The answer to whether rows may be deleted is yes. `stop` is no.
    void confirmDeletes();

    State state() const { return state_; }
    bool isActive() const { return state_ != State::NotStarted && state_ != State::Ended; }
    const Report& report() const { return report_; }
    const std::string& waitingFor() const { return waitingFor_; }

Q_SIGNALS:
    void updated();
    void ended();

private:
    struct Control;
    void show(State state, const Report& report);

    State state_ = State::NotStarted;
    Report report_;
    std::string waitingFor_;
    std::shared_ptr<Control> control_;
    BackgroundTask task_;
};

} // namespace mw
