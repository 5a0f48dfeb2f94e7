// The only place where a run changes anything: applies what the targets handed over, and commits.
#pragma once

#include "core/engine/scheduler.h"

namespace mw {

/// Throws a Failure or Stopped if nothing was committed. Otherwise the status is Done, or Partial with a fault.
/// `beforeCommits` is called when all else has succeeded.
Report::Status write(const std::vector<Delivery>& deliveries, Reporter& reporter, const std::stop_token& stop,
                     const std::function<void()>& beforeCommits = {});

} // namespace mw
