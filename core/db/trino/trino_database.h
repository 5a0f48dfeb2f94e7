// Trino as a run needs it: with turns, work tables, and a journal in place of a transaction.
#pragma once

#include "core/db/database.h"

namespace mw {

std::unique_ptr<Database> openTrino(const ConnectionSettings& settings, const Patience& patience);

} // namespace mw
