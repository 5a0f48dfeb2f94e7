#include "core/db/trino/trino_types.h"

#include "core/base/text.h"
#include "core/db/column_limits.h"
#include "core/db/database.h"

#include <QByteArray>
#include <QRegularExpression>

#include <cctz/time_zone.h>
#include <fmt/core.h>

#include <charconv>

namespace mw {
namespace {

constexpr std::string_view dialect = "trino:";

std::string_view baseOf(std::string_view declared) {
    return declared.substr(0, declared.find_first_of("( "));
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
        if (base == "uuid") {
            makeUuid(column);
        } else if (base == "varbinary") {
            makeBinary(column);
        } else if (isBinary(column.native)) {
            // An array of binary values travels as JSON.
            column.native = std::string(dialect) + "json";
        }
    }
    return column;
}

std::string trinoTypeFor(const Field& field) {
    switch (field.type.kind) {
    case Kind::Integer:
        return "bigint";
    case Kind::Decimal:
        return field.type.isFreeDecimal() ? "decimal(38,16)" : field.type.name();
    case Kind::Float:
        return "double";
    case Kind::Timestamp:
        return "timestamp(6)";
    case Kind::TimestampTz:
        return "timestamp(6) with time zone";
    case Kind::Boolean:
    case Kind::Date:
        return field.type.name();
    default:
        return isBinary(field.native) ? "varbinary" : field.native == "trino:uuid" ? "uuid" : "varchar";
    }
}

Respelling trinoRespelling(std::string_view declared) {
    if (baseOf(declared) == "char") {
        return [](Value value, Arena& /*arena*/) { return withoutPadding(value); };
    }
    return declared == "varbinary" ? hexOfBase64 : isInstant(declared) ? withOffset : nullptr;
}

std::string trinoLiteral(const Parameter& value) {
    if (!value.text) {
        return value.type.kind == Kind::Untyped ? "NULL" : "CAST(NULL AS " + trinoTypeFor({{}, value.type}) + ')';
    }
    const std::string text = quotedWith('\'', *value.text);
    if (value.type.isTextual()) {
        return text;
    }
    return value.type.isFreeDecimal() ? "DECIMAL " + text
                                      : fmt::format("CAST({} AS {})", text, trinoTypeFor({{}, value.type}));
}

std::string trinoValueOfText(const std::string& text, const TableColumn& column) {
    const std::string_view base = baseOf(column.declared);
    if (base == "varbinary") {
        return fmt::format("from_hex(substr({}, 3))", text);
    }
    const bool isJson = base == "json" || base == "array" || base == "map" || base == "row";
    return fmt::format("CAST({} AS {})", isJson ? "json_parse(" + text + ')' : text, column.declared);
}

} // namespace mw
