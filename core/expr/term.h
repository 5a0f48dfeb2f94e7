// An expression with its names resolved and its types settled. It is plain data.
#pragma once

#include "core/expr/syntax.h"
#include "core/values/schema.h"
#include "core/values/value.h"

namespace mw {

struct Function;
struct Overload;
struct Term;

using TermPtr = std::shared_ptr<const Term>;
using Terms = std::vector<TermPtr>;

struct Term {
    enum class Form {
        Literal,
        Parameter,
        Column,
        Total, ///< The result of an aggregate.
        Call,
        Cast,
        /// A cast that the analyst did not write, and that therefore never rounds or cuts.
        Conversion,
        /// Each condition and its result, and then the result otherwise.
        Case,
        And,
        Or,
        Coalesce,
        /// The first argument is among the others, which are constants in their order, without nulls.
        Among,
        /// Works out its first argument once, for each Shared of it in the second.
        Share,
        Shared,
    };

    Form form = Form::Literal;
    /// With the name of a column or parameter.
    Field field;
    Terms arguments;
    TextSpan span;
    /// Where it is the same for every row.
    std::optional<Value> constant;
    /// Of a column or a total.
    std::size_t place = 0;
    const Function* function = nullptr;
    const Overload* overload = nullptr;
    CastTarget cast;

    Type type() const { return field.type; }
    /// It takes the type that its place demands.
    bool isUntyped() const { return field.type == Type(); }
    bool isNull() const { return constant && constant->isNull(); }
};

inline std::string nameOf(Type type) {
    return type == intervalType ? "interval" : type.name();
}

inline bool isExact(Type type) {
    return type.kind == Kind::Integer || type.kind == Kind::Decimal;
}

/// Thrown by a function that has no result for a row. It finishes the sentence "this part of the expression ...".
struct RowFault {
    std::string why;
};

} // namespace mw
