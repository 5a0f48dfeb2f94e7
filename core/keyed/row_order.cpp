#include "core/keyed/row_order.h"

#include "core/base/fault.h"
#include "core/values/plain_decimal.h"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <array>

namespace mw {
namespace {

void appendNumber(std::string& key, Int128 number, int bytes) {
    for (int at = bytes - 1; at >= 0; --at) {
        key += static_cast<char>((number >> (8 * at)) ^ (at == bytes - 1 ? 0x80 : 0));
    }
}

void invertFrom(std::string& key, std::size_t start) {
    for (; start < key.size(); ++start) {
        key[start] = static_cast<char>(~key[start]);
    }
}

/// No value's bytes start with those of another, so a key's later parts count only where the earlier are equal.
void appendValue(std::string& key, Value value, Type type) {
    constexpr int digitsInEightBytes = 18;
    if (!type.isHeldAsText()) {
        appendNumber(key, value.number(), type.precision > digitsInEightBytes ? 16 : 8);
        return;
    }
    std::string_view text = comparable(value, type).text();
    const bool isNegative = type.isFreeDecimal() && text.starts_with('-');
    if (type.isFreeDecimal()) {
        key += isNegative ? '-' : '0';
        text.remove_prefix(isNegative ? 1 : 0);
    }
    const std::size_t start = key.size();
    if (type.isFreeDecimal()) {
        appendNumber(key, std::min(text.find('.'), text.size()), 4);
    }
    // A zero ends the text, so the two lowest bytes take two each.
    for (const char byte : text) {
        if (byte == '\0' || byte == '\1') {
            key += '\1';
            key += static_cast<char>(byte + 1);
        } else {
            key += byte;
        }
    }
    key += '\0';
    if (isNegative) {
        invertFrom(key, start);
    }
}

/// An entry is this many bytes of a key, and below them the row's number.
constexpr std::size_t windowBytes = 12;

hwy::uint128_t entryOf(std::string_view key, std::size_t offset, RowNumber row) {
    std::array<std::uint64_t, 2> words{};
    std::memcpy(words.data(), key.data() + offset, std::min(key.size() - offset, windowBytes));
    return {__builtin_bswap64(words[1]) | row, __builtin_bswap64(words[0])};
}

RowNumber rowOf(hwy::uint128_t entry) {
    return static_cast<RowNumber>(entry.lo);
}

} // namespace

Column sortKeysOf(const Batch& batch, std::span<const SortKey> keys, Arena& arena) {
    Value* all = arena.column(batch.rows);
    std::string bytes;
    for (std::size_t row = 0; row < batch.rows; ++row) {
        bytes.clear();
        for (const SortKey& key : keys) {
            const Value value = batch.columns[key.column][row];
            bytes += value.isNull() != key.nullsComeFirst ? '\1' : '\0';
            if (const std::size_t start = bytes.size(); !value.isNull()) {
                appendValue(bytes, value, key.type);
                invertFrom(bytes, key.isDescending ? start : bytes.size());
            }
        }
        all[row] = arena.text(bytes);
    }
    return all;
}

LargeArray<RowNumber> orderOf(const RowStore& keys, const std::stop_token& stop) {
    LargeArray<hwy::uint128_t> entries(keys.size());
    for (RowNumber row = 0; row < keys.size(); ++row) {
        entries[row].lo = row;
    }
    struct Run {
        std::span<hwy::uint128_t> entries;
        std::size_t offset;
    };
    // Rows that are equal in one window of their keys are then sorted by the next.
    const hwy::Sorter sorter;
    for (std::vector<Run> runs{{{entries.begin(), entries.end()}, 0}}; !runs.empty();) {
        throwIfStopped(stop);
        const auto [run, offset] = runs.back();
        runs.pop_back();
        for (std::size_t at = 0; at < run.size(); ++at) {
            keys.prefetchEntry(rowOf(run[std::min(at + prefetchDistance, run.size() - 1)]));
            run[at] = entryOf(keys[rowOf(run[at])], offset, rowOf(run[at]));
        }
        // Highway asks the system for a random seed each time, which only a long run repays.
        constexpr std::size_t longRun = 256;
        if (run.size() < longRun) {
            std::sort(run.begin(), run.end());
        } else {
            sorter(run.data(), run.size(), hwy::SortAscending());
        }
        for (auto first = run.begin(); first != run.end();) {
            const auto end = std::find_if(first, run.end(), [&](hwy::uint128_t entry) {
                return entry.hi != first->hi || (entry.lo ^ first->lo) >> 32 != 0;
            });
            if (end - first > 1 && keys[rowOf(*first)].size() > offset + windowBytes) {
                runs.push_back({{first, end}, offset + windowBytes});
            }
            first = end;
        }
    }
    LargeArray<RowNumber> order(keys.size());
    std::transform(entries.begin(), entries.end(), order.begin(), rowOf);
    return order;
}

} // namespace mw
