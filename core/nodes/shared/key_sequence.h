// A database sequence that generated keys are drawn from.
#pragma once

#include "core/db/database.h"

namespace mw {

struct KeySequence {
    Database* database = nullptr;
    std::string name;
    std::int64_t likelyNext = 1;

    /// Quoted.
    std::string sqlName() const {
        const auto [schema, bare] = splitTableName(name);
        return (schema.empty() ? "" : quotedWith('"', schema) + '.') + quotedWith('"', bare);
    }
};

} // namespace mw
