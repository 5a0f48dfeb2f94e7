// The dialects that a job can be written in.
#pragma once

#include "core/sql/dialect.h"

namespace mw::sql {

const Dialect& postgresql();
const Dialect& trino();
const Dialect& oracle();
const Dialect& sqlServer();

} // namespace mw::sql
