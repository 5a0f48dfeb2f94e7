#include "core/db/sqlite/sqlite_types.h"

#include "core/base/text.h"
#include "core/values/print.h"
#include "core/values/read_number.h"

#include <fast_float/fast_float.h>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace mw {
namespace {

/// What a double always holds, and so what SQLite keeps of a number that is not an integer.
constexpr int exactDigits = 15;

bool mentions(std::string_view declared, std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words,
                               [&](std::string_view word) { return declared.find(word) != std::string_view::npos; });
}

bool isKeptAsText(std::string_view declared) {
    return !mentions(declared, {"int"}) && (declared.empty() || mentions(declared, {"char", "clob", "text", "blob"}));
}

Type typeOf(std::string_view declared) {
    const std::string_view name = trimmed(declared.substr(0, declared.find('(')));
    if (name == "decimal" || name == "numeric" || name == "number" || name == "decimal_text") {
        const std::size_t size = std::min(declared.find('('), declared.size());
        return parseType("decimal" + std::string(declared.substr(size))).value_or(Type{Kind::Decimal});
    }
    if (name == "timestamptz" || name == "datetimeoffset" || mentions(declared, {"with time zone"})) {
        return {Kind::TimestampTz};
    }
    if (mentions(name, {"timestamp", "datetime"})) {
        return {Kind::Timestamp};
    }
    if (name == "date" || name.starts_with("bool")) {
        return {name == "date" ? Kind::Date : Kind::Boolean};
    }
    if (mentions(name, {"int"}) && !mentions(name, {"point", "interval"})) {
        return {Kind::Integer};
    }
    if (mentions(name, {"real", "floa", "doub"})) {
        return {Kind::Float};
    }
    return {mentions(name, {"char", "clob", "text", "blob"}) ? Kind::Text : Kind::Untyped};
}

bool wouldBeRounded(Value value, Type type) {
    constexpr std::size_t integerDigits = 18;
    std::string digits = print(value, type);
    digits.erase(0, digits.find_first_not_of("-0"));
    const std::size_t point = digits.find('.');
    if (point == std::string::npos) {
        return digits.size() > integerDigits;
    }
    digits.erase(point, 1);
    const std::size_t first = digits.find_first_not_of('0');
    return point > exactDigits || (first != std::string::npos && digits.find_last_not_of('0') - first >= exactDigits);
}

/// Text that reads as a number is stored as one, unless the column's type says text.
bool wouldBeRespelt(std::string_view text) {
    std::string_view number = trimmed(text);
    number.remove_prefix(number.starts_with('+') ? 1 : 0);
    double real = 0;
    const auto [end, error] = fast_float::from_chars(number.data(), number.data() + number.size(), real);
    return error != std::errc::invalid_argument && end == number.data() + number.size() &&
           std::ranges::any_of(number, isDigit) && print(Value::real(real), {Kind::Float}) != text;
}

} // namespace

TableColumn sqliteColumn(std::string name, std::string declared) {
    const std::string key = nameKey(declared);
    TableColumn column{std::move(name), typeOf(key), std::move(declared)};
    const Type type = column.type;
    if (key.starts_with("char(") || key.starts_with("nchar(") || key.starts_with("character(")) {
        std::from_chars(&key[key.find('(') + 1], key.data() + key.size(), column.paddedTo);
        column.setPadded(column.paddedTo);
    }
    column.native = mentions(key, {"blob"}) ? "sqlite:BLOB" : "";
    // Any other value may be stored in several spellings.
    column.isSearchable =
        type.kind == Kind::Integer || (type.kind == Kind::Text && column.paddedTo == 0 && column.native.empty());
    if (type.kind == Kind::Float) {
        column.refusal = [](Value value) { return std::isnan(value.real()) ? "would become null in SQLite" : nullptr; };
    } else if (isKeptAsText(key)) {
        return column;
    } else if (type.kind == Kind::Untyped) {
        column.refusal = [](Value value) {
            return wouldBeRespelt(value.text()) ? "would be turned into a number by SQLite; declare the column TEXT"
                                                : nullptr;
        };
    } else if (type.isFreeDecimal() || type.precision > exactDigits) {
        column.refusal = [type](Value value) {
            return wouldBeRounded(value, type) ? "would be rounded to 15 digits by SQLite; declare the column TEXT"
                                               : nullptr;
        };
    }
    return column;
}

std::string sqliteTypeFor(Type type) {
    switch (type.kind) {
    case Kind::Untyped:
    case Kind::Text:
        return "TEXT";
    case Kind::Float:
        return "REAL";
    case Kind::Decimal:
        // With TEXT in the type's name, SQLite leaves the digits alone.
        return type.isFreeDecimal() ? "DECIMAL_TEXT"
                                    : fmt::format("DECIMAL{}({},{})", type.precision > exactDigits ? "_TEXT" : "",
                                                  type.precision, type.scale);
    default:
        std::string name = type.name();
        std::ranges::transform(name, name.begin(), [](char letter) { return static_cast<char>(letter - 'a' + 'A'); });
        return name;
    }
}

} // namespace mw
