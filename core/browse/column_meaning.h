// What the values of a previewed column mean to someone who sorts or measures them: an untyped column may hold numbers
// or times. This never touches what a job does with them.
#pragma once

#include "core/engine/preview_rows.h"
#include "core/values/batch.h"

#include <stop_token>

namespace mw {

struct ColumnMeaning {
    /// The column's own type, or that which the text of an untyped one spells.
    Type type;
    /// Present where text has to be read.
    std::shared_ptr<const Spelling> spelling;

    /// Null for text that is not of the type.
    Value of(Value cell, Arena& arena) const;
    Column of(Column cells, std::size_t rows, Arena& arena) const;
};

/// Goes by each column's first values on the first `pages`. It holds numbers if most of them are.
std::vector<ColumnMeaning> meaningsOf(const PreviewRows& rows, std::span<const std::size_t> columns, std::size_t pages,
                                      const std::stop_token& stop);

} // namespace mw
