// A report in words for a person, and as data for a script.
#pragma once

#include "core/engine/report.h"

namespace mw {

/// "8 rows (2 insert, 3 update, 3 unchanged)", or "8 rows → dw.customer: 2 inserted, 2 updated, 0 deleted".
std::string describeOutcome(const NodeReport& node);
/// What `mapwright run --json` prints.
Setting summarise(const Report& report);

} // namespace mw
