#include "core/db/database.h"

#include "core/base/text.h"
#include "core/values/print.h"

#include <QByteArray>

namespace mw {

std::vector<std::vector<std::optional<std::string>>> Database::rowsOf(const Statement& query) {
    constexpr std::size_t batchRows = 256;
    std::vector<std::vector<std::optional<std::string>>> rows;
    const auto cursor = read(query);
    for (Batch batch = cursor->fetch(batchRows); batch.rows > 0; batch = cursor->fetch(batchRows)) {
        for (std::size_t row = 0; row < batch.rows; ++row) {
            auto& cells = rows.emplace_back();
            for (const Column column : batch.columns) {
                cells.push_back(column[row].isNull() ? std::nullopt : std::optional<std::string>(column[row].text()));
            }
        }
    }
    return rows;
}

std::string Database::columnList(const Table& table, std::span<const std::size_t> columns) const {
    std::vector<std::string> names;
    for (const std::size_t column : columns) {
        names.push_back(quoted(table.columns[column].name));
    }
    return joined(names);
}

std::string quotedWith(char mark, std::string_view text) {
    std::string result(1, mark);
    for (const char letter : text) {
        result.append(letter == mark ? 2 : 1, letter);
    }
    return result + mark;
}

std::optional<std::string> fromHexSpelling(std::string_view text) {
    if (!text.starts_with("\\x") || text.size() % 2 != 0 ||
        text.find_first_not_of("0123456789abcdefABCDEF", 2) != std::string_view::npos) {
        return std::nullopt;
    }
    return QByteArray::fromHex(QByteArrayView(text.substr(2)).toByteArray()).toStdString();
}

std::string describeRow(const Table& table, std::span<const std::size_t> columns, const Batch& batch, std::size_t row) {
    std::vector<std::string> names;
    std::vector<Type> types;
    std::vector<Value> values;
    for (std::size_t at = 0; at < columns.size(); ++at) {
        names.push_back(table.columns[columns[at]].name);
        types.push_back(table.columns[columns[at]].type);
        values.push_back(batch.columns[at][row]);
    }
    return describeValues(names, types, values);
}

} // namespace mw
