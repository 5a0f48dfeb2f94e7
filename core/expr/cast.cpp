#include "core/expr/cast.h"

#include "core/expr/decimal.h"
#include "core/expr/interval.h"
#include "core/values/convert.h"
#include "core/values/plain_decimal.h"
#include "core/values/print.h"
#include "core/values/read_time.h"
#include "core/values/spelling.h"

namespace mw {
namespace {

constexpr Type freeDecimal{Kind::Decimal};

/// For text that has more decimals than its type, or a time of day where a date has none.
Reading rounded(std::string_view text, const Spelling& spelling, Room room) {
    const Reading finer =
        readValue(text, room.type.isTime() ? Type{Kind::Timestamp} : freeDecimal, spelling, room.arena);
    if (finer.fault != nullptr) {
        return finer;
    }
    return room.type.isTime() ? timeAs(finer.value.integer(), room.type)
                              : exact::convert({finer.value, freeDecimal}, room);
}

Reading fromText(std::string_view text, const Term& term, const Spelling& spelling, Room room) {
    Reading reading =
        room.type == intervalType
            ? Interval::parse(text).value()
            : readValue(text, room.type.isFreeDecimal() ? decimalAsWritten : room.type, spelling, room.arena);
    if (reading.fault != nullptr && !reading.isAmbiguous && term.form == Term::Form::Cast &&
        (room.type.precision > 0 || room.type.kind == Kind::Date)) {
        reading = rounded(text, spelling, room);
    }
    return reading;
}

Reading cast(Value value, const Term& term, const Field& from, Room room) {
    const Type to = room.type;
    if (to.kind == Kind::Text) {
        const Value text = from.type.isHeldAsText() ? value : room.arena.text(print(value, from.type));
        return term.cast.length > 0 ? Value::text(firstCharacters(text.text(), term.cast.length)) : text;
    }
    if (from.type == to) {
        return value;
    }
    if (from.type.isTextual()) {
        return fromText(value.text(), term, from.spelling ? *from.spelling : Spelling::standard(), room);
    }
    if (from.type.isTime()) {
        return timeAs(value.integer(), to);
    }
    if (from.type.kind == Kind::Float) {
        return exact::fromFloat(value.real(), room);
    }
    const Exact number{value, from.type.kind == Kind::Boolean ? Type{Kind::Integer} : from.type};
    if (to.kind == Kind::Float || to.kind == Kind::Boolean) {
        return to.kind == Kind::Float ? Value::real(exact::toFloat(number)) : Value::number(exact::sign(number) != 0);
    }
    const bool wouldRound = to.kind == Kind::Integer && term.form == Term::Form::Conversion;
    return wouldRound ? convertValue(value, from, to, room.arena) : exact::convert(number, room);
}

} // namespace

bool canCast(Type from, Type to) {
    if (from == intervalType || to == intervalType) {
        return from == to || from == Type() || from.kind == Kind::Text;
    }
    const auto isCountable = [](Type type) { return isExact(type) || type.kind == Kind::Boolean; };
    return from.isTextual() || to.isTextual() || (from.isTime() && to.isTime()) || (from.isNumber() && to.isNumber()) ||
           (isCountable(from) && isCountable(to));
}

bool keepsValues(Type from, Type to) {
    return to != intervalType && isHeldAlike(from, to);
}

void castRows(const Invocation& call) {
    const Term& term = call.term;
    const Field& from = term.arguments[0]->field;
    const Room room{term.type(), call.frame.arena};
    const Values& values = call.arguments[0];
    for (const std::uint32_t row : call.rows) {
        call.out[row] = {};
        std::string_view why;
        RowFault thrown;
        try {
            const Reading reading = values[row].isNull() ? Value() : cast(values[row], term, from, room);
            if (reading.isAmbiguous) {
                throw Failure(call.frame.batch.origin(row).prefix() +
                              call.frame.reason(term, call.arguments, row, reading.fault) + '.');
            }
            call.out[row] = reading.value;
            why = reading.fault != nullptr ? reading.fault : "";
        } catch (const RowFault& fault) {
            thrown = fault;
            why = thrown.why;
        }
        if (!why.empty() && !term.cast.isTry) {
            call.refuse(row, why);
        }
    }
}

std::string_view firstCharacters(std::string_view text, std::size_t count) {
    if (count >= text.size()) {
        return text;
    }
    std::size_t end = 0;
    for (; end < text.size(); ++end) {
        if ((text[end] & 0xC0) != 0x80 && count-- == 0) {
            break;
        }
    }
    return text.substr(0, end);
}

} // namespace mw
