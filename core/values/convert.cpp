#include "core/values/convert.h"

#include "core/base/fault.h"
#include "core/base/text.h"
#include "core/values/print.h"
#include "core/values/read_number.h"
#include "core/values/read_time.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace mw {
namespace {

Reading readBoolean(std::string_view text) {
    static constexpr std::array<std::string_view, 12> words{"false", "true", "f", "t", "no",  "yes",
                                                            "n",     "y",    "0", "1", "off", "on"};
    const auto* word = std::ranges::find(words, nameKey(text));
    return word == words.end() ? Reading::refused("is neither true nor false")
                               : Value::number((word - words.begin()) % 2);
}

const Spelling& spellingOf(const Field& field) {
    return field.spelling ? *field.spelling : Spelling::standard();
}

/// Goes by way of the shortest text, so that 0.1 stays 0.1 and whatever would be rounded is refused.
Reading convertNumber(Value value, Type from, Type to, Arena& arena) {
    const auto shortest = [&](Value number, Type type) {
        return readNumber(print(number, type), {Kind::Decimal}, Spelling::standard(), arena);
    };
    const Reading exact = shortest(value, from.kind == Kind::Boolean ? Type{Kind::Integer} : from);
    if (exact.fault != nullptr) {
        return exact;
    }
    const Reading converted = readValue(exact.value.text(), to, Spelling::standard(), arena);
    if (to.kind == Kind::Float && converted.fault == nullptr &&
        shortest(converted.value, to).value.text() != exact.value.text()) {
        return Reading::refused("has more digits than a float holds");
    }
    return converted;
}

} // namespace

bool isHeldAlike(Type from, Type to) {
    return from == to || (from.isHeldAsText() && to.isTextual()) ||
           (from.kind == Kind::Date && to.kind == Kind::Timestamp) ||
           (from.kind == Kind::Boolean && to.kind == Kind::Integer) ||
           (from.precision > 0 && from.scale == to.scale && from.precision <= to.precision);
}

Reading readValue(std::string_view text, Type type, const Spelling& spelling, Arena& arena) {
    // One object and one return, so that it is made in the caller's place: a copy would stall on its fresh bytes.
    Reading reading = type.isTextual()  ? arena.text(text)
                      : type.isTime()   ? readTime(text, type, spelling)
                      : type.isNumber() ? readNumber(text, type, spelling, arena)
                                        : readBoolean(text);
    if (reading.fault != nullptr && trimmed(text).empty()) {
        reading = Value();
    }
    return reading;
}

Reading readConstant(std::string_view text, Type type, Arena& arena) {
    static const Spelling spelling({.decimalMark = '.', .assumesUtc = true});
    return readValue(text, type, spelling, arena);
}

Reading convertValue(Value value, const Field& from, Type to, Arena& arena) {
    if (value.isNull() || isHeldAlike(from.type, to)) {
        return value;
    }
    if (from.type.isTextual()) {
        return readValue(value.text(), to, spellingOf(from), arena);
    }
    if (from.type.isTime() || to.isTextual()) {
        return readValue(print(value, from.type), to, Spelling::standard(), arena);
    }
    if (from.type.kind == Kind::Integer && to.precision > 0) {
        const Int128 bound = powerOfTen(to.precision - to.scale);
        if (-bound < value.number() && value.number() < bound) {
            return Value::number(value.number() * powerOfTen(to.scale));
        }
    }
    return convertNumber(value, from.type, to, arena);
}

Column convertColumn(const Batch& batch, std::size_t column, const Field& from, Type to, Arena& arena,
                     Refusals& refusals) {
    const Column values = batch.columns[column];
    if (isHeldAlike(from.type, to)) {
        return values;
    }
    Value* converted = arena.column(batch.rows);
    const Spelling& spelling = spellingOf(from);
    const bool fromText = from.type.isTextual();
    for (std::size_t row = 0; row < batch.rows; ++row) {
        const Reading reading = fromText && !values[row].isNull() ? readValue(values[row].text(), to, spelling, arena)
                                                                  : convertValue(values[row], from, to, arena);
        converted[row] = reading.value;
        if (reading.fault != nullptr) {
            std::string reason = fmt::format("{} is read as {}, and {} {}", printable(from.name), to.name(),
                                             quote(print(values[row], from.type)), reading.fault);
            if (reading.isAmbiguous) {
                throw Failure(batch.origin(row).prefix() + reason + ".");
            }
            refusals.add(row, std::move(reason));
        }
    }
    return converted;
}

} // namespace mw
