// The jobs and data on which the designer's responsiveness is measured. Each function returns its job file.
#pragma once

#include "tests/ui/driver.h"

namespace mw {

/// A source of five million orders, with a lookup, a filter, a sort and a dimension after it.
QString makeLongJob(const Driver& ui);
/// 200 nodes of every type, on 500 columns. The ids of the first 25 end in 0.
QString makeWideJob(const Driver& ui);
/// A chain from step0, a source of 500 columns, to step199, in which each select lists them all.
QString makeDeepJob(const Driver& ui);

} // namespace mw
