#include "core/db/odbc/oracle_link.h"

#include "core/base/text.h"
#include "core/db/odbc/oracle_types.h"

#include <fmt/core.h>

namespace mw {
namespace {

constexpr const char* secondsFormat = "YYYY-MM-DD HH24:MI:SS";

bool isDouble(const OdbcColumn& column) {
    return column.type == SQL_FLOAT || column.type == SQL_DOUBLE;
}

/// The SQL that spells a column's values, if the driver would drop an offset, an era or some digits.
std::optional<std::string> exactSpelling(const OdbcColumn& column, const std::string& name, Type type) {
    if (column.typeName == "date") {
        return fmt::format("LTRIM(TO_CHAR({}, 'S{}'))", name, secondsFormat);
    }
    if (type.isTime()) {
        // A time without a zone counts as in the session's, so it stays as it is.
        return fmt::format("LTRIM(TO_CHAR(SYS_EXTRACT_UTC({}), 'S{}.FF9{}'))", name, secondsFormat,
                           type.kind == Kind::TimestampTz ? "\"+00\"" : "");
    }
    return isDouble(column) ? std::optional("TO_CHAR(" + name + ')') : std::nullopt;
}

} // namespace

OracleLink::OracleLink(std::unique_ptr<OdbcSession> opened) : OdbcLink(std::move(opened), {}) {
    OdbcLink::execute(fmt::format("ALTER SESSION SET TIME_ZONE = '+00:00' NLS_NUMERIC_CHARACTERS = '.,' "
                                  "NLS_CALENDAR = 'GREGORIAN' NLS_COMP = 'BINARY' NLS_SORT = 'BINARY' "
                                  "NLS_DATE_FORMAT = '{}'",
                                  secondsFormat));
}

TableColumn OracleLink::columnOf(const OdbcColumn& described) const {
    OdbcColumn exact = described;
    // The driver makes up a size for a NUMBER that has none, or calls it a float.
    const bool isDecimal = described.type == SQL_DECIMAL || described.type == SQL_NUMERIC;
    if (isDecimal || (isDouble(described) && !described.typeName.starts_with("binary_"))) {
        exact.typeName = "number";
        exact.size = isDecimal && described.size < Type::maxPrecision ? described.size : 0;
    }
    return oracleColumn(exact);
}

std::string oracleMark(const TableColumn& column) {
    switch (column.type.kind) {
    case Kind::Integer:
    case Kind::Decimal:
        return "TO_NUMBER(?)";
    case Kind::Float:
        return column.declared == "binary_float" ? "TO_BINARY_FLOAT(?)" : "TO_BINARY_DOUBLE(?)";
    case Kind::Timestamp:
        // Beside a TIMESTAMP, a DATE column would be converted and its index given up.
        return fmt::format(fmt::runtime(column.declared == "date" ? "CAST(TO_TIMESTAMP(?, '{}.FF') AS date)"
                                                                  : "TO_TIMESTAMP(?, '{}.FF')"),
                           secondsFormat);
    case Kind::TimestampTz:
        return fmt::format("TO_TIMESTAMP_TZ(?, '{}.FF TZH:TZM')", secondsFormat);
    default:
        // Bound text is not padded for a comparison, as a CHAR is.
        return column.paddedTo > 0 ? fmt::format("CAST(? AS {})", column.declared) : "?";
    }
}

std::string OracleLink::markFor(const Parameter& value) const {
    return oracleMark(oracleColumn(oracleTypeFor({.type = value.type}, false)));
}

std::string OracleLink::spelt(std::string text, Type type) const {
    if (!type.isTime()) {
        return OdbcLink::spelt(std::move(text), type);
    }
    text = text.substr(0, text.find('+')) + (type.kind == Kind::Date ? " 00:00:00" : "");
    return text + (text.find('.') == std::string::npos ? ".0" : "") + (type.kind == Kind::TimestampTz ? " +00:00" : "");
}

std::unique_ptr<Cursor> OracleLink::read(const Statement& query) {
    std::vector<std::string> values;
    bool isRespelt = false;
    for (const OdbcColumn& column : columnsOf(query)) {
        const std::string name = column.name == "NULL" ? column.name : quotedWith('"', column.name);
        const auto exact = exactSpelling(column, name, columnOf(column).type);
        values.push_back(exact.value_or(name));
        isRespelt = isRespelt || exact;
    }
    return start(isRespelt ? Statement("SELECT " + joined(values) + " FROM (").append(query) << ")" : query);
}

} // namespace mw
