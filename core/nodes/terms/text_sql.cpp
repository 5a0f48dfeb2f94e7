// The functions on text, as SQL. A dialect's patterns get counts that are neither negative nor huge.
#include "core/base/limits.h"
#include "core/nodes/terms/sql_call.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw {

using namespace sql;

namespace {

/// More characters than any text has.
constexpr int farthest = 1'000'000'000;

Expr lengthOf(const Expr& text) {
    return sql::call("length", integerType, {text});
}

Expr bounded(const SqlCall& call, const Expr& count, int least = 0) {
    if (const auto known = integerIn(count)) {
        return number(std::clamp<std::int64_t>(*known, least, farthest));
    }
    const Expr kept = call.kept(count);
    return call.kept(
        sql::call("count of characters", integerType, {cases({kept<least, least, kept> farthest, farthest, kept})}));
}

/// Of integers of any size.
Expr sumOf(const Exprs& added, const Expr& less) {
    Expr sum = 0;
    const auto isSmall = [](const Expr& part) { return isOutside(part, -farthest, farthest).isAlways(false); };
    if (std::ranges::all_of(added, isSmall) && isSmall(less)) {
        for (const Expr& part : added) {
            sum = plus(sum, part);
        }
        return plus(sum, times(less, -1));
    }
    sum = widened(added[0], wideIntegerType);
    for (const Expr& part : std::span(added).subspan(1)) {
        sum = sql::call("{0} + {1}", wideIntegerType, {sum, part});
    }
    return sql::call("{0} - {1}", wideIntegerType, {sum, less});
}

Expr first(const SqlCall& call, const Expr& text, const Expr& count) {
    return sql::call("left", textType, {text, bounded(call, count)});
}

Expr after(const SqlCall& call, const Expr& text, const Expr& count) {
    const Expr skipped = bounded(call, count);
    return integerIn(skipped) == 0 ? text : sql::call("substr", textType, {call.kept(text), skipped});
}

Expr substring(const SqlCall& call) {
    if (call.typeOf(1).isTextual()) {
        return firstGroupSql(call);
    }
    if (call.size() == 2) {
        return after(call, call[0], sumOf({call[1]}, 1));
    }
    return iif(call.unless(isBelow(call[2], 0), "has a negative count"),
               after(call, first(call, call[0], sumOf({call[1], call[2]}, 1)), sumOf({call[1]}, 1)));
}

Expr leftPart(const SqlCall& call) {
    return first(call, call[0], iif(isBelow(call[1], 0), plus(lengthOf(call[0]), call[1]), call[1]));
}

Expr rightPart(const SqlCall& call) {
    const Expr isFromStart = isBelow(call[1], 0);
    return isFromStart.isAlways(false) ? sql::call("right", textType, {call[0], bounded(call, call[1])})
                                       : after(call, call[0], sumOf({iif(isFromStart, 0, lengthOf(call[0]))}, call[1]));
}

Expr joinedStrictly(const Exprs& texts) {
    Exprs known;
    std::ranges::transform(texts, std::back_inserter(known), isKnown);
    return iif(allOf(known), concat(texts));
}

Expr overlay(const SqlCall& call) {
    const Expr count = call.size() > 3 ? call[3] : lengthOf(call[1]);
    const Expr isPlaced = call.unless(isBelow(call[2], 1), "has a negative count");
    return iif(isPlaced, joinedStrictly({call.kept(first(call, call[0], sumOf({call[2]}, 1))), call[1],
                                         call.kept(after(call, call[0], sumOf({call[2], count}, 1)))}));
}

Expr isShort(const SqlCall& call, const Expr& isLong) {
    return call.unless(isLong, fmt::format("is longer than {} MB", limits::madeTextBytes / limits::megabyte));
}

Expr padded(const SqlCall& call) {
    const Expr fill = call.size() > 2 ? call[2] : " ";
    const Expr fits = isShort(call, !isBelow(call[1], limits::madeTextBytes + 1) && fill != "");
    const Expr length = bounded(call, call[1]);
    return cases({fill == "", sql::call("left", textType, {call[0], length}), fits,
                  sql::call(call.name(), textType, {call[0], length, fill})});
}

Expr repeated(const SqlCall& call) {
    const Expr count = bounded(call, call[1]);
    const Expr bytes =
        sql::call("product of integers", integerType, {sql::call("octet_length", integerType, {call[0]}), count});
    return iif(isShort(call, bytes > number(limits::madeTextBytes)), sql::call("repeat", textType, {call[0], count}));
}

Expr trimmedOf(const SqlCall& call) {
    return call.size() == 1 ? call.direct() : sql::call(call.name() + " characters", textType, call.values());
}

/// Where a boolean is t or f.
Exprs textsOf(const SqlCall& call, std::size_t start) {
    Exprs texts;
    for (const Expr& value : std::span(call.values()).subspan(start)) {
        texts.push_back(value.type() == booleanType ? cases({value, "t", !value, "f"}) : asText(value));
    }
    return texts;
}

Expr withoutNulls(const SqlCall& call) {
    Exprs texts = textsOf(call, 0);
    std::ranges::transform(texts, texts.begin(), [](const Expr& text) { return coalesce({text, ""}); });
    return concat(texts);
}

Expr separated(const SqlCall& call) {
    return iif(isKnown(call[0]),
               call.size() == 1 ? "" : sql::call("concat_ws", textType, Exprs{asText(call[0])} + textsOf(call, 1)));
}

Expr character(const SqlCall& call) {
    const Expr isOne =
        call.unless(isOutside(call[0], 1, 0x10FFFF) || !isOutside(call[0], 0xD800, 0xDFFF), "is not a character");
    return iif(isOne, call.direct());
}

Expr tested(const SqlCall& call) {
    return test(call.name(), call.values());
}

} // namespace

SqlFunctions textSql() {
    return {{"||",
             [](const SqlCall& call) {
                 Exprs texts;
                 Expr areKnown = true;
                 for (const Expr& value : call.values()) {
                     texts.push_back(asText(value));
                     areKnown = areKnown && isKnown(value);
                 }
                 return iif(areKnown, concat(texts));
             }},
            {"concat", withoutNulls},
            {"concat_ws", separated},
            {"trim", trimmedOf},
            {"ltrim", trimmedOf},
            {"rtrim", trimmedOf},
            {"substr", substring},
            {"substring", substring},
            {"left", leftPart},
            {"right", rightPart},
            {"lpad", padded},
            {"rpad", padded},
            {"overlay", overlay},
            {"repeat", repeated},
            {"split_part",
             [](const SqlCall& call) {
                 return iif(call.unless(call[2] == 0, "asks for part 0, and the first is 1"),
                            sql::call("split_part", textType, {call[0], call[1], bounded(call, call[2], -farthest)}));
             }},
            {"chr", character},
            {"starts_with", tested},
            {"ends_with", tested},
            {"is_spaces", tested}};
}

} // namespace mw
