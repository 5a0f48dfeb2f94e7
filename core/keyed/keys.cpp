#include "core/keyed/keys.h"

#include "core/base/text.h"
#include "core/store/packed.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace mw {
namespace {

Column loosened(Column values, std::size_t rows, KeyRules rules, Arena& arena) {
    Value* loose = arena.column(rows);
    for (std::size_t row = 0; row < rows; ++row) {
        loose[row] = values[row];
        if (!loose[row].isNull()) {
            const std::string_view text = rules.trim ? trimmed(values[row].text()) : values[row].text();
            loose[row] = rules.ignoreCase ? arena.text(folded(text)) : Value::text(text);
        }
    }
    return loose;
}

} // namespace

std::uint64_t hashBytes(std::string_view bytes) {
    return XXH3_64bits(bytes.data(), bytes.size());
}

Keys makeKeys(Columns columns, std::span<const Type> types, std::size_t rows, KeyRules rules, Arena& arena) {
    Columns matched = columns;
    for (std::size_t column = 0; rules.isLoose() && column < matched.size(); ++column) {
        if (types[column].isTextual()) {
            matched[column] = loosened(matched[column], rows, rules, arena);
        }
    }
    Value* const packed = packRows(matched, types, rows, arena);
    std::vector<std::uint32_t> hashes(rows);
    for (std::size_t row = 0; row < rows; ++row) {
        hashes[row] = static_cast<std::uint32_t>(XXH3_64bits(packed[row].text().data(), packed[row].text().size()));
    }
    for (const Column column : rules.matchNulls ? Columns() : columns) {
        for (std::size_t row = 0; row < rows; ++row) {
            if (column[row].isNull()) {
                packed[row] = {};
            }
        }
    }
    return {std::move(columns), packed, std::move(hashes)};
}

} // namespace mw
