#include "core/db/table_names.h"

#include "core/db/database.h"

namespace mw {

sql::TableName nameAsGiven(const Table& table) {
    const std::string_view prefix = table.sql.starts_with(table.schemaPrefix) ? table.schemaPrefix : std::string_view();
    const std::string name = splitTableName(table.sql.substr(prefix.size())).second;
    const auto [catalog, schema] = splitTableName(prefix.substr(0, prefix.size() - 1));
    const auto [first, rest] = splitTableName(table.name);
    const bool hasCatalog = !catalog.empty() && rest.find('.') != std::string::npos;
    return {first.empty() ? "" : schema, name, hasCatalog ? table.sql : ""};
}

} // namespace mw
