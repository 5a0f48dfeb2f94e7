#include "core/values/read_number.h"

#include "core/base/text.h"
#include "core/values/arena.h"
#include "core/values/plain_decimal.h"
#include "core/values/print.h"
#include "core/values/spelling.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace mw {
namespace {

constexpr const char* notANumber = "is not a number";
constexpr const char* tooLarge = "is too large";
constexpr std::array<std::string_view, 21> currencies{"US$", "R$", "$", "€", "£", "¥",  "₹",   "₩",  "₽",  "₺", "₪",
                                                      "₫",   "₴",  "₦", "฿", "₱", "￥", "CHF", "kr", "zł", "Kč"};

/// digits × 10^exponent, where the digits neither start nor end with a zero.
struct Number {
    bool negative = false;
    std::string digits;
    int exponent = 0;
    bool hadExponent = false;
    /// As it is written.
    int decimals = 0;

    bool sameAs(const Number& other) const { return digits == other.digits && exponent == other.exponent; }
};

template <std::size_t Count>
bool dropPrefix(std::string_view& text, const std::array<std::string_view, Count>& prefixes) {
    const auto found = std::ranges::find_if(prefixes, [&](auto prefix) { return text.starts_with(prefix); });
    text.remove_prefix(found == prefixes.end() ? 0 : found->size());
    return found != prefixes.end();
}

/// Takes off the sign, the parentheses and the currency, in whichever order they stand.
std::optional<std::string_view> bareDigits(std::string_view text, bool& negative) {
    static constexpr std::array<std::string_view, 2> minuses{"-", "−"};
    int signs = 0;
    int currencySigns = 0;
    for (std::size_t before = 0; before != text.size() && signs < 2 && currencySigns < 2;) {
        before = text.size();
        text = trimmed(text);
        const auto* suffix = std::ranges::find_if(currencies, [&](auto sign) { return text.ends_with(sign); });
        if (text.size() > 1 && text.starts_with('(') && text.ends_with(')')) {
            text = text.substr(1, text.size() - 2);
            negative = ++signs > 0;
        } else if (dropPrefix(text, minuses)) {
            negative = ++signs > 0;
        } else if (text.ends_with('-')) {
            text.remove_suffix(1);
            negative = ++signs > 0;
        } else if (text.starts_with('+')) {
            text.remove_prefix(1);
            ++signs;
        } else if (dropPrefix(text, currencies)) {
            ++currencySigns;
        } else if (suffix != currencies.end()) {
            text.remove_suffix(suffix->size());
            ++currencySigns;
        }
    }
    return signs < 2 && currencySigns < 2 ? std::optional(text) : std::nullopt;
}

std::size_t takeDigits(std::string_view& text, std::string& digits) {
    const std::size_t count = std::ranges::find_if_not(text, isDigit) - text.begin();
    digits.append(text.substr(0, count));
    text.remove_prefix(count);
    return count;
}

/// The digits before the mark: ungrouped, in threes, or in the Indian way (12,34,567).
bool takeWholePart(std::string_view& text, char mark, std::string& digits) {
    const std::array<std::string_view, 6> separators{mark == '.' ? "," : ".", " ", "'", "’", "\u00A0", "\u202F"};
    const std::size_t lead = takeDigits(text, digits);
    const auto* separator = std::ranges::find_if(separators, [&](auto sign) { return text.starts_with(sign); });
    if (separator == separators.end()) {
        return true;
    }
    if (lead == 0 || lead > 3 || digits[0] == '0') {
        return false;
    }
    std::size_t middle = 0;
    while (true) {
        text.remove_prefix(separator->size());
        const std::size_t group = takeDigits(text, digits);
        if (!text.starts_with(*separator)) {
            return group == 3;
        }
        if ((group != 3 && (group != 2 || lead > 2)) || (middle != 0 && group != middle)) {
            return false;
        }
        middle = group;
    }
}

bool takeExponent(std::string_view text, Number& number) {
    number.hadExponent = true;
    if (text.size() < 2 || (text[0] != 'e' && text[0] != 'E') || text.substr(1, 2) == "+-") {
        return false;
    }
    text.remove_prefix(text[1] == '+' ? 2 : 1);
    short exponent = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), exponent);
    number.exponent += exponent;
    return error == std::errc() && end == text.end();
}

std::optional<Number> parse(std::string_view original, char mark) {
    Number number;
    auto text = bareDigits(original, number.negative).value_or("");
    if (!takeWholePart(text, mark, number.digits)) {
        return std::nullopt;
    }
    if (text.starts_with(mark)) {
        text.remove_prefix(1);
        number.exponent = -static_cast<int>(takeDigits(text, number.digits));
    }
    if (number.digits.empty() || (!text.empty() && !takeExponent(text, number))) {
        return std::nullopt;
    }
    number.decimals = std::max(-number.exponent, 0);
    const std::size_t kept = number.digits.find_last_not_of('0') + 1;
    number.exponent = kept == 0 ? 0 : number.exponent + static_cast<int>(number.digits.size() - kept);
    number.digits.resize(kept);
    number.digits.erase(0, number.digits.find_first_not_of('0'));
    number.negative = number.negative && kept > 0;
    return number;
}

std::string shortestText(const Number& number) {
    std::string text = number.digits.empty() ? "0" : number.digits;
    if (number.exponent >= 0) {
        text.append(number.exponent, '0');
    } else {
        const auto scale = static_cast<std::size_t>(-number.exponent);
        text.insert(0, scale + 1 - std::min(text.size(), scale + 1), '0');
        text.insert(text.size() - scale, 1, '.');
    }
    return number.negative ? '-' + text : text;
}

Reading asFloat(const Number& number) {
    const std::string text = '0' + number.digits + 'e' + std::to_string(number.exponent);
    double real = 0;
    fast_float::from_chars(text.data(), text.data() + text.size(), real);
    if (!std::isfinite(real) || (real == 0 && !number.digits.empty())) {
        return Reading::refused(real == 0 ? "is too small" : tooLarge);
    }
    return Value::real(number.negative ? -real : real);
}

Reading asType(const Number& number, Type type, Arena& arena) {
    if (type.kind == Kind::Float) {
        return asFloat(number);
    }
    if (type.isFreeDecimal()) {
        const int zeros = type == decimalAsWritten ? number.decimals - std::max(-number.exponent, 0) : 0;
        return arena.text(shortestText(number).append(zeros > 0 && number.exponent >= 0 ? "." : "").append(zeros, '0'));
    }
    const bool isInteger = type.kind == Kind::Integer;
    if (isInteger && number.hadExponent) {
        return Reading::refused("has an exponent, which is how a spreadsheet shortens a long number");
    }
    const int zeros = number.exponent + type.scale;
    if (zeros < 0) {
        return Reading::refused(isInteger ? "is not a whole number" : "has more decimals than its type holds");
    }
    if (static_cast<std::int64_t>(number.digits.size()) + zeros > (isInteger ? Type::maxPrecision : type.precision)) {
        return Reading::refused(tooLarge);
    }
    Int128 scaled = 0;
    for (const char digit : number.digits) {
        scaled = scaled * 10 + (digit - '0');
    }
    const Value value = Value::number((number.negative ? -scaled : scaled) * powerOfTen(zeros));
    return isInteger && !value.fitsInteger() ? Reading::refused(tooLarge) : value;
}

std::optional<char> settleMark(std::string_view text, Type type, const Spelling& spelling) {
    const auto& evidence = spelling.decimalMark();
    if (evidence.answer || evidence.conflicts || !spelling.rules().favoursPoint) {
        return evidence.answer;
    }
    return (text.find('.') != std::string_view::npos) != (type.kind == Kind::Integer) ? std::optional('.')
                                                                                      : std::nullopt;
}

/// Up to 18 digits with a minus and a decimal mark at most, which is nearly every number. Null for anything else.
Value readPlain(std::string_view text, Type type, const Spelling& spelling, Arena& arena) {
    constexpr std::size_t safeDigits = 18;
    const bool negative = text.starts_with('-');
    const std::string_view body = text.substr(negative ? 1 : 0);
    if (body.empty() || body.size() > safeDigits) {
        return {};
    }
    std::int64_t digits = 0;
    int decimals = 0;
    char mark = '.';
    for (std::size_t at = 0; at < body.size(); ++at) {
        if (isDigit(body[at])) {
            digits = digits * 10 + (body[at] - '0');
        } else if ((body[at] == '.' || body[at] == ',') && decimals == 0 && at + 1 < body.size()) {
            mark = body[at];
            decimals = static_cast<int>(body.size() - at - 1);
        } else {
            return {};
        }
    }
    if (decimals > 0) {
        const auto& given = spelling.rules().decimalMark;
        const bool mayBeThousands = decimals == 3 && body.size() > 4 && body.size() <= 7 && body[0] != '0';
        if (given ? *given != mark : mayBeThousands && settleMark(body, type, spelling) != mark) {
            return {};
        }
    }
    if (type.kind == Kind::Float) {
        double real = 0;
        fast_float::from_chars_advanced(text.data(), text.data() + text.size(), real,
                                        fast_float::parse_options(fast_float::general, mark));
        return Value::real(real);
    }
    if (type.isFreeDecimal()) {
        for (; type != decimalAsWritten && decimals > 0 && digits % 10 == 0; --decimals) {
            digits /= 10;
        }
        std::array<char, longestNumber> shortest{};
        return arena.text({shortest.data(), printNumber(shortest.data(), Value::number(negative ? -digits : digits),
                                                        {Kind::Decimal, Type::maxPrecision, decimals})});
    }
    const int precision = type.kind == Kind::Integer ? Type::maxPrecision : type.precision;
    if (decimals > type.scale || digits >= powerOfTen(precision - type.scale + decimals)) {
        return {};
    }
    return Value::number((negative ? -digits : digits) * powerOfTen(type.scale - decimals));
}

Reading readNamedFloat(std::string_view text) {
    const std::string name = nameKey(text);
    if (name == "nan") {
        return Value::real(std::numeric_limits<double>::quiet_NaN());
    }
    if (name == "infinity" || name == "-infinity" || name == "inf" || name == "-inf") {
        return Value::real(std::numeric_limits<double>::infinity() * (name[0] == '-' ? -1 : 1));
    }
    return Reading::refused(notANumber);
}

} // namespace

Int128 powerOfTen(int exponent) {
    static constexpr auto powers = [] {
        std::array<Int128, Type::maxPrecision + 1> table{1};
        for (std::size_t at = 1; at < table.size(); ++at) {
            table[at] = table[at - 1] * 10;
        }
        return table;
    }();
    return powers[exponent];
}

Reading readNumber(std::string_view text, Type type, const Spelling& spelling, Arena& arena) {
    if (const Value plain = readPlain(text, type, spelling, arena); !plain.isNull()) {
        return plain;
    }
    const auto given = spelling.rules().decimalMark;
    std::optional<Number> number = parse(text, given.value_or('.'));
    if (!given) {
        const std::optional<Number> withComma = parse(text, ',');
        if (number && withComma && !number->sameAs(*withComma)) {
            const auto mark = settleMark(text, type, spelling);
            if (!mark) {
                return Reading::ambiguous("could have a decimal mark or a thousands mark, and the rest of the column "
                                          "does not settle it. Set the source's decimal_mark");
            }
            number = mark == '.' ? number : withComma;
        } else if (!number) {
            number = withComma;
        }
    }
    if (!number) {
        return type.kind == Kind::Float ? readNamedFloat(text) : Reading::refused(notANumber);
    }
    return asType(*number, type, arena);
}

std::optional<char> decimalMarkShownBy(std::string_view text) {
    if (text.find_first_of(".,") == std::string_view::npos) {
        return std::nullopt;
    }
    const bool point = parse(text, '.').has_value();
    return point == parse(text, ',').has_value() ? std::nullopt : std::optional(point ? '.' : ',');
}

bool isNumberWith(char decimalMark, std::string_view text) {
    return parse(text, decimalMark).has_value();
}

bool looksLikeNumber(std::string_view text) {
    return isNumberWith('.', text) || isNumberWith(',', text);
}

std::string_view currencyOf(std::string_view number) {
    const auto* sign = std::ranges::find_if(
        currencies, [&](auto currency) { return number.find(currency) != std::string_view::npos; });
    return sign == currencies.end() ? "" : *sign;
}

} // namespace mw
