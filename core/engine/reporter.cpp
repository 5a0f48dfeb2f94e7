#include "core/engine/reporter.h"

#include <algorithm>

namespace mw {

void Reporter::stamp(Clock::time_point now) {
    report_.seconds = std::chrono::duration<double>(now - start_).count();
    report_.phaseSeconds = std::chrono::duration<double>(now - phaseStart_).count();
}

void Reporter::beginPhase(Report::Phase phase) {
    const std::scoped_lock lock(mutex_);
    report_.phase = phase;
    report_.progress.reset();
    phaseStart_ = Clock::now();
}

void Reporter::progress(std::optional<double> share) {
    constexpr std::chrono::milliseconds pause(50);
    const std::scoped_lock lock(mutex_);
    report_.progress = share;
    if (const auto now = Clock::now(); onProgress_ && now - lastCall_ >= pause) {
        stamp(now);
        lastCall_ = now;
        onProgress_(report_);
    }
}

void Reporter::add(Fault fault) {
    const std::scoped_lock lock(mutex_);
    report_.faults.push_back(std::move(fault));
}

Report Reporter::snapshot() {
    const std::scoped_lock lock(mutex_);
    stamp(Clock::now());
    return report_;
}

Report Reporter::end(std::optional<Report::Status> status) {
    Report report = snapshot();
    const bool isWrong = std::ranges::count(report.faults, Fault::Kind::Job, &Fault::kind) > 0;
    report.status = status.value_or(isWrong                   ? Report::Status::Refused
                                    : hasError(report.faults) ? Report::Status::Failed
                                                              : Report::Status::Done);
    return report;
}

Report Reporter::conclude(const std::function<std::optional<Report::Status>()>& work) {
    try {
        return end(work());
    } catch (const Stopped&) {
        return end(Report::Status::Stopped);
    } catch (...) {
        add(faultFrom(std::current_exception()));
        return end();
    }
}

Fault faultFrom(const std::exception_ptr& error) {
    try {
        std::rethrow_exception(error);
    } catch (const Failure& failure) {
        return failure.fault();
    } catch (const Stopped&) {
        throw;
    } catch (const std::bad_alloc&) {
        return {.message = "The machine ran out of memory. Close other programs, or split the load."};
    } catch (const std::exception& other) {
        return {.message = std::string("Mapwright met an error that it did not expect: ") + other.what()};
    }
}

} // namespace mw
