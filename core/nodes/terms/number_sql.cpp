// Arithmetic and the functions on numbers, as SQL.
#include "core/base/limits.h"
#include "core/nodes/terms/sql_call.h"
#include "core/values/print.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw {

using namespace sql;

namespace {

constexpr int integerDigits = 19;
constexpr int decimalsAlwaysKept = 6;
constexpr int anyDigits = limits::decimalDigits;
constexpr const char* notReal = "has no result among the real numbers";
constexpr const char* beyondFloat = "is too large for the type float";

int digitsOf(const SqlCall& call, std::size_t at) {
    return wholeDigitsAtMost(*call.term().arguments[at]);
}

Expr asDecimal(const Expr& number) {
    return number.type() == integerType ? widened(number, wideIntegerType) : number;
}

/// The dialect fails the run where floats overflow.
Expr checked(const SqlCall& call, const Expr& result) {
    return sql::call("checked", floatType, {result, call[0], call.values().back()});
}

Expr isFinite(const Expr& real) {
    return !test("not finite", {real});
}

Expr isNonZero(const SqlCall& call, const Expr& divisor, const Expr& matters = true) {
    const bool isKnownNot = divisor.isLiteral() && divisor->value->find_first_not_of("-0.") != std::string::npos;
    return isKnownNot ? true : call.unless(divisor == 0 && matters, "divides by zero");
}

/// Of the operators + - and *.
Expr arithmetic(const SqlCall& call) {
    const Type type = call.type();
    if (!call.typeOf(0).isNumber() || !type.isNumber() || type == intervalType) {
        return timeArithmeticSql(call);
    }
    const std::string pattern = "{0} " + call.name() + " {1}";
    if (type == floatType) {
        return checked(call, sql::call(pattern, type, call.values()));
    }
    const bool multiplies = call.name() == "*";
    const int digits =
        multiplies ? digitsOf(call, 0) + digitsOf(call, 1) : std::max(digitsOf(call, 0), digitsOf(call, 1)) + 1;
    if (type == integerType && digits < integerDigits) {
        return sql::call(pattern, type, {sql::call("cast", type, {call[0]}), call[1]});
    }
    // Where a result could outgrow 38 digits, some databases give up decimals to make room.
    const bool isLong = type.isFreeDecimal() || type.precision == Type::maxPrecision;
    const Type exact = type == integerType ? Type{Kind::Decimal, Type::maxPrecision} : type;
    const Exprs both{asDecimal(call[0]), call[1]};
    const char* prefix = type.isFreeDecimal()                             ? "plain "
                         : multiplies && type.scale <= decimalsAlwaysKept ? "coarse "
                                                                          : "long ";
    return fittedSql(call, sql::call(isLong ? prefix + call.name() : pattern, exact, both), digits);
}

Expr negated(const SqlCall& call) {
    if (call.type() == intervalType) {
        return timeArithmeticSql(call);
    }
    const std::string pattern = call.name() == "abs" ? "abs({0})" : "-{0}";
    if (call.type() != integerType) {
        return sql::call(pattern, call.type(), call.values());
    }
    const Expr fits = digitsOf(call, 0) < integerDigits ||
                      call.unless(call[0] == number(INT64_MIN), "is too large for the type integer");
    return iif(fits, sql::call(pattern, integerType, {sql::call("cast", integerType, {call[0]})}));
}

Expr divided(const SqlCall& call) {
    if (call.type() == floatType) {
        return iif(isNonZero(call, call[1], !test("is nan", {call[0]})),
                   checked(call, sql::call("{0} / {1}", floatType, call.values())));
    }
    return iif(isNonZero(call, call[1]), call.direct());
}

Expr wholeQuotient(const SqlCall& call) {
    const Type type = call.type() == integerType ? wideIntegerType : call.type();
    return fittedSql(call, iif(isNonZero(call, call[1]), sql::call("div", type, {asDecimal(call[0]), call[1]})),
                     digitsOf(call, 0));
}

Expr leftOver(const SqlCall& call) {
    return iif(isNonZero(call, call[1]), sql::call("remainder", call.type(), call.values()));
}

Expr power(const SqlCall& call) {
    const Expr& base = call[0];
    const Expr& exponent = call[1];
    if (call.type() == floatType) {
        const Expr areFinite = isFinite(base) && isFinite(exponent);
        const Expr isReal =
            call.unless(base < 0 && sql::call("floor", floatType, {exponent}) != exponent && areFinite, notReal);
        return iif(isReal && call.unless(base == 0 && exponent < 0 && areFinite, beyondFloat),
                   checked(call, sql::call("power", floatType, call.values())));
    }
    const std::string tooLong = fmt::format("has more than {} digits", anyDigits);
    const Expr count = call.kept(sql::call("abs({0})", wideIntegerType, {asDecimal(exponent)}));
    const Expr isShort = call.unless(test("power is long", {base, count, anyDigits}), tooLong);
    const Expr raised = call.kept(iif(isShort, sql::call("exact power", freeDecimalType, {base, count})));
    const Expr fits = call.unless(sql::call("digits", integerType, {raised}) > anyDigits, tooLong);
    const Expr isInverse = isBelow(exponent, 0);
    return iif(fits && isNonZero(call, base, isInverse),
               iif(isInverse, sql::call("/", freeDecimalType, {1, raised}), raised));
}

Expr rounded(const SqlCall& call) {
    const Type type = call.type();
    if (call.size() == 1 && type == integerType) {
        return call[0];
    }
    if (call.size() == 1) {
        const Expr whole = sql::call(call.name(), type, {asDecimal(call[0]), 0});
        return type == floatType ? whole : fittedSql(call, whole, digitsOf(call, 0) + 1);
    }
    constexpr int farthest = 2 * anyDigits;
    const Expr decimals =
        cases({isBelow(call[1], -farthest), -farthest, !isBelow(call[1], farthest), farthest, call[1]});
    if (type == floatType) {
        const Expr digits = iif(call.unless(!isFinite(call[0]), "is not a finite number"),
                                sql::call("float as decimal", freeDecimalType, {call[0]}));
        return sql::call("as float", type,
                         {sql::call(call.name() + " freely", freeDecimalType, {call.kept(digits), decimals})});
    }
    const Expr number = asDecimal(call[0]);
    if (type.isFreeDecimal()) {
        return sql::call(call.name() + " freely", type, {number, decimals});
    }
    return fittedSql(call, sql::call(call.name(), number.type(), {number, decimals}), digitsOf(call, 0) + 1);
}

Expr logarithm(const SqlCall& call) {
    Expr isDefined = true;
    for (const Expr& value : call.values()) {
        isDefined = isDefined && call.unless(value <= 0, "needs a number above zero");
    }
    if (call.size() == 1) {
        return iif(isDefined, call.direct());
    }
    isDefined = isDefined && call.unless(call[0] == 1 && call[1] == 1, notReal);
    isDefined = isDefined && call.unless(call[0] == 1, beyondFloat);
    return iif(isDefined, sql::call("log to base", floatType, call.values()));
}

Expr exponential(const SqlCall& call) {
    const Expr fits = call.unless(call[0] > literal("709.782712893384", floatType) && isFinite(call[0]), beyondFloat);
    return cases({call[0] < literal("-745.1332191019411", floatType), literal("0", floatType), fits, call.direct()});
}

} // namespace

int wholeDigitsAtMost(const Term& term) {
    static const std::set<std::string> counts{"length", "octet_length", "strpos",      "ascii",
                                              "sign",   "date_part",    "regexp_count"};
    constexpr int countDigits = 10;
    const Type type = term.type();
    if (type != integerType) {
        return type.kind == Kind::Boolean ? 1 : type.precision > 0 ? type.precision - type.scale : anyDigits;
    }
    if (term.form == Term::Form::Literal) {
        return static_cast<int>(print(*term.constant, type).size());
    }
    return term.form == Term::Form::Call && counts.contains(term.function->names[0]) ? countDigits : integerDigits;
}

Expr fittedSql(const SqlCall& call, const Expr& number, int wholeDigits, const std::string& why) {
    const Type type = call.type();
    const int room = type == integerType ? integerDigits - 1 : type.precision - type.scale;
    const auto typed = [&](const Expr& value) { return sql::call("cast", type, {value}); };
    if (type.isFreeDecimal() || wholeDigits <= room) {
        return type.isFreeDecimal() ? widened(number, type) : typed(number);
    }
    const Expr kept = call.kept(number);
    const Expr beyond = type == integerType
                            ? isOutside(kept, INT64_MIN, INT64_MAX)
                            : sql::call("abs({0})", kept.type(), {asDecimal(kept)}) >
                                  literal((room == 0 ? "0" : std::string(room, '9')) + (type.scale > 0 ? "." : "") +
                                              std::string(type.scale, '9'),
                                          type);
    return iif(call.unless(beyond, why.empty() ? "is too large for the type " + type.name() : why), typed(kept));
}

SqlFunctions numberSql() {
    return {{"+", arithmetic},
            {"-", arithmetic},
            {"*", arithmetic},
            {"/", divided},
            {"%", leftOver},
            {"mod", leftOver},
            {"div", wholeQuotient},
            {"^", power},
            {"power", power},
            {"sign -", negated},
            {"abs", negated},
            {"sign +", [](const SqlCall& call) { return call[0]; }},
            {"round", rounded},
            {"trunc", rounded},
            {"floor", rounded},
            {"ceil", rounded},
            {"sqrt",
             [](const SqlCall& call) {
                 return iif(call.unless(call[0] < 0 && isFinite(call[0]), notReal), call.direct());
             }},
            {"exp", exponential},
            {"ln", logarithm},
            {"log", logarithm}};
}

} // namespace mw
