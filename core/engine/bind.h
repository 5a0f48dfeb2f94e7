// Turns a job into a plan, and gathers every fault on the way.
#pragma once

#include "core/engine/plan.h"

namespace mw {

class Session;

/// With `only`, just that node and what it depends on. Throws only Stopped.
Plan bindJob(Session& session, const std::optional<std::string>& only = {});

} // namespace mw
