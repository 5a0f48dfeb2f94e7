#include "core/db/odbc/sqlserver_types.h"

#include "core/db/column_limits.h"
#include "core/db/odbc/odbc_link.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace mw {
namespace {

constexpr std::string_view dialect = "sqlserver:";

/// A character outside a varchar's code page would be stored as a question mark, or as one that looks like it.
void limitText(TableColumn& column, bool isNational, std::int64_t size, int codePage) {
    constexpr int utf8 = 65001;
    constexpr int western = 1252;
    column.refusal = [=](Value value) -> const char* {
        const QString text = QString::fromUtf8(value.text());
        const auto isKnown = [&](QChar letter) {
            return letter.unicode() < 0x80 ||
                   (codePage == western && ((letter.unicode() >= 0xA0 && letter.unicode() <= 0xFF) ||
                                            QStringView(u"€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ").contains(letter)));
        };
        if (!isNational && codePage != utf8 && !std::ranges::all_of(text, isKnown)) {
            return "has a character that only an nvarchar is sure to hold";
        }
        const std::int64_t length = !isNational && codePage == utf8 ? std::ssize(value.text()) : text.size();
        return size > 0 && length > size ? "is too long" : nullptr;
    };
}

/// A datetime counts in 300ths of a second, which it shows as milliseconds that end in 0, 3 or 7.
const char* datetimeRefusal(Value value) {
    const std::int64_t last = (value.integer() % 10'000 + 10'000) % 10'000;
    return last == 0 || last == 3000 || last == 7000 ? nullptr : "would be rounded";
}

void makeTime(TableColumn& column, int digits) {
    column.refusal = [digits](Value value) {
        const std::string_view text = value.text().substr(0, value.text().find_last_not_of('0') + 1);
        const std::size_t point = text.find('.');
        return point != std::string_view::npos && std::ssize(text.substr(point + 1)) > digits ? "would be rounded"
                                                                                              : nullptr;
    };
}

std::string declaration(const OdbcColumn& described) {
    const std::string& type = described.typeName;
    if (type.ends_with("char") || type.ends_with("binary")) {
        return fmt::format("{}({})", type, described.size > 0 ? std::to_string(described.size) : "max");
    }
    if (hasAny({&type, 1}, {"datetime2", "datetimeoffset", "time"})) {
        return fmt::format("{}({})", type, described.scale);
    }
    return type == "decimal" || type == "numeric" ? fmt::format("{}({},{})", type, described.size, described.scale)
                                                  : type;
}

} // namespace

TableColumn sqlServerColumn(const OdbcColumn& described, int codePage) {
    static const std::map<std::string, std::pair<std::int64_t, std::int64_t>> integers{
        {"tinyint", {0, UINT8_MAX}},
        {"smallint", {INT16_MIN, INT16_MAX}},
        {"int", {INT32_MIN, INT32_MAX}},
        {"bigint", {INT64_MIN, INT64_MAX}}};
    const std::string& type = described.typeName;
    const auto is = [&](std::initializer_list<std::string_view> names) { return hasAny({&type, 1}, names); };
    TableColumn column{
        .name = described.name, .type = {Kind::Text}, .declared = declaration(described), .isSearchable = true};
    if (const auto range = integers.find(type); range != integers.end()) {
        column.type = {Kind::Integer};
        limitRange(column, range->second.first, range->second.second);
    } else if (is({"decimal", "numeric", "money", "smallmoney"})) {
        column.type = {Kind::Decimal, static_cast<int>(described.size), described.scale};
    } else if (is({"float", "real"})) {
        column.type = {Kind::Float};
        column.isSearchable = false;
        if (type == "real") {
            limitToSingle(column);
        }
    } else if (is({"bit", "date"})) {
        column.type = {type == "bit" ? Kind::Boolean : Kind::Date};
    } else if (is({"datetime2", "datetimeoffset"})) {
        column.type = {type == "datetime2" ? Kind::Timestamp : Kind::TimestampTz};
        limitFraction(column, described.scale);
    } else if (type == "datetime") {
        column.type = {Kind::Timestamp};
        column.isSearchable = false;
        column.refusal = datetimeRefusal;
    } else if (type == "smalldatetime") {
        column.type = {Kind::Timestamp};
        column.refusal = [](Value value) {
            return value.integer() % (60 * microsPerSecond) != 0 ? "would be rounded" : nullptr;
        };
    } else if (is({"char", "nchar", "varchar", "nvarchar", "text", "ntext"})) {
        column.isSearchable = type.ends_with("char");
        limitText(column, type.starts_with('n'), column.isSearchable ? described.size : 0, codePage);
        if (is({"char", "nchar"})) {
            column.setPadded(static_cast<int>(described.size));
        }
    } else {
        const bool isOtherBinary = is({"image", "timestamp", "geometry", "geography", "hierarchyid"});
        column.native = std::string(dialect) + (isOtherBinary ? "varbinary(max)" : column.declared);
        column.isSearchable = false;
        if (type == "uniqueidentifier") {
            makeUuid(column);
        } else if (type == "time") {
            makeTime(column, described.scale);
        } else if (isBinary(column.native)) {
            makeBinary(column);
        }
        if (type == "binary") {
            column.refusal = [size = described.size](Value value) {
                return std::ssize(value.text()) != 2 + 2 * size ? "would be padded or cut" : nullptr;
            };
        }
    }
    return column;
}

OdbcColumn sqlServerTypeFor(const Field& field, bool isKey) {
    // An index holds keys of 900 bytes.
    const int size = isKey ? 450 : 0;
    const auto typed = [&](const char* type, int length = 0, int scale = 0) {
        return OdbcColumn{.name = field.name, .typeName = type, .size = length, .scale = scale};
    };
    switch (field.type.kind) {
    case Kind::Integer:
        return typed("bigint");
    case Kind::Decimal:
        return field.type.isFreeDecimal() ? typed("decimal", Type::maxPrecision, 16)
                                          : typed("decimal", field.type.precision, field.type.scale);
    case Kind::Float:
        return typed("float");
    case Kind::Boolean:
        return typed("bit");
    case Kind::Date:
        return typed("date");
    case Kind::Timestamp:
        return typed("datetime2", 0, 6);
    case Kind::TimestampTz:
        return typed("datetimeoffset", 0, 6);
    default:
        return field.native.ends_with(":uniqueidentifier")
                   ? typed("uniqueidentifier")
                   : typed(isBinary(field.native) ? "varbinary" : "nvarchar", size);
    }
}

} // namespace mw
