// Functions between text and the other types, and hashes.
#include "core/expr/functions/arithmetic.h"
#include "core/expr/functions/time_picture.h"
#include "core/values/convert.h"
#include "core/values/plain_decimal.h"
#include "core/values/print.h"
#include "core/values/read_time.h"
#include "core/values/spelling.h"

#include <QCryptographicHash>

#include <algorithm>

namespace mw {
namespace {

/// A format such as FM9,990.00.
class NumberPicture {
public:
    static constexpr bool isPrepared = true;

    explicit NumberPicture(Text picture) : isBare_(picture.starts_with("FM") || picture.starts_with("fm")) {
        std::string places(picture.substr(isBare_ ? 2 : 0));
        std::ranges::replace(places, 'G', ',');
        std::ranges::replace(places, 'D', '.');
        const std::size_t point = places.find('.');
        whole_ = places.substr(0, point);
        decimals_ = point == Text::npos ? "" : places.substr(point + 1);
        if (whole_.find_first_not_of("09,") != Text::npos || decimals_.find_first_not_of("09") != Text::npos ||
            !whole_.ends_with('0') == !whole_.ends_with('9') || whole_[0] == ',' || places.ends_with('.') ||
            places.size() > Type::maxPrecision) {
            throw RowFault{"needs a format of 9, 0, commas and a point, as in 'FM9,990.00'"};
        }
    }

    std::string print(Exact number, Arena& arena) const {
        const Type type{Kind::Decimal, Type::maxPrecision, static_cast<int>(decimals_.size())};
        const Int128 units = exact::round(number, type.scale, Rounding::Nearest, {type, arena}).number();
        std::string digits = mw::print(Value::number(units < 0 ? -units : units), type);
        std::string fraction = decimals_.empty() ? "" : digits.substr(digits.find('.'));
        digits.resize(digits.size() - fraction.size());
        while (isBare_ && fraction.ends_with('0') && fraction.size() - 1 > decimals_.find_last_of('0') + 1) {
            fraction.pop_back();
        }
        digits = digits == "0" && fraction.size() > 1 ? "" : digits;
        std::string text;
        for (std::size_t left = whole_.size(); left > 0 && (!digits.empty() || left > whole_.find('0')); --left) {
            const std::size_t at = left - 1;
            text.insert(0, 1, whole_[at] == ',' ? ',' : digits.empty() ? '0' : digits.back());
            digits.resize(digits.size() - (whole_[at] == ',' || digits.empty() ? 0 : 1));
        }
        if (!digits.empty()) {
            throw RowFault{"has more digits than its format"};
        }
        text.insert(0, units < 0 ? "-" : "");
        return std::string(isBare_ ? 0 : whole_.size() + 1 - text.size(), ' ') + text + fraction;
    }

private:
    bool isBare_;
    std::string whole_;
    std::string decimals_;
};

/// Text with two meanings is a number or a date under either.
template <Kind Wanted>
Overload readsAs() {
    return {{{Takes::Anything}}, gives<Kind::Boolean>, [](const Invocation& call) {
                const Field& field = call.term.arguments[0]->field;
                call.forEachRow([&](std::size_t row) {
                    const Value value = call.arguments[0][row];
                    if (value.isNull() || !field.type.isTextual()) {
                        return value.isNull() ? value
                                              : Value::number(Wanted == Kind::Decimal ? field.type.isNumber()
                                                                                      : field.type.isTime());
                    }
                    const auto reads = [&](Kind kind) {
                        const Reading reading = convertValue(value, field, {kind}, call.frame.arena);
                        return reading.isAmbiguous || !reading.value.isNull();
                    };
                    return Value::number(reads(Wanted) || (Wanted == Kind::Timestamp && reads(Kind::TimestampTz)));
                });
            }};
}

bool fits(Text text, const TimePicture& picture) {
    try {
        picture.read(text);
        return true;
    } catch (const RowFault&) {
        return false;
    }
}

template <QCryptographicHash::Algorithm Algorithm>
Overload hashing() {
    return scalar([](Text text, Room room) {
        thread_local QCryptographicHash hash(Algorithm);
        hash.reset();
        hash.addData(QByteArrayView(text));
        const QByteArray digits = QByteArray::fromRawData(hash.resultView().data(), hash.resultView().size()).toHex();
        return room.arena.text({digits.data(), static_cast<std::size_t>(digits.size())});
    });
}

} // namespace

std::vector<Function> conversionFunctions() {
    return {
        {{"to_char"},
         "value, format",
         "A time or a number as text, as in 'DD Mon YYYY HH24:MI' or 'FM9,990.00'.",
         {scalar([](Time time, const TimePicture& picture) { return picture.print(time.value.integer()); }),
          scalar([](Exact number, const NumberPicture& picture, Room room) {
              return picture.print(number, room.arena);
          })}},
        {{"to_date"},
         "text, format",
         "The date that the text spells in that format.",
         {scalar([](Text text, const TimePicture& picture) { return timeAs(picture.read(text), {Kind::Date}); },
                 gives<Kind::Date>)}},
        {{"to_number"},
         "text, format",
         "The number in text that has a decimal point, and commas between its thousands.",
         {scalar(
             [](Text text, const NumberPicture& /*checked*/, Room room) {
                 const Reading reading = readValue(text, decimalAsWritten, Spelling::standard(), room.arena);
                 if (reading.fault != nullptr) {
                     throw RowFault{reading.fault};
                 }
                 return reading.value;
             },
             gives<Kind::Decimal>)}},
        {{"to_timestamp"},
         "text, format | seconds",
         "A timestamptz: from text in that format, taken as UTC, or from seconds since 1970.",
         {scalar([](Text text, const TimePicture& picture) { return picture.read(text); }, gives<Kind::TimestampTz>),
          scalar(
              [](Exact seconds, Room room) {
                  return inCalendar(
                      exact::round(seconds, 6, Rounding::Nearest, {decimalOf(Type::maxPrecision, 6), room.arena})
                          .number());
              },
              gives<Kind::TimestampTz>)}},
        {{"is_number"}, "value", "Whether it can be read as a number. Null for null.", {readsAs<Kind::Decimal>()}},
        {{"is_date"},
         "value[, format]",
         "Whether it can be read as a date or time, in that format if one is given. Null for null.",
         {readsAs<Kind::Timestamp>(),
          scalar([](Text text, const TimePicture& picture) { return fits(text, picture); })}},
        {{"md5"},
         "text",
         "The hash of its UTF-8, as 32 hexadecimal digits in lower case.",
         {hashing<QCryptographicHash::Md5>()}},
        {{"sha1"}, "text", "The SHA-1 of its UTF-8, as 40 hexadecimal digits.", {hashing<QCryptographicHash::Sha1>()}},
        {{"sha256"},
         "text",
         "The SHA-256 of its UTF-8, as 64 hexadecimal digits.",
         {hashing<QCryptographicHash::Sha256>()}},
        {{"sha512"},
         "text",
         "The SHA-512 of its UTF-8, as 128 hexadecimal digits.",
         {hashing<QCryptographicHash::Sha512>()}},
    };
}

} // namespace mw
