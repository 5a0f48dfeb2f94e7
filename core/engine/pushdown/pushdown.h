// Runs a plan inside its database. Only files and other connections' tables pass through the client.
#pragma once

#include "core/engine/scheduler.h"

namespace mw {

class Session;

/// In place of `execute`. The first fault ends it.
std::vector<Delivery> pushDown(const Plan& plan, Session& session, const Schedule& schedule, Reporter& reporter);

} // namespace mw
