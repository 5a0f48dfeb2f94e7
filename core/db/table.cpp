#include "core/db/table.h"

#include <algorithm>

namespace mw {

Schema Table::schema() const {
    Schema schema{.ordered = false};
    for (const TableColumn& column : columns) {
        schema.fields.push_back({column.name, column.type});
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

} // namespace mw
