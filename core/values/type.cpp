#include "core/values/type.h"

#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace mw {
namespace {

constexpr std::array<std::string_view, 9> kindNames{"untyped", "text", "integer",   "decimal",    "float",
                                                    "boolean", "date", "timestamp", "timestamptz"};

std::optional<int> wholeNumber(std::string_view text) {
    text = trimmed(text);
    int number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

std::optional<Type> parseDecimal(std::string_view size) {
    if (!size.starts_with('(') || !size.ends_with(')')) {
        return std::nullopt;
    }
    size = size.substr(1, size.size() - 2);
    const std::size_t comma = size.find(',');
    const auto precision = wholeNumber(size.substr(0, comma));
    const auto scale = comma == std::string_view::npos ? 0 : wholeNumber(size.substr(comma + 1));
    if (!precision || !scale || *precision < 1 || *precision > Type::maxPrecision || *scale < 0 ||
        *scale > *precision) {
        return std::nullopt;
    }
    return Type{Kind::Decimal, *precision, *scale};
}

Type widerNumber(Type left, Type right) {
    if (left.kind == Kind::Float || right.kind == Kind::Float) {
        return {Kind::Float};
    }
    constexpr int integerDigits = 19;
    const auto wholeDigits = [](Type type) {
        return type.kind == Kind::Integer ? integerDigits : type.precision - type.scale;
    };
    const int scale = std::max(left.scale, right.scale);
    const int precision = std::max(wholeDigits(left), wholeDigits(right)) + scale;
    if (left.isFreeDecimal() || right.isFreeDecimal() || precision > Type::maxPrecision) {
        return {Kind::Decimal};
    }
    return {Kind::Decimal, precision, scale};
}

bool isLocalTime(Type type) {
    return type.kind == Kind::Date || type.kind == Kind::Timestamp;
}

} // namespace

std::string Type::name() const {
    return precision > 0 ? fmt::format("decimal({},{})", precision, scale)
                         : std::string(kindNames[static_cast<std::size_t>(kind)]);
}

std::optional<Type> parseType(std::string_view name) {
    const std::string key = nameKey(name);
    if (const auto* known = std::find(kindNames.begin() + 1, kindNames.end(), key); known != kindNames.end()) {
        return Type{static_cast<Kind>(known - kindNames.begin())};
    }
    constexpr std::string_view decimal = "decimal";
    return key.starts_with(decimal) ? parseDecimal(trimmed(std::string_view(key).substr(decimal.size())))
                                    : std::nullopt;
}

const std::vector<std::string>& typeNames() {
    static const std::vector<std::string> names{"text",    "integer", "decimal(18,2)", "float",
                                                "boolean", "date",    "timestamp",     "timestamptz"};
    return names;
}

std::optional<Type> commonType(Type left, Type right) {
    if (left == right || right.kind == Kind::Untyped) {
        return left;
    }
    if (left.kind == Kind::Untyped) {
        return right;
    }
    if (left.isNumber() && right.isNumber()) {
        return widerNumber(left, right);
    }
    if (isLocalTime(left) && isLocalTime(right)) {
        return Type{Kind::Timestamp};
    }
    // Times are often kept in text columns. Numbers get no such favour, or 007 would equal 7.
    if ((left.kind == Kind::Text && right.isTime()) || (right.kind == Kind::Text && left.isTime())) {
        return left.isTime() ? left : right;
    }
    return std::nullopt;
}

bool isStorable(Type from, Type to) {
    const auto isFlagLike = [](Type type) { return type.kind == Kind::Boolean || type.isNumber(); };
    return from.isTextual() || to.isTextual() || commonType(from, to) || (isFlagLike(from) && isFlagLike(to));
}

} // namespace mw
