#include "core/exports/script/table_definitions.h"

#include "core/engine/pushdown/conversions.h"
#include "core/sql/names.h"

#include <QCryptographicHash>

#include <algorithm>

namespace mw::script {
namespace {

using Fill = TableColumn::Fill;

std::string fillOf(Context& context, const Client& client, const TableColumn& column) {
    if (column.fill == Fill::Counter) {
        return client.counter();
    }
    if (column.defaultSql.empty() || column.fill == Fill::Computed || client.counter().empty()) {
        return {};
    }
    if (context.isNative()) {
        return " DEFAULT " + column.defaultSql;
    }
    if (column.fill == Fill::Constant) {
        return " DEFAULT " +
               context.print(constantOf(context.home->rowsOf("SELECT " + column.defaultSql)[0][0], column.type));
    }
    return column.type.isTime() ? " DEFAULT CURRENT_TIMESTAMP" : "";
}

std::string definitionOf(Context& context, const Client& client, const Table& table, const TableColumn& column) {
    const bool isKey = std::ranges::any_of(table.indexes, [&](const TableIndex& index) {
        return index.isUnique && std::ranges::count(index.columns, column.name) > 0;
    });
    return context.dialect.quoted(column.name) + ' ' +
           (context.isNative() ? column.declared : client.columnType(column.type, isKey)) +
           fillOf(context, client, column) + (column.notNull ? " NOT NULL" : "");
}

/// Names that are cut short, or that differ only in what is not plain, stay apart.
std::string shortName(const std::string& name, std::size_t longest) {
    const std::string plain = sql::plainName(name);
    const QByteArray hash = QCryptographicHash::hash(QByteArray::fromStdString(name), QCryptographicHash::Sha256);
    std::string dashless = name;
    std::ranges::replace(dashless, '-', '_');
    return plain == dashless && plain.size() <= longest
               ? plain
               : plain.substr(0, longest - 5) + '_' + hash.toHex().left(4).toStdString();
}

std::string jobStem(const Context& context) {
    const Request& request = context.session.request();
    const std::string file = request.jobFile.filename().string();
    return shortName(file.empty() ? "job" : file.substr(0, file.find(".job.json")), 24);
}

} // namespace

std::string defineTarget(Context& context, Client& client, const TableChange& change, bool isFirstWriter) {
    const Table& table = change.table;
    const std::string name = context.tableName(table);
    std::vector<std::string> parts;
    for (const TableColumn& column : table.columns) {
        parts.push_back(definitionOf(context, client, table, column));
    }
    std::string additions;
    for (std::size_t at = parts.size() - change.addedColumns; at < parts.size(); ++at) {
        additions += client.addColumn(name, table.columns[at].name, parts[at]);
    }
    for (const TableIndex& index : table.indexes) {
        if (const std::string key = index.isUnique && !index.columns.empty() ? client.key(index) : ""; !key.empty()) {
            parts.push_back(key);
        }
    }
    return (isFirstWriter ? client.createTable(name, listOf(parts)) : "") + additions;
}

std::string sharedWorkTable(const Context& context, const std::string& name) {
    return "mw_" + jobStem(context) + name.substr(name.find('_'));
}

std::string stagingTable(const Context& context, const SqlProgram::Stage& stage) {
    return "stage_" + jobStem(context) + '_' + shortName(stage.table->name, 30);
}

std::vector<std::string> stagingColumns(const Context& context, const SqlProgram::Stage& stage) {
    sql::Names names(context.dialect.traits().longestName);
    std::vector<std::string> columns;
    for (const SqlProgram::Stage::Field& field : stage.fields) {
        columns.push_back(context.dialect.quoted(names.take(field.column->name)));
    }
    return columns;
}

std::string defineStaging(Context& context, Client& client, const SqlProgram::Stage& stage) {
    std::vector<std::string> parts = stagingColumns(context, stage);
    for (std::size_t at = 0; at < parts.size(); ++at) {
        parts[at] +=
            ' ' + client.columnType(stage.fields[at].column.type(), false) + (stage.fields[at].from ? "" : " NOT NULL");
    }
    if (std::string key = client.key({.columns = {"mw_row"}, .isUnique = true, .isPrimary = true}); !key.empty()) {
        parts.push_back(std::move(key));
    }
    return client.createTable(stagingTable(context, stage), listOf(parts));
}

} // namespace mw::script
