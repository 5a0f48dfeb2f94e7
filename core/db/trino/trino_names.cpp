#include "core/db/trino/trino_names.h"

#include <QRegularExpression>

namespace mw {

TrinoName TrinoName::parse(const std::string& name, const TrinoName& around) {
    static const QRegularExpression parts(R"(\A(?:((?:"[^"]*")+|[^."]+)\.(?=(?:(?:"[^"]*")+|[^."]+)\.))?(.*)\z)",
                                          QRegularExpression::DotMatchesEverythingOption);
    const auto match = parts.match(QString::fromStdString(name).toLower());
    const auto [schema, table] = splitTableName(match.captured(2).toStdString());
    return {match.hasCaptured(1) ? splitTableName(match.captured(1).toStdString()).second : around.catalog,
            schema.empty() ? around.schema : schema, table};
}

TrinoName TrinoName::ofDatabase(const std::string& database) {
    const auto [first, last] = splitTableName(QString::fromStdString(database).toLower().toStdString());
    return first.empty() ? TrinoName{last} : TrinoName{first, last};
}

std::optional<std::string> commentOn(Database& trino, const TrinoName& table) {
    const auto rows = trino.rowsOf(Statement("SELECT comment FROM system.metadata.table_comments WHERE catalog_name = ")
                                   << textValue(table.catalog) << " AND schema_name = " << textValue(table.schema)
                                   << " AND table_name = " << textValue(table.table));
    return rows.empty() ? std::nullopt : std::optional(rows[0][0].value_or(""));
}

std::string settingComment(const TrinoName& table, const std::string& comment) {
    return "COMMENT ON TABLE " + table.sql() + " IS " + quotedWith('\'', comment);
}

} // namespace mw
