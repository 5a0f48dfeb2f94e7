// The columns that an expression names, and where.
#pragma once

#include "core/base/fault.h"

namespace mw {

struct NameUse {
    std::string name;
    /// With its quotes.
    TextSpan span;
    /// It stands inside an aggregate, and so is a column of the rows that are totalled.
    bool isTotalled = false;
};

/// In the order of the text. Of an expression that is only half written, every word that could be a column.
std::vector<NameUse> namesIn(std::string_view expression);

} // namespace mw
