#include "core/db/odbc/odbc_database.h"

#include "core/base/text.h"

#include <QRegularExpression>

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

namespace mw {
namespace {

/// Places in the results of SQLTables, SQLColumns and SQLStatistics, which all begin alike.
enum TableField { TableSchema = 1, TableName, TableKind };
enum ColumnField {
    ColumnName = 3,
    DataType,
    TypeName,
    ColumnSize,
    DecimalDigits = 8,
    Nullable = 10,
    ColumnDefault = 12
};
enum IndexField { NonUnique = 3, IndexName = 5, IndexKind, IndexColumn = 8, Cardinality = 10, IndexFilter = 12 };

std::int64_t numberIn(const std::string& text) {
    return QByteArray::fromStdString(text).toLongLong();
}

SQLWCHAR* wideOrNull(const QString& text) {
    return text.isEmpty() ? nullptr : wide(text);
}

/// The number or the quoted text that a default consists of, if it does.
std::optional<std::string> constantIn(const std::string& sql) {
    static const QRegularExpression constant(R"(^[\s(]*(-?\d+(\.\d+)?|N?'([^']|'')*')[\s)]*$)");
    const auto match = constant.match(QString::fromStdString(sql));
    return match.hasMatch() ? std::optional(match.captured(1).toStdString()) : std::nullopt;
}

} // namespace

ServerDatabase::Connect handOver(std::unique_ptr<Link> link) {
    return [held = std::make_shared<std::unique_ptr<Link>>(std::move(link))] {
        if (!*held) {
            throw Failure("The connection was used before its tables were claimed. Run the job again.");
        }
        return std::move(*held);
    };
}

std::string OdbcDatabase::version() {
    return odbc().session().dbms() + ' ' + odbc().session().info(SQL_DBMS_VER);
}

std::string OdbcDatabase::quoted(std::string_view name) {
    if (quoteMark_.empty()) {
        quoteMark_ = odbc().session().info(SQL_IDENTIFIER_QUOTE_CHAR);
    }
    return quotedWith(trimmed(quoteMark_).empty() ? '"' : quoteMark_[0], name);
}

std::string OdbcDatabase::sqlFor(const Object& object) {
    return (object.schema.empty() ? "" : quoted(object.schema) + '.') + quoted(object.name);
}

OdbcDatabase::Rows OdbcDatabase::ask(const std::function<SQLRETURN(SQLHSTMT)>& call) {
    constexpr std::size_t batchRows = 256;
    OdbcStatement statement(odbc().session());
    statement.call(call);
    Rows rows;
    for (Batch batch = statement.fetch(batchRows); batch.rows > 0; batch = statement.fetch(batchRows)) {
        for (std::size_t row = 0; row < batch.rows; ++row) {
            auto& cells = rows.emplace_back();
            for (const Column column : batch.columns) {
                cells.emplace_back(column[row].isNull() ? "" : column[row].text());
            }
            // A driver of ODBC 2 gives fewer.
            cells.resize(ColumnDefault + 1);
        }
    }
    return rows;
}

const std::vector<OdbcDatabase::Object>& OdbcDatabase::objects() {
    if (!objects_) {
        const QString kinds = "TABLE,VIEW";
        std::vector<Object> found;
        for (const auto& row : ask([&](SQLHSTMT handle) {
                 return SQLTablesW(handle, nullptr, 0, nullptr, 0, nullptr, 0, wide(kinds), SQL_NTS);
             })) {
            found.push_back({row[TableSchema], row[TableName], row[TableKind]});
        }
        objects_ = std::move(found);
    }
    return *objects_;
}

std::vector<std::string> OdbcDatabase::tableNames() {
    const auto spelt = [](const std::string& part) {
        return part.find_first_of(".\"") == std::string::npos ? part : quotedWith('"', part);
    };
    const std::string home = defaultSchema();
    std::vector<std::string> names;
    for (const Object& object : objects()) {
        names.push_back((object.schema == home ? "" : spelt(object.schema) + '.') + spelt(object.name));
    }
    return names;
}

OdbcDatabase::Object OdbcDatabase::find(const std::string& name) {
    const auto parts = splitTableName(name);
    Object wanted{parts.first.empty() ? defaultSchema() : parts.first, parts.second};
    const auto isIn = [&](const Object& object) { return object.schema == wanted.schema; };
    const auto isInAnyCase = [&](const Object& object) { return folded(object.schema) == folded(wanted.schema); };
    if (const auto other = std::ranges::find_if(objects(), isInAnyCase);
        other != objects().end() && std::ranges::none_of(objects(), isIn)) {
        wanted.schema = other->schema;
    }
    std::vector<Object> found;
    std::ranges::copy_if(objects(), std::back_inserter(found), [&](const Object& object) {
        return (wanted.schema.empty() || isIn(object)) && folded(object.name) == folded(wanted.name);
    });
    if (std::ranges::count(found, wanted.name, &Object::name) > 0) {
        std::erase_if(found, [&](const Object& object) { return object.name != wanted.name; });
    }
    if (found.size() > 1) {
        failJob(fmt::format("{} could be {} or {}. Give its schema and its exact letter case.", quote(name),
                            printable(sqlFor(found[0])), printable(sqlFor(found[1]))));
    }
    return found.empty() ? wanted : found[0];
}

void OdbcDatabase::readColumns(Table& table, const Object& object) {
    // The name is a pattern, so one with special characters is matched loosely, and the rows are sifted.
    const QString pattern = QString::fromStdString(object.name).replace(QRegularExpression(R"([\\\[])"), "_");
    for (const auto& row : ask([&](SQLHSTMT handle) {
             return SQLColumnsW(handle, nullptr, 0, nullptr, 0, wide(pattern), SQL_NTS, nullptr, 0);
         })) {
        if (row[TableSchema] != object.schema || row[TableName] != object.name) {
            continue;
        }
        TableColumn& column = table.columns.emplace_back(
            odbc().columnOf({row[ColumnName], folded(row[TypeName]), static_cast<SQLSMALLINT>(numberIn(row[DataType])),
                             numberIn(row[ColumnSize]), static_cast<int>(numberIn(row[DecimalDigits]))}));
        column.notNull = row[Nullable] == "0";
        if (const auto constant = constantIn(row[ColumnDefault])) {
            column.fill = TableColumn::Fill::Constant;
            column.defaultSql = *constant;
        } else if (!row[ColumnDefault].empty() && nameKey(row[ColumnDefault]) != "null") {
            column.fill = TableColumn::Fill::Other;
        }
    }
}

void OdbcDatabase::readIndexes(Table& table, const Object& object) {
    const QString schema = QString::fromStdString(object.schema);
    const QString name = QString::fromStdString(object.name);
    std::set<std::string> partial;
    for (const auto& row : ask([&](SQLHSTMT handle) {
             return SQLStatisticsW(handle, nullptr, 0, wideOrNull(schema), SQL_NTS, wide(name), SQL_NTS, SQL_INDEX_ALL,
                                   SQL_QUICK);
         })) {
        if (numberIn(row[IndexKind]) == SQL_TABLE_STAT) {
            table.rowEstimate = row[Cardinality].empty() ? std::nullopt : std::optional(numberIn(row[Cardinality]));
            continue;
        }
        if (table.indexes.empty() || table.indexes.back().name != row[IndexName]) {
            table.indexes.push_back({.name = row[IndexName], .isUnique = row[NonUnique] == "0"});
        }
        table.indexes.back().columns.push_back(row[IndexColumn]);
        if (!row[IndexFilter].empty() || std::ranges::count(table.columns, row[IndexColumn], &TableColumn::name) == 0) {
            partial.insert(row[IndexName]);
        }
    }
    for (TableIndex& index : table.indexes) {
        index.columns.resize(partial.contains(index.name) ? 0 : index.columns.size());
    }
}

Table OdbcDatabase::table(const std::string& name) {
    const Object object = find(name);
    Table table{.name = name,
                .sql = sqlFor(object),
                .exists = !object.kind.empty(),
                .schemaPrefix = object.schema.empty() ? "" : quoted(object.schema) + '.'};
    if (table.exists) {
        readColumns(table, object);
    }
    if (object.kind == "TABLE") {
        readIndexes(table, object);
    } else if (table.exists) {
        table.whyUnwritable = viewIsUnwritable;
    }
    complete(table, object);
    return table;
}

TableColumn* OdbcDatabase::retype(Table& table, TableColumn typed) {
    const auto column = std::ranges::find(table.columns, typed.name, &TableColumn::name);
    if (column == table.columns.end()) {
        return nullptr;
    }
    typed.notNull = column->notNull;
    typed.fill = column->fill;
    typed.defaultSql = column->defaultSql;
    return &(*column = std::move(typed));
}

std::vector<std::string> OdbcDatabase::takeTurns(const std::vector<std::string>& claimed,
                                                 const std::function<bool(const std::string& key)>& tryLock) {
    std::map<std::string, std::string> names;
    for (const std::string& name : claimed) {
        names["mapwright " + folded(sqlFor(find(name)))] = name;
    }
    for (const auto& entry : names) {
        takeTurn(entry.second, [&] { return tryLock(entry.first); });
    }
    // The run whose turn it was may have created some.
    objects_.reset();
    std::set<std::string> existing;
    for (const std::string& name : claimed) {
        if (const Object object = find(name); object.kind == "TABLE") {
            existing.insert(sqlFor(object));
        }
    }
    return {existing.begin(), existing.end()};
}

void OdbcDatabase::define(const std::string& sql, const std::string& /*undo*/) {
    objects_.reset();
    link().execute(sql);
}

/// Nothing is ever committed, so whatever a query changes is undone.
void OdbcDatabase::begin(const std::vector<std::string>& /*claimed*/) {
    OdbcSession& session = odbc().session();
    // Both are wishes, which a driver of plain files cannot grant.
    SQLSetConnectAttrW(session.handle(), SQL_ATTR_ACCESS_MODE, asPointer(SQL_MODE_READ_ONLY), SQL_IS_UINTEGER);
    SQLUSMALLINT transactions = SQL_TC_NONE;
    SQLGetInfoW(session.handle(), SQL_TXN_CAPABLE, &transactions, sizeof transactions, nullptr);
    if (transactions != SQL_TC_NONE) {
        session.begin();
    }
}

/// Where the server's comparison with a bound value cannot be trusted, the rows are sifted after reading.
Statement OdbcDatabase::atOrAfter(const std::string& columnSql, const TableColumn& column, const Parameter& since) {
    return column.isSearchable ? ServerDatabase::atOrAfter(columnSql, column, since) : "1 = 1";
}

std::string OdbcDatabase::whyReadOnly() {
    return fmt::format("is in {}, which ODBC can only read. Load into PostgreSQL, SQL Server or Oracle, or use another "
                       "kind of connection",
                       printable(odbc().session().dbms()));
}

void OdbcDatabase::complete(Table& table, const Object& /*object*/) {
    table.whyUnwritable = whyReadOnly();
}

void OdbcDatabase::failOnWrite() {
    failJob(fmt::format("The table {}.", whyReadOnly()), "table");
}

TableColumn OdbcDatabase::columnFor(const Field& /*field*/, bool /*isKey*/) {
    failOnWrite();
}

std::string OdbcDatabase::incarnation(const Table& /*table*/, bool /*forWriting*/) {
    failOnWrite();
}

std::int64_t OdbcDatabase::execute(const Statement& /*statement*/) {
    failOnWrite();
}

void OdbcDatabase::commit() {
    failOnWrite();
}

std::string OdbcDatabase::createStage(const Table& /*table*/, const RowSet& /*rows*/, const std::string& /*columns*/) {
    failOnWrite();
}

std::pair<std::int64_t, std::int64_t> OdbcDatabase::updateFrom(const Table& /*table*/, const RowSet& /*rows*/,
                                                               const Staged& /*staged*/) {
    failOnWrite();
}

std::int64_t OdbcDatabase::deleteBy(const Table& /*table*/, const Staged& /*staged*/) {
    failOnWrite();
}

} // namespace mw
