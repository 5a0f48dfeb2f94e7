#include "core/values/print.h"

#include "core/base/text.h"

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>

namespace mw {
namespace {

char* append(char* to, std::string_view text) {
    return std::ranges::copy(text, to).out;
}

char* twoDigits(char* to, unsigned number) {
    to[0] = static_cast<char>('0' + number / 10);
    to[1] = static_cast<char>('0' + number % 10);
    return to + 2;
}

char* printDecimal(char* to, Value value, int scale) {
    char* digits = value.number() < 0 ? to + 1 : to;
    char* end = value.fitsInteger() ? fmt::format_to(to, FMT_COMPILE("{}"), value.integer())
                                    : fmt::format_to(to, FMT_COMPILE("{}"), value.number());
    if (scale == 0) {
        return end;
    }
    if (const auto zeros = scale + 1 - (end - digits); zeros > 0) {
        std::copy_backward(digits, end, end + zeros);
        std::fill_n(digits, zeros, '0');
        end += zeros;
    }
    std::copy_backward(end - scale, end, end + 1);
    *(end - scale) = '.';
    return end + 1;
}

char* printFloat(char* to, double real) {
    if (std::isfinite(real)) {
        return fmt::format_to(to, FMT_COMPILE("{}"), real);
    }
    return append(to, std::isnan(real) ? "NaN" : real < 0 ? "-Infinity" : "Infinity");
}

char* printTime(char* to, std::int64_t micros, Kind kind) {
    using namespace std::chrono;
    if (std::abs(micros) >= infiniteTime) {
        return append(to, micros < 0 ? "-infinity" : "infinity");
    }
    const sys_time<microseconds> instant{microseconds(micros)};
    const sys_days midnight = floor<days>(instant);
    const year_month_day date(midnight);
    const auto yearNumber = static_cast<unsigned>(static_cast<int>(date.year()));
    to = twoDigits(twoDigits(to, yearNumber / 100), yearNumber % 100);
    *to++ = '-';
    to = twoDigits(to, static_cast<unsigned>(date.month()));
    *to++ = '-';
    to = twoDigits(to, static_cast<unsigned>(date.day()));
    if (kind == Kind::Date) {
        return to;
    }
    const auto sinceMidnight = static_cast<std::uint64_t>((instant - midnight).count());
    const auto second = static_cast<unsigned>(sinceMidnight / microsPerSecond);
    *to++ = ' ';
    to = twoDigits(to, second / 3600);
    *to++ = ':';
    to = twoDigits(to, second / 60 % 60);
    *to++ = ':';
    to = twoDigits(to, second % 60);
    if (const auto fraction = static_cast<unsigned>(sinceMidnight % microsPerSecond); fraction != 0) {
        *to++ = '.';
        to = twoDigits(twoDigits(twoDigits(to, fraction / 10'000), fraction / 100 % 100), fraction % 100);
        while (to[-1] == '0') {
            --to;
        }
    }
    return kind == Kind::TimestampTz ? append(to, "+00") : to;
}

} // namespace

char* printNumber(char* to, Value value, Type type) {
    if (type.isTime()) {
        return printTime(to, value.integer(), type.kind);
    }
    if (type.kind == Kind::Float) {
        return printFloat(to, value.real());
    }
    if (type.kind == Kind::Boolean) {
        return append(to, value.integer() != 0 ? "true" : "false");
    }
    return printDecimal(to, value, type.scale);
}

std::string print(Value value, Type type) {
    if (value.isNull()) {
        return {};
    }
    if (type.isHeldAsText()) {
        return std::string(value.text());
    }
    std::array<char, longestNumber> buffer{};
    return {buffer.data(), printNumber(buffer.data(), value, type)};
}

std::string describeValues(std::span<const std::string> names, std::span<const Type> types,
                           std::span<const Value> values) {
    constexpr std::size_t mostShown = 8;
    std::vector<std::string> parts;
    for (std::size_t at = 0; at < std::min(names.size(), mostShown); ++at) {
        parts.push_back(printable(names[at]) + ' ' +
                        (values[at].isNull() ? "null" : quote(print(values[at], types[at]))));
    }
    return joined(parts) + (names.size() > mostShown ? ", …" : "");
}

} // namespace mw
