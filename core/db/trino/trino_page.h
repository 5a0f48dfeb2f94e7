// One answer of Trino's client protocol.
#pragma once

#include "core/values/batch.h"

namespace mw {

struct TrinoPage {
    struct Heading {
        std::string name;
        std::string type;
    };

    std::string id;
    /// Empty on the last page.
    std::string nextUri;
    std::vector<Heading> columns;
    /// Row after row, as the JSON spells them. An array, a map or a row is its JSON text.
    std::vector<Value> cells;
    std::size_t rows = 0;
    std::shared_ptr<Arena> arena = std::make_shared<Arena>();
    std::int64_t updateCount = 0;
    std::optional<std::string> error;
    std::string errorName;
};

/// Absent if it is not such an answer.
std::optional<TrinoPage> parseTrinoPage(std::string_view json);

} // namespace mw
