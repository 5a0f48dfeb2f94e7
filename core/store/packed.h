// Rows as bytes. Equal rows have equal bytes, and two packed rows end to end are one longer row.
#pragma once

#include "core/values/batch.h"

namespace mw {

namespace packed {

/// Each cell starts with one of these. From ShortText up, the tag also gives the length.
enum Tag : unsigned char { Null, Integer, Wide, LongText, ShortText };
inline constexpr std::size_t longestShortText = 255 - ShortText;

/// Reads the cell at `at`, and moves past it. Text is a view of the packed bytes.
inline Value takeCell(const char*& at) {
    const auto take = [&at]<typename Number>(Number number) {
        std::memcpy(&number, at, sizeof number);
        at += sizeof number;
        return number;
    };
    const auto tag = take(static_cast<unsigned char>(0));
    if (tag >= LongText) {
        const std::size_t size = tag == LongText ? take(std::uint32_t{}) : tag - ShortText;
        at += size;
        return Value::text(at - size, size);
    }
    return tag == Null ? Value() : Value::number(tag == Integer ? take(std::int64_t{}) : take(Int128{}));
}

inline constexpr std::size_t mostBeforeText = 1 + sizeof(std::uint32_t);

/// Writes a cell of text, and returns its end. May write up to `textSlack` bytes more.
inline char* putText(char* to, std::string_view text) {
    if (text.size() > longestShortText) {
        const auto size = static_cast<std::uint32_t>(text.size());
        *to = LongText;
        std::memcpy(to + 1, &size, sizeof size);
        return copyText(to + mostBeforeText, text);
    }
    *to = static_cast<char>(ShortText + text.size());
    return copyText(to + 1, text);
}

/// For the short rows that keys mostly are, this is several times faster than a call to memcmp.
inline bool equal(std::string_view left, std::string_view right) {
    using Word = std::uint64_t;
    const auto differAt = [&](std::size_t at) {
        Word one = 0;
        Word other = 0;
        std::memcpy(&one, left.data() + at, sizeof one);
        std::memcpy(&other, right.data() + at, sizeof other);
        return one ^ other;
    };
    const std::size_t size = left.size();
    constexpr std::size_t longestShort = 8 * sizeof(Word);
    if (size != right.size() || size < sizeof(Word) || size > longestShort) {
        return left == right;
    }
    Word difference = differAt(size - sizeof(Word));
    for (std::size_t at = 0; at + sizeof(Word) < size; at += sizeof(Word)) {
        difference |= differAt(at);
    }
    return difference == 0;
}

/// The bytes of the first `cells` cells.
inline std::string_view prefix(std::string_view row, std::size_t cells) {
    const char* end = row.data();
    for (; cells > 0; --cells) {
        takeCell(end);
    }
    return {row.data(), end};
}

inline Value cell(std::string_view row, std::size_t index) {
    const char* at = row.data() + prefix(row, index).size();
    return takeCell(at);
}

std::vector<Value> cells(std::string_view row);
void appendCell(std::string& row, Value value, Type type);

} // namespace packed

/// One text value for each row. They lie end to end, in order.
Value* packRows(const Columns& columns, std::span<const Type> types, std::size_t rows, Arena& arena);
/// The first `width` cells of each row. A row that is null gives nulls.
Columns unpackRows(Column packedRows, std::size_t rows, std::size_t width, Arena& arena);

} // namespace mw
