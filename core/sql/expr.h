// An expression of the query tree. It says what is meant, and a dialect says how that is written.
#pragma once

#include "core/values/type.h"

#include <memory>

namespace mw::sql {

struct ExprNode;
struct Relation;

inline constexpr Type textType{Kind::Text};
inline constexpr Type integerType{Kind::Integer};
inline constexpr Type booleanType{Kind::Boolean};

/// A handle to a node that never changes. A default one is absent.
class Expr {
public:
    Expr() = default;
    explicit Expr(std::shared_ptr<const ExprNode> node) : node_(std::move(node)) {}
    Expr(bool value);
    Expr(int number);
    Expr(const char* text);
    Expr(const std::string& text);

    bool isGiven() const { return node_ != nullptr; }
    const ExprNode* operator->() const { return node_.get(); }
    /// What tells one column from another.
    const ExprNode* id() const { return node_.get(); }
    Type type() const;
    bool isLiteral() const;
    /// These three are known from the tree alone.
    bool isAlwaysNull() const;
    bool isAlways(bool truth) const;
    bool isNeverNull() const;

private:
    std::shared_ptr<const ExprNode> node_;
};

using Exprs = std::vector<Expr>;

struct SortKey {
    /// `Any` is for values that are never null, or whose nulls need only stay together.
    enum class Nulls { Any, First, Last };

    Expr value;
    bool isDescending = false;
    Nulls nulls = Nulls::Any;
};

using SortKeys = std::vector<SortKey>;

struct Window {
    Exprs partition;
    SortKeys order;
    /// An aggregate sees the whole partition, and not only the rows up to this one.
    bool isWhole = false;

    Window whole() const { return {partition, order, true}; }
};

struct ExprNode {
    enum class Form {
        Literal,
        Verbatim,
        Parameter,
        Column,
        Call,
        /// A call that is a condition. Some dialects cannot use one as a value, nor a value as one.
        Test,
        And,
        Or,
        Not,
        /// Each condition and its result, and then the result otherwise.
        Case,
        /// Its argument over a window.
        Over,
        /// Its argument, a column of `relation`, which has one row at most.
        Scalar,
    };

    Form form = Form::Literal;
    Type type;
    /// Of a column, a parameter or a dialect's pattern.
    std::string name;
    /// Of a literal or a parameter, in the output spelling.
    std::optional<std::string> value;
    /// A column has what it is worked out from; in a union, that for each branch.
    Exprs arguments;
    bool isNeverNull = false;
    Window window;
    /// Whose column it is.
    std::weak_ptr<Relation> owner;
    std::shared_ptr<Relation> relation;
};

Expr literal(std::optional<std::string> value, Type type);
Expr null(Type type);
Expr truth(bool value);
Expr number(std::int64_t value);
/// A script declares it at its top. A run writes `value` in its place.
Expr parameter(std::string name, Type type, std::optional<std::string> value);

/// `name` is looked up among the dialect's patterns, first as "name:kind" with the kind of the first argument. A name
/// with a bracket or a brace in it is itself the pattern, unless the dialect has another for it.
Expr call(std::string name, Type type, Exprs arguments = {});
Expr test(std::string name, Exprs arguments);
/// A piece of SQL that the database has given, such as the name of a type.
Expr verbatim(std::string sql);
/// The same value, known not to be null. Only an outer join can make that untrue of a column.
Expr neverNull(const Expr& value);
/// Fails the statement with this message wherever it is evaluated.
Expr failure(const Expr& message, Type type);
/// To a type that holds every value of its own. Nothing is written if the type stays the same.
Expr widened(const Expr& value, Type type);

Expr operator&&(const Expr& left, const Expr& right);
Expr operator||(const Expr& left, const Expr& right);
Expr operator!(const Expr& condition);
Expr allOf(const Exprs& conditions);
Expr anyOf(const Exprs& conditions);

/// Text is compared by code point, whatever the collation.
Expr operator==(const Expr& left, const Expr& right);
Expr operator!=(const Expr& left, const Expr& right);
Expr operator<(const Expr& left, const Expr& right);
Expr operator<=(const Expr& left, const Expr& right);
Expr operator>(const Expr& left, const Expr& right);
Expr operator>=(const Expr& left, const Expr& right);
/// Of integers that do not overflow.
Expr operator+(const Expr& left, const Expr& right);
Expr operator-(const Expr& left, const Expr& right);
Expr operator*(const Expr& left, const Expr& right);

/// None of these is ever null.
Expr isNull(const Expr& value);
Expr isKnown(const Expr& value);
Expr isTrue(const Expr& condition);
/// Null equals null.
Expr differ(const Expr& left, const Expr& right);
Expr differ(const Exprs& left, const Exprs& right);
/// In a form that a database can join by.
Expr keysMatch(const Exprs& left, const Exprs& right, bool matchesNulls);

/// Conditions and results in turn, and perhaps a result otherwise.
Expr cases(const Exprs& branches);
Expr iif(const Expr& condition, const Expr& then, const Expr& otherwise = {});
Expr coalesce(const Exprs& values);
/// Of two values that are not null.
Expr lesser(const Expr& left, const Expr& right);
Expr greater(const Expr& left, const Expr& right);
/// Texts end to end. None may be null.
Expr concat(const Exprs& texts);
/// A time without what is finer than that many digits after the second.
Expr fractionCut(const Expr& time, int digits);
/// In the output spelling.
Expr asText(const Expr& value);

Expr countRows();
Expr countWhere(const Expr& condition);
Expr minOf(const Expr& value);
Expr maxOf(const Expr& value);

/// Constants are left out of the window.
Expr over(const Expr& function, const Window& window);
Expr rowNumber(const Window& window);
Expr lag(const Expr& value, const Window& window, const Expr& atStart = {});
Expr lead(const Expr& value, const Window& window);
Expr firstValue(const Expr& value, const Window& window);

SortKeys ascending(const Exprs& values);
SortKeys reversed(SortKeys keys);
Exprs valuesOf(const SortKeys& keys);

template <typename Item>
std::vector<Item> operator+(std::vector<Item> left, const std::vector<Item>& right) {
    left.insert(left.end(), right.begin(), right.end());
    return left;
}

} // namespace mw::sql
