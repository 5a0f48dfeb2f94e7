// Shows a source's texts to whatever works out how its values are spelt.
#pragma once

#include "core/values/batch.h"
#include "core/values/spelling.h"

#include <algorithm>
#include <span>

namespace mw {

/// False once `visit` has seen enough. `isOwn`: this is the column in question, not one beside it.
inline bool showColumn(const Batch& batch, std::size_t column, const Spelling::Visitor& visit, bool isOwn = true) {
    return std::ranges::all_of(std::span(batch.columns[column], batch.rows),
                               [&](Value cell) { return cell.isNull() || visit(cell.text(), isOwn); });
}

} // namespace mw
