// A job as a script of set-based SQL.
#pragma once

#include "core/engine/request.h"

namespace mw {

/// The name and the title of each.
std::vector<Choice> scriptDialects();
/// Checks the job, so it may block. Throws a Failure for its first fault, and for a node whose meaning the dialect
/// cannot keep. The request's values of parameters become the script's defaults.
std::string sqlScript(const Request& request, std::string_view dialect);

} // namespace mw
