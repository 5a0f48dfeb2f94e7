// What a table's column would round, cut, refuse or respell, as data from which SQL can be made.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace mw {

struct ColumnLimits {
    std::optional<std::pair<std::int64_t, std::int64_t>> range;
    std::optional<std::size_t> characters;
    /// Digits after the second.
    std::optional<int> fraction;
    /// Of a plain decimal.
    std::optional<int> decimals;
    bool isSingle = false;
    bool isPadded = false;
    bool isUuid = false;
    bool isBinary = false;
    /// "the table's price is numeric(6,2)", for a reason.
    std::string subject;
};

} // namespace mw
