// Turns the values of one type into those of another, exactly or not at all.
#pragma once

#include "core/values/batch.h"
#include "core/values/reading.h"
#include "core/values/schema.h"

namespace mw {

/// Every value of `from` is also one of `to`, with the same bits.
bool isHeldAlike(Type from, Type to);

/// For any type but text, text that is blank gives null.
Reading readValue(std::string_view text, Type type, const Spelling& spelling, Arena& arena);
/// A value that stands in the job or on the command line.
Reading readConstant(std::string_view text, Type type, Arena& arena);
Reading convertValue(Value value, const Field& from, Type to, Arena& arena);

/// A value that does not convert refuses its row and gives null. One with two meanings throws a Failure.
Column convertColumn(const Batch& batch, std::size_t column, const Field& from, Type to, Arena& arena,
                     Refusals& refusals);

} // namespace mw
