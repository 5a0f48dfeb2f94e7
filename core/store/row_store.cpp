#include "core/store/row_store.h"

#include "core/base/fault.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/store/packed.h"

#include <algorithm>

namespace mw {
namespace {

constexpr std::size_t mostSpare = (std::size_t{1} << 24) - 1;

} // namespace

void RowStore::place(Entry& entry, std::string_view row, std::size_t spare) {
    if (row.size() <= Entry::longestInPlace) {
        std::ranges::copy(row, reinterpret_cast<char*>(&entry));
        entry.shortSize = static_cast<unsigned char>(row.size());
        return;
    }
    spare = std::min(spare, mostSpare);
    entry = {bytes_.size(), static_cast<std::uint32_t>(row.size()), static_cast<std::uint32_t>(spare) & 0xFFFFFFU,
             Entry::elsewhere};
    bytes_.growTo(bytes_.size() + row.size() + spare);
    std::ranges::copy(row, &bytes_[entry.offset]);
}

RowNumber RowStore::add(std::string_view row) {
    const std::size_t number = size();
    if (number == limits::heldRows) {
        throw Failure("A node can hold " + counted(limits::heldRows, "row") + " at most. Split the load.");
    }
    entries_.growTo(number + 1);
    place(entries_[number], row, 0);
    return static_cast<RowNumber>(number);
}

void RowStore::replace(RowNumber number, std::string_view row) {
    Entry& entry = entries_[number];
    const std::size_t room = entry.size + entry.spare;
    if (entry.shortSize != Entry::elsewhere || row.size() > room) {
        place(entry, row, row.size() / 4);
        return;
    }
    std::ranges::copy(row, &bytes_[entry.offset]);
    entry.size = static_cast<std::uint32_t>(row.size());
    entry.spare = static_cast<std::uint32_t>(std::min(room - row.size(), mostSpare)) & 0xFFFFFFU;
}

Columns RowStore::gather(std::span<const RowNumber> numbers, std::size_t width, Arena& arena) const {
    if (width == 0) {
        return {};
    }
    Value* rows = arena.column(numbers.size());
    for (std::size_t at = 0; at < numbers.size(); ++at) {
        prefetch(numbers, at);
        rows[at] = numbers[at] == noRow ? Value() : Value::text((*this)[numbers[at]]);
    }
    return unpackRows(rows, numbers.size(), width, arena);
}

} // namespace mw
