#include "core/engine/pushdown/conversions.h"

#include "core/base/text.h"
#include "core/values/convert.h"
#include "core/values/plain_decimal.h"
#include "core/values/print.h"
#include "core/values/spelling.h"

#include <fmt/core.h>

namespace mw {

using namespace sql;

namespace {

constexpr Type freeDecimal{Kind::Decimal};
constexpr const char* plainDay =
    "(([0-9]{3}[1-9]|[0-9]{2}[1-9]0|[0-9][1-9]00|[1-9]000)-((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-("
    "29|30)"
    "|(0[13578]|1[02])-31)|([0-9]{2}(0[48]|[2468][048]|[13579][26])|(0[48]|[2468][048]|[13579][26])00)-02-29)";
constexpr const char* plainClock = "[ T]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]{1,6})?)?";

/// In the engine's own words.
std::string whyNot(std::string_view sample, Type type) {
    Arena arena;
    return readValue(sample, type, Spelling::standard(), arena).fault;
}

Expr reasonFor(const Expr& value, const Field& from, Type to, const std::string& why) {
    return concat(
        {fmt::format("{} is read as {}, and ", printable(from.name), to.name()), quotedValue(value), ' ' + why});
}

/// A regular expression for the texts that SQL's CAST reads as Mapwright does.
std::string plainSpellings(Type type, const Spelling::Rules& rules) {
    if (type.isTime()) {
        return type.kind == Kind::Date ? fmt::format("{}([ T]00:00(:00)?)?", plainDay)
               : type.kind == Kind::Timestamp
                   ? fmt::format("{}({})?", plainDay, plainClock)
                   : fmt::format("{}{}(Z|[+-](0[0-9]|1[0-3])(:[0-5][0-9])?)", plainDay, plainClock);
    }
    const int whole = type.kind == Kind::Integer ? 18 : type.precision > 0 ? type.precision - type.scale : 38;
    const int decimals = type.kind == Kind::Integer ? 0 : type.precision > 0 ? type.scale : 38;
    std::string digits = whole == 0 ? "-?0" : fmt::format("-?[0-9]{{1,{}}}", whole);
    if (decimals == 0) {
        return digits;
    }
    if (rules.decimalMark || rules.favoursPoint) {
        return fmt::format("{}([{}][0-9]{{1,{}}})?", digits, rules.decimalMark.value_or('.'), decimals);
    }
    // Before three digits, the point could be a thousands mark.
    return fmt::format("{}([.]([0-9]{{1,{}}}{}))?", digits, std::min(decimals, 2),
                       decimals > 3 ? fmt::format("|[0-9]{{4,{}}}", decimals) : "");
}

Expr readBoolean(const Expr& text, const Field& from, SqlRefusals& refusals) {
    const Expr word = call("lower({0})", textType, {call("trimmed", textType, {text})});
    const Expr yes = test("among words", {word, verbatim("'true', 't', 'yes', 'y', '1', 'on'")});
    const Expr no = test("among words", {word, verbatim("'false', 'f', 'no', 'n', '0', 'off'")});
    refusals.add(call("characters", integerType, {word}) > 0 && !yes && !no,
                 reasonFor(text, from, booleanType, whyNot("x", booleanType)));
    return cases({yes, true, no, false});
}

Expr readText(const Expr& text, const Field& from, Type to, SqlRefusals& refusals) {
    if (to.kind == Kind::Boolean) {
        return readBoolean(text, from, refusals);
    }
    const Spelling::Rules& rules = (from.spelling ? *from.spelling : Spelling::standard()).rules();
    if (to.isTime() && !rules.format.empty()) {
        failJob(fmt::format(
            "SQL cannot read {} by the format {}. Read it with to_date in a derive, or run the job locally.",
            quote(from.name), quote(rules.format)));
    }
    const Expr isPlain = test("plain", {null(to), text, "^" + plainSpellings(to, rules) + '$'});
    const Expr isBlank = !isTrue(call("characters", integerType, {call("trimmed", textType, {text})}) > 0);
    const Expr isHopeless = !test("has figures", {text});
    const Expr doubt =
        reasonFor(text, from, to,
                  "is not in a plain spelling, so SQL cannot tell what it means. Correct it, or run the job locally");
    refusals.add(cases({isPlain || isBlank, 0, isHopeless, 1, failure(doubt, integerType)}) == 1,
                 reasonFor(text, from, to, whyNot("x", to)));
    const Expr pointed =
        rules.decimalMark == ',' && to.isNumber() ? call("replace({0}, ',', '.')", textType, {text}) : text;
    const Expr value = iif(isPlain, call("read", to, {null(to), pointed}));
    return to == freeDecimal ? call("shortest", to, {value}) : value;
}

Expr convertNumber(const Expr& value, const Field& from, Type to, SqlRefusals& refusals) {
    const auto refuse = [&](const Expr& when, const std::string& why) {
        refusals.add(when, reasonFor(value, from, to, why));
        return !when;
    };
    const Expr number = from.type.kind == Kind::Boolean ? widened(value, integerType) : value;
    if (to.kind == Kind::Boolean) {
        return iif(refuse(number != 0 && number != 1, whyNot("2", to)), number == 1);
    }
    if (to.kind == Kind::Float) {
        constexpr int safeDigits = 15;
        const Expr real = widened(number, to);
        return from.type.precision > 0 && from.type.precision <= safeDigits
                   ? real
                   : iif(refuse(call("exact decimal", freeDecimal, {real}) != number,
                                "has more digits than a float holds"),
                         real);
    }
    const bool isFloat = from.type.kind == Kind::Float;
    const Expr isFinite = refuse(isFloat && test("not finite", {number}), whyNot("x", to));
    const Expr exact = isFloat ? iif(isFinite, call("exact decimal", freeDecimal, {number})) : number;
    if (to.isFreeDecimal()) {
        return call("shortest", to, {widened(exact, to)});
    }
    const bool isInteger = to.kind == Kind::Integer;
    const bool keepsScale = !exact.type().isFreeDecimal() && exact.type().scale <= to.scale;
    const Expr isExact =
        refuse(!keepsScale && call("round({0}, " + std::to_string(to.scale) + ')', exact.type(), {exact}) != exact,
               whyNot("0." + std::string(to.scale + 4, '1'), to));
    const std::string most = isInteger ? "9223372036854775807"
                                       : '0' + std::string(to.precision - to.scale, '9') + (to.scale > 0 ? "." : "") +
                                             std::string(to.scale, '9');
    const Type bound = isInteger ? Type{Kind::Decimal, 19} : to;
    const Expr fits = refuse(exact > constantOf(most, bound) ||
                                 exact < constantOf(isInteger ? "-9223372036854775808" : '-' + most, bound),
                             whyNot('1' + std::string(Type::maxPrecision, '0'), to));
    return iif(isExact && fits, widened(exact, to));
}

/// Absent unless the text is a staged column.
Expr readByClient(Translation& node, const Expr& text, const Field& from, Type to, SqlRefusals& refusals) {
    const std::string key =
        fmt::format("{} {} {} {}", to.name(), to.scale, from.name, static_cast<const void*>(from.spelling.get()));
    const Expr reason =
        node.twin(text, "fault " + key, textType, [from, to](const Batch& batch, std::size_t column, Arena& arena) {
            Refusals refused;
            convertColumn(batch, column, from, to, arena, refused);
            Value* reasons = arena.filled(batch.rows, Value());
            refused.forEach([&](std::size_t row, const std::string& why) { reasons[row] = arena.text(why); });
            return reasons;
        });
    if (!reason.isGiven()) {
        return {};
    }
    refusals.add(isKnown(reason), reason);
    return node.twin(text, key, to, [from, to](const Batch& batch, std::size_t column, Arena& arena) {
        Refusals ignored;
        return convertColumn(batch, column, from, to, arena, ignored);
    });
}

} // namespace

Expr convert(Translation& node, const Expr& value, const Field& from, Type to, SqlRefusals& refusals) {
    if (value.isAlwaysNull()) {
        return null(to);
    }
    if (to.isTextual()) {
        return asText(value);
    }
    if (from.type.isTextual()) {
        const Expr read = readByClient(node, value, from, to, refusals);
        return read.isGiven() ? read : readText(value, from, to, refusals);
    }
    if (isHeldAlike(from.type, to)) {
        return widened(value, to);
    }
    if (!from.type.isTime()) {
        return convertNumber(value, from, to, refusals);
    }
    if (from.type.kind != Kind::Timestamp || to.kind != Kind::Date) {
        failJob(fmt::format("{} is {}, which has no exact {} in SQL. Give both one type.", quote(from.name),
                            from.type.name(), to.name()));
    }
    const Expr day = call("day of", to, {value});
    const Expr isWholeDay = widened(day, from.type) == value;
    refusals.add(!isWholeDay, reasonFor(value, from, to, whyNot("2000-01-01 12:00", to)));
    return iif(isWholeDay, day);
}

Expr withinLimits(const Expr& value, const ColumnLimits& limits, SqlRefusals& refusals) {
    if (value.isAlwaysNull()) {
        return value;
    }
    Expr stored = limits.isPadded   ? call("without padding", textType, {value})
                  : limits.isBinary ? call("as bytes", textType, {value})
                                    : value;
    const auto refuse = [&](const Expr& when, const char* why) {
        refusals.add(when, concat({limits.subject + ", and ", quotedValue(stored), std::string(" ") + why}));
    };
    if (limits.range) {
        refuse(stored < number(limits.range->first) || stored > number(limits.range->second), "is out of its range");
    }
    if (limits.characters) {
        refuse(call("characters", integerType, {stored}) > number(static_cast<std::int64_t>(*limits.characters)),
               "is too long");
    }
    if (limits.fraction) {
        refuse(fractionCut(stored, *limits.fraction) != stored, "would be rounded");
    }
    if (limits.decimals) {
        refuse(call("round({0}, " + std::to_string(*limits.decimals) + ')', stored.type(), {stored}) != stored,
               "would be rounded");
    }
    if (limits.isSingle) {
        refuse(!test("fits single", {stored}), "would be rounded");
    }
    if (limits.isUuid) {
        const Expr digits = call("translate({0}, {1}, '')", textType, {call("trimmed", textType, {stored}), "-{}"});
        const Expr isUuid = test("matches", {digits, "^[0-9a-fA-F]{32}$"});
        refuse(!isUuid, "is not a UUID");
        stored = iif(isUuid, call("as uuid", textType, {digits}), stored);
    }
    return value.isNeverNull() ? neverNull(stored) : stored;
}

Expr constantOf(Value value, Type type) {
    return literal(value.isNull() ? std::nullopt : std::optional(print(value, type)), type);
}

Expr constantOf(const std::optional<std::string>& text, Type type) {
    Arena arena;
    return constantOf(text ? readConstant(*text, type, arena).value : Value(), type);
}

} // namespace mw
