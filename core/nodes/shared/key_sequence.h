// A database sequence that generated keys are drawn from.
#pragma once

#include "core/db/database.h"

#include <numeric>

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

    /// A run that writes nothing leaves the sequence alone, and guesses.
    std::vector<std::int64_t> take(std::size_t count, bool writes) const {
        if (writes && count > 0) {
            return database->draw(name, count);
        }
        std::vector<std::int64_t> numbers(count);
        std::iota(numbers.begin(), numbers.end(), likelyNext);
        return numbers;
    }
};

} // namespace mw
