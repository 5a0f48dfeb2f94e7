// Packed rows, found by their number.
#pragma once

#include "core/store/large_array.h"
#include "core/values/batch.h"

#include <array>

namespace mw {

using RowNumber = std::uint32_t;
inline constexpr RowNumber noRow = std::numeric_limits<RowNumber>::max();

/// A view of a row lasts until the store is next changed.
class RowStore {
public:
    std::size_t size() const { return entries_.size(); }

    /// Throws a Failure past limits::heldRows.
    RowNumber add(std::string_view row);
    /// Adds empty rows.
    void growTo(std::size_t rows) { entries_.growTo(rows); }
    /// Uses the old row's room where it can, so that memory does not grow with the number of changes.
    void replace(RowNumber number, std::string_view row);

    std::string_view operator[](RowNumber number) const {
        const Entry& entry = entries_[number];
        if (entry.shortSize != Entry::elsewhere) {
            return {reinterpret_cast<const char*>(&entry), entry.shortSize};
        }
        return {bytes_.begin() + entry.offset, entry.size};
    }

    void prefetchEntry(RowNumber number) const { entries_.prefetch(number); }
    /// For a loop over `numbers` that is now at `at`: asks for the rows ahead, in the two steps that they take.
    void prefetch(std::span<const RowNumber> numbers, std::size_t at) const {
        if (const std::size_t far = at + 2 * prefetchDistance; far < numbers.size() && numbers[far] < size()) {
            entries_.prefetch(numbers[far]);
        }
        if (const std::size_t near = at + prefetchDistance; near < numbers.size() && numbers[near] < size()) {
            const std::string_view row = (*this)[numbers[near]];
            prefetchAt(row.data());
            prefetchAt(row.data() + row.size() + textBlock - 1);
        }
    }

    /// The first `width` cells of these rows, as views. `noRow` gives nulls.
    Columns gather(std::span<const RowNumber> numbers, std::size_t width, Arena& arena) const;

private:
    /// A row of up to 15 bytes lies in place of the first three members, which saves a trip to memory.
    struct Entry {
        static constexpr unsigned char elsewhere = 255;
        static constexpr std::size_t longestInPlace = 15;

        std::uint64_t offset;
        std::uint32_t size;
        std::uint32_t spare : 24;
        std::uint32_t shortSize : 8;
    };
    static_assert(sizeof(Entry) == Entry::longestInPlace + 1 && std::endian::native == std::endian::little);

    void place(Entry& entry, std::string_view row, std::size_t spare);

    LargeArray<Entry> entries_;
    LargeArray<char> bytes_;
};

} // namespace mw
