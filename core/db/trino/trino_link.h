// Moves statements and rows to and from Trino.
#pragma once

#include "core/db/link.h"

namespace mw {

/// It keeps no session: each statement stands alone, and several cursors may be open. Contacts nothing yet.
std::unique_ptr<Link> linkToTrino(const ConnectionSettings& settings, const std::stop_token& stop);

} // namespace mw
