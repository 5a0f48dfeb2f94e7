// Turns Ctrl-C and SIGTERM into a request to stop, so that a run rolls back and cleans up.
#pragma once

#include <stop_token>

namespace mw::cli {

/// Must be called before any other thread starts. A second signal ends the program at once.
std::stop_token stopOnSignals();

} // namespace mw::cli
