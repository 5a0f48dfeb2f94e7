// The types that a column can have.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mw {

enum class Kind { Untyped, Text, Integer, Decimal, Float, Boolean, Date, Timestamp, TimestampTz };

struct Type {
    static constexpr int maxPrecision = 38;

    Kind kind = Kind::Untyped;
    /// Digits of a decimal. 0 is a decimal of any size and scale, which is held as its shortest text.
    int precision = 0;
    int scale = 0;

    bool isTextual() const { return kind == Kind::Untyped || kind == Kind::Text; }
    bool isNumber() const { return kind == Kind::Integer || kind == Kind::Decimal || kind == Kind::Float; }
    bool isTime() const { return kind == Kind::Date || kind == Kind::Timestamp || kind == Kind::TimestampTz; }
    bool isFreeDecimal() const { return kind == Kind::Decimal && precision == 0; }
    bool isHeldAsText() const { return isTextual() || isFreeDecimal(); }
    /// As a job spells it: "decimal(9,2)".
    std::string name() const;
    bool operator==(const Type&) const = default;
};

std::optional<Type> parseType(std::string_view name);
/// Names to offer in a list or a message.
const std::vector<std::string>& typeNames();

/// The type in which values of both can be compared without loss, if there is one.
std::optional<Type> commonType(Type left, Type right);
/// Whether some values of `from` can be stored as `to` with their meaning kept.
bool isStorable(Type from, Type to);

} // namespace mw
