#include "core/db/odbc/oracle_types.h"

#include "core/base/text.h"
#include "core/db/column_limits.h"
#include "core/values/read_number.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw {
namespace {

constexpr const char* emptyIsNull = "is empty, which Oracle would store as null";
constexpr int integerDigits = 19;

void makeNumber(TableColumn& column, int precision, int scale) {
    column.declared = precision > 0 ? fmt::format("number({},{})", precision, scale) : "number";
    column.type = parseType(fmt::format("decimal({},{})", precision, scale)).value_or(Type{Kind::Decimal});
    if (precision > 0 && precision <= integerDigits && scale == 0) {
        column.type = {Kind::Integer};
        const auto most = static_cast<std::int64_t>(std::min<Int128>(powerOfTen(precision) - 1, INT64_MAX));
        limitRange(column, precision == integerDigits ? INT64_MIN : -most, most);
    } else if (column.type.isFreeDecimal()) {
        column.refusal = [=](Value value) {
            std::string digits(value.text());
            const std::size_t point = digits.find('.');
            const auto decimals =
                static_cast<int>(point != std::string::npos ? digits.size() - point - 1
                                                            : digits.find_last_not_of('0') + 1 - digits.size());
            std::erase_if(digits, [](char letter) { return letter == '-' || letter == '.'; });
            const std::size_t significant = digits.find_last_not_of('0') + 1 - digits.find_first_not_of('0');
            const bool fits = significant <= Type::maxPrecision && (precision == 0 || decimals <= scale);
            return fits || digits == "0" ? nullptr : "would be rounded";
        };
    }
}

void limitText(TableColumn& column, std::size_t size, OracleText rules) {
    column.refusal = [=](Value value) -> const char* {
        const std::string_view text = value.text();
        if (!rules.isUnicode && characterCount(text) != text.size()) {
            return "has a character that the database's character set may lack";
        }
        const std::size_t length = rules.countsBytes ? text.size() : characterCount(text);
        return text.empty() ? emptyIsNull : size > 0 && length > size ? "is too long" : nullptr;
    };
}

} // namespace

TableColumn oracleColumn(const OdbcColumn& described, OracleText text) {
    const std::string& type = described.typeName;
    TableColumn column{.name = described.name, .type = {Kind::Text}, .declared = type, .isSearchable = true};
    if (type == "number") {
        makeNumber(column, static_cast<int>(described.size), described.scale);
    } else if (type == "float") {
        // A NUMBER whose precision is given in bits.
        makeNumber(column, 0, 0);
        column.declared = type;
        column.refusal = [digits = described.size * 3 / 10](Value value) {
            const auto isDigit = [](char letter) { return letter >= '0' && letter <= '9'; };
            return std::ranges::count_if(value.text(), isDigit) > digits ? "may be rounded" : nullptr;
        };
    } else if (type == "binary_double" || type == "binary_float") {
        column.type = {Kind::Float};
        column.isSearchable = false;
        if (type == "binary_float") {
            limitToSingle(column);
        }
    } else if (type == "date" || type.starts_with("timestamp")) {
        // A DATE has a time of day, in whole seconds.
        column.type = {type.ends_with("time zone") ? Kind::TimestampTz : Kind::Timestamp};
        limitFraction(column, type == "date" ? 0 : described.scale);
    } else if (type.ends_with("char") || type.ends_with("varchar2") || type.ends_with("clob") || type == "long") {
        const bool isSized = type.find("char") != std::string::npos;
        column.isSearchable = type.ends_with("varchar2");
        column.declared += isSized ? fmt::format("({}{})", described.size, type[0] == 'n' ? "" : " char") : "";
        limitText(column, isSized ? described.size : 0, type[0] == 'n' ? OracleText() : text);
        if (type.ends_with("char")) {
            column.setPadded(static_cast<int>(described.size));
        }
    } else if (type.ends_with("raw") || type == "blob") {
        column.native = "oracle:blob";
        column.isSearchable = false;
        column.declared += type == "raw" ? fmt::format("({})", described.size) : "";
        makeBinary(column);
        column.refusal = [](Value value) { return value.text() == "\\x" ? emptyIsNull : nullptr; };
    } else {
        column.native = "oracle:" + type;
        column.isSearchable = false;
        limitText(column, 0, {});
    }
    return column;
}

OdbcColumn oracleTypeFor(const Field& field, bool isKey) {
    const auto typed = [&](const char* type, int size = 0, int scale = 0) {
        return OdbcColumn{.name = field.name, .typeName = type, .size = size, .scale = scale};
    };
    switch (field.type.kind) {
    case Kind::Integer:
        return typed("number", integerDigits);
    case Kind::Boolean:
        return typed("number", 1);
    case Kind::Decimal:
        return typed("number", field.type.precision, field.type.scale);
    case Kind::Float:
        return typed("binary_double");
    case Kind::Date:
        return typed("date");
    case Kind::Timestamp:
        return typed("timestamp(6)", 0, 6);
    case Kind::TimestampTz:
        // One with a zone of its own cannot be a key.
        return typed(isKey ? "timestamp(6) with local time zone" : "timestamp(6) with time zone", 0, 6);
    default:
        // An index holds keys of about 6,000 bytes, and a character may take four.
        return !isBinary(field.native) ? typed("varchar2", isKey ? 255 : 4000)
               : isKey                 ? typed("raw", 1000)
                                       : typed("blob");
    }
}

} // namespace mw
