#include "core/files/csv_format.h"

#include "core/values/print.h"

#include <algorithm>

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/files/csv_format.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace mw::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Reads and writes up to `textSlack` bytes past the end.
HWY_NOINLINE char* putQuoted(char* to, std::string_view text) {
    const hn::CappedTag<std::uint8_t, textSlack> lanes;
    *to++ = '"';
    while (!text.empty()) {
        const auto bytes = hn::LoadU(lanes, reinterpret_cast<const std::uint8_t*>(text.data()));
        hn::StoreU(bytes, lanes, reinterpret_cast<std::uint8_t*>(to));
        const std::size_t size = std::min(text.size(), hn::Lanes(lanes));
        // With no quote this is the greatest number.
        const auto quote = static_cast<std::size_t>(hn::FindFirstTrue(lanes, hn::Eq(bytes, hn::Set(lanes, '"'))));
        const std::size_t taken = quote < size ? quote + 1 : size;
        text.remove_prefix(taken);
        to += taken;
        *to = '"';
        to += quote < size ? 1 : 0;
    }
    *to++ = '"';
    return to;
}

/// For a field that has been written already.
HWY_NOINLINE char* quoteInPlace(char* start, char* end) {
    Arena copy;
    return putQuoted(start, copy.text({start, end}).text());
}

/// Copies the text in whole vectors, and looks for what needs quotes on the way.
HWY_INLINE char* putText(char* to, std::string_view text, char delimiter) {
    const hn::CappedTag<std::uint8_t, textBlock> lanes;
    const auto all = [&](char byte) HWY_ATTR { return hn::Set(lanes, static_cast<std::uint8_t>(byte)); };
    std::size_t at = 0;
    do {
        const auto bytes = hn::LoadU(lanes, reinterpret_cast<const std::uint8_t*>(text.data()) + at);
        hn::StoreU(bytes, lanes, reinterpret_cast<std::uint8_t*>(to) + at);
        const auto special = hn::Or(hn::Or(hn::Eq(bytes, all(delimiter)), hn::Eq(bytes, all('"'))),
                                    hn::Or(hn::Eq(bytes, all('\n')), hn::Eq(bytes, all('\r'))));
        std::uint64_t bits = 0;
        hn::StoreMaskBits(lanes, special, reinterpret_cast<std::uint8_t*>(&bits));
        if (std::countr_zero(bits | std::uint64_t{1} << hn::Lanes(lanes)) <
            static_cast<int>(std::min(text.size() - at, hn::Lanes(lanes)))) [[unlikely]] {
            return putQuoted(to, text);
        }
        at += hn::Lanes(lanes);
    } while (at < text.size());
    return to + text.size();
}

char* format(std::span<const Column> columns, std::span<const Type> types, std::size_t rows, CsvStyle style, char* to) {
    std::vector<std::pair<Column, const Type*>> printed;
    for (std::size_t column = 0; column < columns.size(); ++column) {
        printed.emplace_back(columns[column], types[column].isHeldAsText() ? nullptr : &types[column]);
    }
    const std::span fields(printed);
    constexpr std::size_t rowsAhead = 8;
    const bool mayBeInNumbers = std::string_view(" .:+-").find(style.delimiter) != std::string_view::npos;
    for (std::size_t row = 0; row < rows; ++row) {
        char* const start = to;
        const std::size_t ahead = std::min(row + rowsAhead, rows - 1);
        for (const auto& [values, type] : fields) {
            // What a lookup or a sort returns is scattered over its store. For a number this does nothing.
            __builtin_prefetch(values[ahead].text().data());
            if (const Value value = values[row]; !value.isNull()) {
                char* const field = to;
                to = type == nullptr ? putText(to, value.text(), style.delimiter) : printNumber(to, value, *type);
                if (type != nullptr && mayBeInNumbers && std::find(field, to, style.delimiter) != to) {
                    to = quoteInPlace(field, to);
                }
            }
            *to++ = style.delimiter;
        }
        --to;
        // A line of nothing or of spaces would be skipped when it is read.
        if (fields.size() == 1 && std::all_of(start, to, [](char byte) { return byte == ' ' || byte == '\t'; })) {
            to = quoteInPlace(start, to);
        }
        if (style.crlf) {
            *to++ = '\r';
        }
        *to++ = '\n';
    }
    return to;
}

} // namespace mw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mw {

HWY_EXPORT(format);

std::string_view formatCsv(const Columns& columns, std::span<const Type> types, std::size_t rows, CsvStyle style,
                           Arena& arena) {
    constexpr std::size_t punctuation = 4;
    std::size_t most = rows * (columns.size() + 1) * punctuation;
    for (std::size_t column = 0; column < columns.size(); ++column) {
        if (types[column].isHeldAsText()) {
            // The length of a null is its mark, which doubling shifts out.
            for (const Value value : std::span(columns[column], rows)) {
                most += 2 * value.text().size();
            }
        } else {
            most += rows * longestNumber;
        }
    }
    char* const start = arena.bytes(most);
    return {start, HWY_DYNAMIC_DISPATCH(format)(columns, types, rows, style, start)};
}

std::string formatCsvHeader(const std::vector<std::string>& names, CsvStyle style) {
    Arena arena;
    Columns columns;
    for (const std::string& name : names) {
        columns.push_back(arena.filled(1, arena.text(name)));
    }
    return std::string(formatCsv(columns, std::vector<Type>(names.size()), 1, style, arena));
}

} // namespace mw
#endif
