// Each dialect's patterns for the calls that core/nodes/terms takes expressions apart into. One that is missing refuses
// the job.
#pragma once

#include "core/sql/dialect.h"

namespace mw::sql {

Patterns postgresqlFunctions();

/// Both tables as one. The first wins.
inline Patterns operator+(Patterns first, Patterns second) {
    first.merge(second);
    return first;
}

} // namespace mw::sql
