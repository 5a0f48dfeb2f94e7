// Keeps a run's report, and passes it on at a pace that a person can follow. Safe to use from several threads.
#pragma once

#include "core/engine/run.h"

#include <chrono>
#include <mutex>

namespace mw {

class Reporter {
public:
    explicit Reporter(ProgressCallback onProgress) : onProgress_(std::move(onProgress)) {}

    /// Nothing else reads or changes the report, or calls back, until `action` returns.
    template <typename Action>
    auto with(const Action& action) {
        const std::scoped_lock lock(mutex_);
        return action(report_);
    }

    void beginPhase(Report::Phase phase);
    void progress(std::optional<double> share);
    void add(Fault fault);
    Report snapshot();
    /// Without a status, the faults decide it.
    Report end(std::optional<Report::Status> status = {});
    /// Turns whatever ends `work` into the report's status.
    Report conclude(const std::function<std::optional<Report::Status>()>& work);

private:
    using Clock = std::chrono::steady_clock;

    void stamp(Clock::time_point now);

    ProgressCallback onProgress_;
    std::mutex mutex_;
    Report report_;
    Clock::time_point start_ = Clock::now();
    Clock::time_point phaseStart_ = start_;
    Clock::time_point lastCall_ = start_;
};

/// The fault that an exception stands for. Throws Stopped on.
Fault faultFrom(const std::exception_ptr& error);

} // namespace mw
