// An expression as it is written, before its names and types are known.
#pragma once

#include "core/base/fault.h"
#include "core/values/type.h"

namespace mw {

/// A length of time. Only expressions have it, so it is a Type that no column can have.
inline constexpr Type intervalType{Kind::Untyped, -1};

/// What a CAST asks for.
struct CastTarget {
    Type type;
    /// Of varchar(n), to which longer text is cut.
    std::size_t length = 0;
    /// A value that does not convert gives null.
    bool isTry = false;
};

struct Syntax {
    /// Operators, CASE and the like are calls too, of functions with names such as "+" and "case".
    enum class Form { Name, Parameter, Number, Text, Call, Cast, Star };

    Form form = Form::Call;
    std::string text;
    std::vector<Syntax> arguments;
    TextSpan span;
    CastTarget cast;
    /// For an aggregate: DISTINCT, and whether the last argument is its FILTER.
    bool isDistinct = false;
    bool isFiltered = false;
    std::size_t depth = 1;
};

/// Throws a Failure that has the span of the fault.
Syntax parseExpression(std::string_view source);

/// The words that are not names unless they are quoted.
const std::vector<std::string>& reservedWords();
/// A column's name as an expression must spell it.
std::string nameInExpression(std::string_view name);

} // namespace mw
