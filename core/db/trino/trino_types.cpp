#include "core/db/trino/trino_types.h"

#include "core/base/text.h"
#include "core/db/column_limits.h"
#include "core/db/database.h"
#include "core/sql/dialects/dialects.h"

#include <QByteArray>
#include <QRegularExpression>

#include <cctz/time_zone.h>
#include <fmt/core.h>

#include <charconv>

namespace mw {
namespace {

constexpr std::string_view dialect = "trino:";
constexpr int microDigits = 6;

std::string_view baseOf(std::string_view declared) {
    return declared.substr(0, declared.find_first_of("( "));
}

bool isNested(std::string_view base) {
    return base == "array" || base == "map" || base == "row";
}

bool isInstant(std::string_view declared) {
    return baseOf(declared) == "timestamp" && declared.ends_with("with time zone");
}

Value hexOfBase64(Value value, Arena& arena) {
    return arena.text("\\x" + QByteArray::fromBase64(QByteArrayView(value.text()).toByteArray()).toHex().toStdString());
}

/// Trino gives the clock time and the zone, which may be one with summer time.
Value withOffset(Value value, Arena& arena) {
    const std::string_view text = value.text();
    const std::string clock(text.substr(0, text.rfind(' ')));
    const std::string zoneName(text.substr(text.rfind(' ') + 1));
    if (zoneName == "UTC" || zoneName.starts_with('+') || zoneName.starts_with('-')) {
        return arena.text(clock + (zoneName == "UTC" ? "+00" : zoneName));
    }
    static const QRegularExpression plainName(R"(\A\w[\w/+-]*\z)");
    const std::size_t point = std::min(clock.find('.'), clock.size());
    constexpr const char* format = "%E4Y-%m-%d %H:%M:%S";
    const cctz::time_zone utc = cctz::utc_time_zone();
    cctz::time_zone zone;
    if (cctz::time_point<cctz::seconds> time; plainName.match(QString::fromStdString(zoneName)).hasMatch() &&
                                              cctz::load_time_zone(zoneName, &zone) &&
                                              cctz::parse(format, clock.substr(0, point), utc, &time)) {
        if (const auto found = zone.lookup(cctz::convert(time, utc)); found.kind == found.UNIQUE) {
            return arena.text(cctz::format(format, found.pre, utc) + clock.substr(point) + "+00");
        }
    }
    throw Failure(fmt::format("Trino gives the time {}, which does not name one instant. Read the column with a query, "
                              "as column AT TIME ZONE 'UTC'.",
                              quote(text)));
}

} // namespace

TableColumn trinoColumn(std::string name, const std::string& declared) {
    const std::string_view base = baseOf(declared);
    int size = -1;
    if (declared[base.size()] == '(') {
        std::from_chars(declared.data() + base.size() + 1, declared.data() + declared.size(), size);
    }
    TableColumn column{.name = std::move(name), .type = {Kind::Text}, .declared = declared, .isSearchable = true};
    if (const int bits = base == "tinyint" ? 8 : base == "smallint" ? 16 : base == "integer" ? 32 : 0; bits > 0) {
        column.type = {Kind::Integer};
        limitRange(column, -(std::int64_t{1} << (bits - 1)), (std::int64_t{1} << (bits - 1)) - 1);
    } else if (base == "bigint") {
        column.type = {Kind::Integer};
    } else if (base == "decimal" || base == "boolean" || base == "date") {
        column.type = parseType(declared).value_or(column.type);
    } else if (base == "double" || base == "real") {
        column.type = {Kind::Float};
        column.isSearchable = false;
        if (base == "real") {
            limitToSingle(column);
        }
    } else if (base == "timestamp") {
        column.type = {isInstant(declared) ? Kind::TimestampTz : Kind::Timestamp};
        limitFraction(column, size < 0 ? 3 : size);
        column.sqlReading = size > microDigits ? "stored finer" : "";
    } else if (base == "varchar" || base == "char") {
        if (size >= 0) {
            limitCharacters(column, size);
        }
        if (base == "char") {
            column.setPadded(size);
        }
    } else if (base != "unknown") {
        column.native = std::string(dialect) + declared;
        column.isSearchable = false;
        column.sqlWriting = trinoValueOfText("{0}", column);
        if (isNested(base)) {
            column.sqlReading = column.sqlWriting = "stored nested";
        } else if (base == "json") {
            column.sqlReading = "json_format({0})";
        }
        if (base == "uuid") {
            makeUuid(column);
        } else if (base == "varbinary") {
            makeBinary(column);
            column.sqlReading = R"('\x' || lower(to_hex({0})))";
        } else if (isBinary(column.native)) {
            // An array of binary values travels as JSON.
            column.native = std::string(dialect) + "json";
        }
    }
    return column;
}

std::string trinoTypeFor(const Field& field) {
    return isBinary(field.native)         ? "varbinary"
           : field.native == "trino:uuid" ? "uuid"
                                          : sql::trino().typeName(field.type);
}

Respelling trinoRespelling(std::string_view declared) {
    if (baseOf(declared) == "char") {
        return [](Value value, Arena& /*arena*/) { return withoutPadding(value); };
    }
    return declared == "varbinary" ? hexOfBase64 : isInstant(declared) ? withOffset : nullptr;
}

std::string trinoLiteral(const Parameter& value) {
    if (!value.text) {
        return value.type.kind == Kind::Untyped ? "NULL" : "CAST(NULL AS " + sql::trino().typeName(value.type) + ')';
    }
    return value.type.kind == Kind::Integer ? "BIGINT " + quotedWith('\'', *value.text)
                                            : sql::trino().literal(*value.text, value.type);
}

std::string trinoValueOfText(const std::string& text, const TableColumn& column) {
    const std::string_view base = baseOf(column.declared);
    if (base == "varbinary") {
        return fmt::format("from_hex(substr({}, 3))", text);
    }
    return base == "json" ? "json_parse(" + text + ')' : fmt::format("CAST({} AS {})", text, column.declared);
}

} // namespace mw
