// Casts and conversions as SQL, with the meaning that core/expr/cast gives them.
#include "core/engine/pushdown/conversions.h"
#include "core/expr/cast.h"
#include "core/nodes/terms/sql_call.h"
#include "core/values/convert.h"
#include "core/values/plain_decimal.h"
#include "core/values/spelling.h"

namespace mw {

using namespace sql;

namespace {

Expr fromExact(const SqlCall& call, const Expr& number, int wholeDigits) {
    const Type to = call.type();
    if (to == floatType || to.isFreeDecimal()) {
        return to == floatType ? sql::call("as float", to, {number}) : widened(number, to);
    }
    if (to == booleanType) {
        return number != 0;
    }
    const Expr rounded = roundedSql(number, to.scale);
    const bool isRounded = rounded.id() != number.id();
    if (to != integerType || call.term().form == Term::Form::Cast) {
        return fittedSql(call, rounded, wholeDigits + (isRounded ? 1 : 0));
    }
    const Expr isWhole = !isRounded || call.unless(rounded != number, whyUnreadable("0.5", to));
    return iif(isWhole, fittedSql(call, number, wholeDigits, whyUnreadable(std::string(Type::maxPrecision, '9'), to)));
}

Expr fromFloat(const SqlCall& call) {
    const Type to = call.type();
    const int digits = wholeDigitsAtMost(*call.term().arguments[0]);
    const Expr isFinite = call.unless(test("not finite", {call[0]}), "is not a finite number");
    if (to != integerType) {
        return fromExact(call, call.kept(iif(isFinite, sql::call("float as decimal", freeDecimalType, {call[0]}))),
                         digits);
    }
    const Expr fits = call.unless(call[0] < literal("-9223372036854775808", floatType) ||
                                      call[0] >= literal("9223372036854775808", floatType),
                                  "is too large for the type integer");
    return iif(isFinite && fits, widened(sql::call("round", floatType, {call[0], 0}), to));
}

Expr fromText(const SqlCall& call) {
    const Type to = call.type();
    if (to == intervalType) {
        call.refuseJob("cannot read an interval from text that may change. Multiply a constant interval by a number");
    }
    const bool rounds = call.term().form == Term::Form::Cast;
    const Type finer = to.isFreeDecimal() || (rounds && to.precision > 0) ? decimalAsWritten
                       : rounds && to == dateType                         ? timestampType
                                                                          : to;
    const auto [value, isUnreadable] = readSql(call, call[0], call.term().arguments[0]->field, finer);
    const Expr read = iif(call.unless(isUnreadable, whyUnreadable("x", to)), value);
    return finer == to || to.isFreeDecimal() ? read
           : to == dateType                  ? sql::call("day of", to, {read})
                                             : fromExact(call, call.kept(read), Type::maxPrecision + 1);
}

} // namespace

std::string whyUnreadable(std::string_view sample, Type type) {
    Arena arena;
    return readValue(sample, type, Spelling::standard(), arena).fault;
}

std::pair<Expr, Expr> readSql(const SqlCall& call, const Expr& text, const Field& from, Type to) {
    Field named = from;
    named.name = from.name.empty() ? sql::nameOf(text) : from.name;
    SqlRefusals refusals;
    const Expr value = convert(call.node(), text, named, to, refusals);
    return {call.kept(value), call.kept(refusals.any())};
}

Expr castSql(const SqlCall& call) {
    const Type from = call.typeOf(0);
    const Type to = call.type();
    if (to.isTextual()) {
        const auto length = static_cast<std::int64_t>(call.term().cast.length);
        return length > 0 ? sql::call("left", textType, {call.kept(asText(call[0])), number(length)}) : asText(call[0]);
    }
    if (from == to) {
        return call.interval(call.months(0), call[0]);
    }
    if (from.isTextual()) {
        return fromText(call);
    }
    if (from.isTime()) {
        return to == dateType ? sql::call("day of", to, {call[0]}) : widened(call[0], to);
    }
    if (from == floatType) {
        return fromFloat(call);
    }
    return keepsValues(from, to) ? widened(call[0], to)
                                 : fromExact(call, from == booleanType ? widened(call[0], integerType) : call[0],
                                             wholeDigitsAtMost(*call.term().arguments[0]));
}

} // namespace mw
