#include "core/db/table.h"

#include "core/base/text.h"

#include <QRegularExpression>

#include <algorithm>

namespace mw {

bool isConstantDefault(const std::string& sql) {
    static const QRegularExpression constant(
        R"(^('([^']|'')*+'(::[\w ."\[\]]+(\([\d,]+\))?)?|[-+]?[\d.]+|true|false|null)$)",
        QRegularExpression::CaseInsensitiveOption);
    return constant.match(QString::fromStdString(sql)).hasMatch();
}

bool isBinary(std::string_view native) {
    const std::string key = folded(native);
    return key.ends_with(":bytea") || key.ends_with("blob") || key.find("binary") != std::string::npos;
}

void TableColumn::setPadded(int width) {
    paddedTo = width;
    limits.isPadded = true;
    normalise = [](Value value, Arena& /*arena*/) { return withoutPadding(value); };
}

Schema Table::schema() const {
    Schema schema{.ordered = false};
    for (const TableColumn& column : columns) {
        schema.fields.push_back({column.name, column.type, nullptr, column.native});
    }
    return schema;
}

bool Table::isIndexedBy(const std::vector<std::string>& names) const {
    return std::ranges::any_of(indexes, [&](const TableIndex& index) {
        const auto isNamed = [&](const std::string& column) { return std::ranges::find(names, column) != names.end(); };
        const auto leading = static_cast<long>(std::min(index.columns.size(), names.size()));
        return leading > 0 && (index.isUnique || index.columns.size() >= names.size()) &&
               std::all_of(index.columns.begin(), index.columns.begin() + leading, isNamed);
    });
}

bool Table::isUniqueBy(const std::vector<std::string>& names) const {
    return std::ranges::any_of(indexes, [&](const TableIndex& index) {
        return index.isUnique && !index.columns.empty() &&
               std::ranges::all_of(index.columns,
                                   [&](const std::string& column) { return std::ranges::count(names, column) > 0; });
    });
}

} // namespace mw
