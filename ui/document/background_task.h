// Work off the UI thread, of which only the latest counts.
#pragma once

#include <functional>
#include <stop_token>

namespace mw {

/// What the work holds, to learn that it is no longer wanted and to reach the UI thread.
struct TaskLine {
    std::stop_token stop;

    /// Runs `call` on the UI thread, unless the task has been cancelled by then.
    void post(std::function<void()> call) const;
};

/// Never waits for its work, so the work must own all that it touches outside of `post`.
class BackgroundTask {
public:
    BackgroundTask() = default;
    BackgroundTask(const BackgroundTask&) = delete;
    BackgroundTask& operator=(const BackgroundTask&) = delete;
    ~BackgroundTask() { cancel(); }

    /// Cancels the work before.
    void start(std::function<void(const TaskLine&)> work);
    void cancel() { stop_.request_stop(); }

private:
    std::stop_source stop_;
};

} // namespace mw
