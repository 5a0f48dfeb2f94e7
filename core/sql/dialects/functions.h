// Each dialect's patterns for the calls that core/nodes/terms takes expressions apart into. One that is missing refuses
// the job.
#pragma once

#include "core/sql/dialect.h"

namespace mw::sql {

Patterns postgresqlFunctions();
/// What they call in this statement, and PostgreSQL lacks.
Statements postgresqlRoutines(std::string_view statement);
Patterns trinoFunctions();
Patterns oracleFunctions();
Patterns sqlServerFunctions();

/// Refusals that several dialects share.
inline constexpr const char* longProduct =
    "!gives up decimals in a product that could have more than 38 digits. CAST its "
    "factors to narrower decimals, or run the job locally.";
inline constexpr const char* exactPower =
    "!has no exact power. CAST the base to float, multiply it out, or run the job locally.";
inline constexpr const char* fixedLike =
    "!reads the escape character of LIKE in another way, so the pattern must be a constant. "
    "Use strpos or starts_with, or run the job locally.";

/// Both tables as one. The first wins.
inline Patterns operator+(Patterns first, Patterns second) {
    first.merge(second);
    return first;
}

} // namespace mw::sql
