#include "core/store/packed.h"

namespace mw {
namespace {

constexpr std::size_t mostForNumber = 1 + sizeof(Int128);

template <typename Number>
char* put(char* to, packed::Tag tag, Number number) {
    *to = static_cast<char>(tag);
    std::memcpy(to + 1, &number, sizeof number);
    return to + 1 + sizeof number;
}

inline char* putCell(char* to, Value value, bool isText) {
    if (value.isNull()) {
        *to = packed::Null;
        return to + 1;
    }
    if (!isText) {
        return value.fitsInteger() ? put(to, packed::Integer, value.integer()) : put(to, packed::Wide, value.number());
    }
    return packed::putText(to, value.text());
}

std::size_t mostFor(Value value, bool isText) {
    return isText && !value.isNull() ? packed::mostBeforeText + value.text().size() : mostForNumber;
}

} // namespace

std::vector<Value> packed::cells(std::string_view row) {
    std::vector<Value> values;
    for (const char* at = row.data(); at != row.data() + row.size();) {
        values.push_back(takeCell(at));
    }
    return values;
}

void packed::appendCell(std::string& row, Value value, Type type) {
    const std::size_t start = row.size();
    row.resize(start + mostFor(value, type.isHeldAsText()) + textSlack);
    row.resize(putCell(row.data() + start, value, type.isHeldAsText()) - row.data());
}

Value* packRows(const Columns& columns, std::span<const Type> types, std::size_t rows, Arena& arena) {
    std::vector<std::pair<Column, bool>> sources;
    std::size_t most = 0;
    for (std::size_t column = 0; column < columns.size(); ++column) {
        const auto [values, isText] = sources.emplace_back(columns[column], types[column].isHeldAsText());
        for (std::size_t row = 0; row < rows; ++row) {
            most += mostFor(values[row], isText);
        }
    }
    Value* packedRows = arena.column(rows);
    char* to = arena.bytes(most);
    for (std::size_t row = 0; row < rows; ++row) {
        char* const start = to;
        for (const auto& [values, isText] : sources) {
            to = putCell(to, values[row], isText);
        }
        packedRows[row] = Value::text(start, to - start);
    }
    return packedRows;
}

Columns unpackRows(Column packedRows, std::size_t rows, std::size_t width, Arena& arena) {
    Value* const cells = arena.column(rows * width);
    for (std::size_t row = 0; row < rows; ++row) {
        const bool isNull = packedRows[row].isNull();
        const char* at = packedRows[row].text().data();
        for (std::size_t column = 0; column < width; ++column) {
            cells[column * rows + row] = isNull ? Value() : packed::takeCell(at);
        }
    }
    Columns columns;
    for (std::size_t column = 0; column < width; ++column) {
        columns.push_back(cells + column * rows);
    }
    return columns;
}

} // namespace mw
