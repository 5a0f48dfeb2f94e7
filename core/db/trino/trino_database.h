// Trino. It has no transactions to speak of: each statement commits, and each query has a snapshot of its own.
#pragma once

#include "core/db/database.h"

namespace mw {

std::unique_ptr<Database> openTrino(const ConnectionSettings& settings, const Patience& patience);

} // namespace mw
