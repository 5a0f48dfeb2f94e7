// Changes the type of values. A CAST rounds and cuts as PostgreSQL's does; a conversion that nobody wrote never does.
#pragma once

#include "core/expr/function.h"

namespace mw {

bool canCast(Type from, Type to);
/// Every value of `from` is also a value of `to`, with the same bits.
bool keepsValues(Type from, Type to);
/// For a term that is a Cast or a Conversion. Text with two meanings throws a Failure.
void castRows(const Invocation& call);

/// The first so many characters.
std::string_view firstCharacters(std::string_view text, std::size_t count);

} // namespace mw
