// One cell. It does not know its type: its column does.
#pragma once

#include "core/values/type.h"

#include <bit>
#include <cstdint>
#include <cstring>
#include <limits>

namespace mw {

__extension__ using Int128 = __int128;

/// The bytes that may be read past the end of any text value, so that it can be handled in whole vectors.
inline constexpr std::size_t textSlack = 64;
/// Short text is moved in one piece of this size.
inline constexpr std::size_t textBlock = 16;

inline constexpr std::int64_t microsPerSecond = 1'000'000;
inline constexpr std::int64_t microsPerDay = 86'400 * microsPerSecond;
/// PostgreSQL's time infinity, which is later than any other; its negative is earlier than any.
inline constexpr std::int64_t infiniteTime = 50'000'000 * microsPerDay;

/// Either a view of text, or a whole number that sorts as the value does: an integer, a decimal without its point,
/// a boolean, a float's reordered bits, or for dates and times the microseconds since 1970.
class Value {
public:
    constexpr Value() = default;

    static constexpr Value number(Int128 number) {
        return {static_cast<std::uint64_t>(number), static_cast<std::int64_t>(number >> 64)};
    }
    /// The text must be followed by `textSlack` readable bytes, as all in an Arena is.
    static Value text(const char* start, std::size_t size) {
        return {reinterpret_cast<std::uintptr_t>(start), static_cast<std::int64_t>(size)};
    }
    static Value text(std::string_view view) { return text(view.data(), view.size()); }
    static Value real(double real) {
        // One zero and one NaN, so that equal floats have equal bits.
        const double canonical = real != real ? std::numeric_limits<double>::quiet_NaN() : real + 0.0;
        return number(reordered(std::bit_cast<std::int64_t>(canonical)));
    }

    bool isNull() const { return high_ == nullMark; }
    Int128 number() const { return static_cast<Int128>(high_) << 64 | low_; }
    std::int64_t integer() const { return static_cast<std::int64_t>(low_); }
    bool fitsInteger() const { return high_ == integer() >> 63; }
    double real() const { return std::bit_cast<double>(reordered(integer())); }
    std::string_view text() const { return {reinterpret_cast<const char*>(low_), static_cast<std::size_t>(high_)}; }

private:
    /// Beyond any decimal of 38 digits, and below them all.
    static constexpr std::int64_t nullMark = std::numeric_limits<std::int64_t>::min();

    constexpr Value(std::uint64_t low, std::int64_t high) : low_(low), high_(high) {}
    static std::int64_t reordered(std::int64_t bits) {
        return bits < 0 ? bits ^ std::numeric_limits<std::int64_t>::max() : bits;
    }

    std::uint64_t low_ = 0;
    std::int64_t high_ = nullMark;
};

/// Copies the text and returns its end. May write up to `textSlack` bytes more.
inline char* copyText(char* to, std::string_view text) {
    if (text.size() <= textBlock) {
        std::memcpy(to, text.data(), textBlock);
    } else if (text.size() <= 2 * textBlock) {
        std::memcpy(to, text.data(), 2 * textBlock);
    } else {
        std::memcpy(to, text.data(), text.size());
    }
    return to + text.size();
}

/// Without the spaces at its end.
inline Value withoutPadding(Value value) {
    return value.isNull() ? value : Value::text(value.text().data(), value.text().find_last_not_of(' ') + 1);
}

/// The order of a type's values, with null first. Text goes by code point.
class Ordering {
public:
    explicit Ordering(Type type = {}) : type_(type), isText_(type.isHeldAsText()) {}

    bool less(Value left, Value right) const {
        return isText_ ? lessAsText(left, right) : left.number() < right.number();
    }
    bool equal(Value left, Value right) const {
        return isText_ && !left.isNull() && !right.isNull() ? left.text() == right.text()
                                                            : left.number() == right.number();
    }

private:
    bool lessAsText(Value left, Value right) const;

    Type type_;
    bool isText_;
};

} // namespace mw
