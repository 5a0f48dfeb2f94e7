// One function or cast on its way to SQL. It is taken apart into the few calls that each dialect has patterns for.
#pragma once

#include "core/nodes/terms/term_sql.h"

namespace mw {

inline constexpr Type freeDecimalType{Kind::Decimal};
inline constexpr Type floatType{Kind::Float};
inline constexpr Type dateType{Kind::Date};
inline constexpr Type timestampType{Kind::Timestamp};
/// Holds any integer, and does not overflow in arithmetic with another.
inline constexpr Type wideIntegerType{Kind::Decimal, 19};

class SqlCall {
public:
    SqlCall(TermSql& owner, const Term& term, sql::Exprs values)
        : owner_(owner), term_(term), values_(std::move(values)), rejects_(!term.cast.isTry) {}

    const Term& term() const { return term_; }
    Type type() const { return term_.type(); }
    const std::string& name() const { return term_.function->names[0]; }
    Translation& node() const { return owner_.node_; }

    /// The arguments, which are short enough to use several times.
    const sql::Exprs& values() const { return values_; }
    std::size_t size() const { return values_.size(); }
    const sql::Expr& operator[](std::size_t at) const { return values_[at]; }
    Type typeOf(std::size_t at) const { return term_.arguments[at]->type(); }
    /// The text of an argument that decides what SQL is written. Refuses the job unless it is a constant.
    std::string fixed(std::size_t at, std::string_view what) const;
    sql::Expr months(std::size_t at) const { return owner_.monthsOf(*term_.arguments[at]); }
    /// Gives an interval as the result.
    sql::Expr interval(const sql::Expr& months, const sql::Expr& micros) const;

    /// For a value that is used several times.
    sql::Expr kept(const sql::Expr& value) const { return owner_.kept(value); }
    /// Refuses the rows that have the fault and no null argument. Returns the condition of not having it.
    sql::Expr unless(const sql::Expr& fault, const std::string& why) const;
    /// The same call, but its faults refuse no row.
    SqlCall attempt() const;
    /// Refuses the job. `why` finishes the sentence "this part of the expression ...".
    [[noreturn]] void refuseJob(const std::string& why) const;
    /// The dialect's pattern of the function's own name.
    sql::Expr direct() const { return sql::call(name(), type(), values_); }

private:
    std::string spelling(const Term& part) const;

    TermSql& owner_;
    const Term& term_;
    sql::Exprs values_;
    bool rejects_;
};

/// By a function's own name. One that is not listed is `direct`.
using SqlFunctions = std::map<std::string, sql::Expr (*)(const SqlCall&), std::less<>>;

SqlFunctions comparisonSql();
SqlFunctions numberSql();
SqlFunctions textSql();
SqlFunctions patternSql();
SqlFunctions timeSql();
SqlFunctions formatSql();

/// substring with a pattern.
sql::Expr firstGroupSql(const SqlCall& call);
/// Of a Cast or a Conversion.
sql::Expr castSql(const SqlCall& call);
/// Reads text in the spellings that SQL can judge. Gives the value, and the condition that the text is not one.
std::pair<sql::Expr, sql::Expr> readSql(const SqlCall& call, const sql::Expr& text, const Field& from, Type to);
/// Why the engine does not read the sample as that type.
std::string whyUnreadable(std::string_view sample, Type type);
/// An exact number that has at most so many digits before its point, as the call's type.
sql::Expr fittedSql(const SqlCall& call, const sql::Expr& number, int wholeDigits, const std::string& why = {});
/// No fewer than the digits that its values have before the point.
int wholeDigitsAtMost(const Term& term);
/// The operators + - * and "sign -", where they have a time or an interval.
sql::Expr timeArithmeticSql(const SqlCall& call);
/// For comparing an interval.
sql::Expr lengthSql(const sql::Expr& months, const sql::Expr& micros);

/// Of a time that is not infinite, by a name that timeField takes.
sql::Expr fieldSql(const std::string& field, const sql::Expr& time);
/// The time, which refuses its row if it is infinite.
sql::Expr finiteSql(const SqlCall& call, const sql::Expr& time);
/// These refuse a row for which there is no such date or time.
sql::Expr dateSql(const SqlCall& call, const sql::Expr& year, const sql::Expr& month, const sql::Expr& day);
sql::Expr microsLaterSql(const SqlCall& call, const sql::Expr& time, const sql::Expr& micros);

/// Arithmetic on 64-bit integers that do not overflow. Constants are worked out.
std::optional<std::int64_t> integerIn(const sql::Expr& value);
sql::Expr plus(const sql::Expr& left, const sql::Expr& right);
sql::Expr times(const sql::Expr& value, std::int64_t factor);
sql::Expr quotient(const sql::Expr& value, std::int64_t divisor);
sql::Expr remainder(const sql::Expr& value, std::int64_t divisor);
sql::Expr isBelow(const sql::Expr& value, std::int64_t bound);
sql::Expr isOutside(const sql::Expr& value, std::int64_t least, std::int64_t most);
sql::Expr roundedSql(const sql::Expr& number, int decimals);

} // namespace mw
