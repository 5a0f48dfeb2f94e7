#include "core/db/odbc/odbc_link.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/db/column_limits.h"
#include "core/values/print.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace mw {
namespace {

Type typeOf(const OdbcColumn& column) {
    switch (column.type) {
    case SQL_TINYINT:
    case SQL_SMALLINT:
    case SQL_INTEGER:
    case SQL_BIGINT:
        return {Kind::Integer};
    case SQL_DECIMAL:
    case SQL_NUMERIC:
        return parseType(fmt::format("decimal({},{})", column.size, column.scale)).value_or(Type{Kind::Decimal});
    case SQL_REAL:
    case SQL_FLOAT:
    case SQL_DOUBLE:
        return {Kind::Float};
    case SQL_BIT:
        return {Kind::Boolean};
    case SQL_DATE:
    case SQL_TYPE_DATE:
        return {Kind::Date};
    case SQL_TIMESTAMP:
    case SQL_TYPE_TIMESTAMP:
        return {Kind::Timestamp};
    default:
        return {Kind::Text};
    }
}

} // namespace

bool hasAny(std::span<const std::string> tokens, std::initializer_list<std::string_view> words) {
    return std::ranges::find_first_of(tokens, words) != tokens.end();
}

TableColumn OdbcLink::columnOf(const OdbcColumn& described) const {
    TableColumn column{.name = described.name, .type = typeOf(described), .declared = described.typeName};
    column.isSearchable = column.type.kind == Kind::Integer;
    if (described.type == SQL_BINARY || described.type == SQL_VARBINARY || described.type == SQL_LONGVARBINARY) {
        column.native = "odbc:binary";
        makeBinary(column);
    } else if (described.type == SQL_CHAR || described.type == SQL_WCHAR) {
        column.setPadded(static_cast<int>(std::max<std::int64_t>(described.size, 1)));
    }
    return column;
}

std::string OdbcLink::markFor(const Parameter& /*value*/) const {
    return "?";
}

std::string OdbcLink::spelt(std::string text, Type type) const {
    return type.kind == Kind::Boolean       ? (text == "true" ? "1" : "0")
           : type.kind == Kind::TimestampTz ? std::move(text) + ":00"
                                            : std::move(text);
}

void OdbcLink::checkQuery(const std::vector<std::string>& tokens) const {
    const auto first = std::ranges::find_if(tokens, [](const std::string& token) { return token != "("; });
    if (first == tokens.end() || !hasAny({first, 1}, {"select", "with"}) ||
        hasAny(tokens, {"insert", "update", "delete", "into"})) {
        failOnWritingQuery();
    }
}

std::string OdbcLink::bind(const Statement& statement, OdbcStatement& target) const {
    if (statement.isUsers) {
        const std::vector<std::string> tokens = codeTokens(statement.text(" 0 ", false), syntax_);
        if (hasAny(tokens, {";"})) {
            failJob("This is more than one statement. Give one at a time.");
        }
        if (hasAny(tokens, {"?"})) {
            failJob("ODBC takes every ? for a parameter. Write a parameter as :name, and an operator as its function.");
        }
    }
    std::string sql = statement.pieces[0];
    for (std::size_t at = 0; at < statement.values.size(); ++at) {
        const Parameter& value = statement.values[at];
        target.bind({value.text ? std::optional(spelt(*value.text, value.type)) : std::nullopt});
        sql += markFor(value) + statement.pieces[at + 1];
    }
    return sql;
}

std::unique_ptr<OdbcStatement> OdbcLink::start(const Statement& statement) {
    auto started = std::make_unique<OdbcStatement>(*session_);
    started->run(bind(statement, *started));
    return started;
}

std::int64_t OdbcLink::execute(const Statement& statement) {
    return start(statement)->finish();
}

std::vector<OdbcColumn> OdbcLink::columnsOf(const Statement& query) {
    OdbcStatement prepared(*session_);
    const std::string sql = bind(query, prepared);
    if (query.isUsers) {
        checkQuery(codeTokens(sql, syntax_));
    }
    prepared.prepare(sql);
    return prepared.columns();
}

std::vector<TableColumn> OdbcLink::describe(const Statement& query) {
    std::vector<TableColumn> columns;
    for (const OdbcColumn& column : columnsOf(query)) {
        columns.push_back(columnOf(column));
    }
    return columns;
}

std::unique_ptr<Cursor> OdbcLink::read(const Statement& query) {
    if (query.isUsers) {
        checkQuery(codeTokens(query.text(" 0 ", false), syntax_));
    }
    return start(query);
}

std::optional<std::string> OdbcLink::parameterFor(Value value, Type type, bool asBytes) const {
    if (value.isNull()) {
        return std::nullopt;
    }
    std::string text = print(value, type);
    return asBytes ? fromHexSpelling(text).value_or(text) : spelt(std::move(text), type);
}

std::size_t OdbcLink::chunkEnd(const Batch& batch, std::span<const Type> types, std::size_t first,
                               std::size_t mostRows) {
    // In an array, every value takes the room of its column's longest.
    std::vector<std::size_t> widths(types.size(), longestNumber);
    std::size_t end = first;
    for (; end < batch.rows && end - first < mostRows; ++end) {
        for (std::size_t column = 0; column < types.size(); ++column) {
            if (const Value value = batch.columns[column][end]; types[column].isHeldAsText() && !value.isNull()) {
                widths[column] = std::max(widths[column], value.text().size());
            }
        }
        if (end > first && std::reduce(widths.begin(), widths.end()) * (end - first) > 4 * limits::megabyte) {
            break;
        }
    }
    return end;
}

std::int64_t OdbcLink::executeForEach(const std::string& sql, std::span<const std::size_t> places, const Table& table,
                                      const RowSet& rows, const Database::Progress& progress) {
    constexpr std::size_t mostRows = 4096;
    const std::vector<Type>& types = rows.rows->types();
    std::int64_t matched = 0;
    for (std::size_t page = 0; page < rows.rows->pages(); ++page) {
        const Batch batch = rows.rows->read(page);
        for (std::size_t first = 0, end = 0; first < batch.rows; first = end) {
            end = chunkEnd(batch, types, first, mostRows);
            OdbcStatement statement(*session_);
            for (const std::size_t place : places) {
                const bool areBytes = isBinary(table.columns[rows.columns[place]].native);
                OdbcValues values;
                for (std::size_t row = first; row < end; ++row) {
                    values.push_back(parameterFor(batch.columns[place][row], types[place], areBytes));
                }
                statement.bind(values, areBytes);
            }
            try {
                statement.run(sql);
                matched += statement.finish();
            } catch (const Failure& failure) {
                const auto refused = end - first == 1 ? 0 : statement.refusedSet();
                if (refused && failure.fault().setting.empty()) {
                    failOnRow(table, rows, batch, first + *refused, failure.what());
                }
                throw;
            }
        }
        progress(batch.rows);
    }
    return matched;
}

void OdbcLink::insert(const std::string& target, const Table& table, const RowSet& rows,
                      const Database::Progress& progress) {
    std::vector<std::size_t> places(rows.columns.size());
    std::iota(places.begin(), places.end(), 0);
    const std::vector<std::string> marks(places.size(), "?");
    executeForEach(fmt::format("INSERT INTO {} VALUES ({})", target, joined(marks)), places, table, rows, progress);
}

} // namespace mw
