#include "core/keyed/keys.h"

#include "core/base/fault.h"
#include "core/base/letter_case.h"
#include "core/base/text.h"
#include "core/store/packed.h"
#include "core/values/print.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace mw {
namespace {

Column loosened(Column values, std::size_t rows, KeyRules rules, Arena& arena) {
    Value* loose = arena.column(rows);
    std::size_t bytes = 0;
    for (std::size_t row = 0; row < rows; ++row) {
        loose[row] = rules.trim && !values[row].isNull() ? Value::text(trimmed(values[row].text())) : values[row];
        bytes += loose[row].isNull() ? 0 : loose[row].text().size();
    }
    if (rules.ignoreCase) {
        char* to = arena.bytes(bytes * foldedGrowth);
        for (Value& value : std::span(loose, rows)) {
            if (!value.isNull()) {
                const char* const start = std::exchange(to, writeFolded(value.text(), to));
                value = Value::text(start, to - start);
            }
        }
    }
    return loose;
}

} // namespace

void refuseNullKeys(const Projection& keys, std::span<const Column> columns, std::size_t rows, Refusals& refusals) {
    for (std::size_t part = 0; part < columns.size(); ++part) {
        for (std::size_t row = 0; row < rows; ++row) {
            if (columns[part][row].isNull()) {
                refusals.add(row, "the key " + printable(keys.names()[part]) + " is null, and match_nulls is off");
            }
        }
    }
}

std::string describeKey(const Projection& keys, std::string_view key) {
    return describeValues(keys.names(), keys.types(), packed::cells(key));
}

void checkRoomForKeys(std::int64_t greatest, std::size_t count) {
    if (greatest > std::numeric_limits<std::int64_t>::max() - static_cast<std::int64_t>(count)) {
        throw Failure("The greatest surrogate key is " + std::to_string(greatest) +
                          ", and no integer is left after it. Renumber that row.",
                      "surrogate_key");
    }
}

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
