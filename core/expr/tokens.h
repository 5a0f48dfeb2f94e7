// The words and marks of an expression, for the parser and for the editor's colours.
#pragma once

#include "core/base/fault.h"

namespace mw {

struct Token {
    enum class Kind {
        Word,
        Name, ///< In double quotes, square brackets or backticks.
        Text,
        Number,
        Parameter,
        Mark,
        Comment,
        Unclosed, ///< A text, name or comment that runs to the end.
        End,
    };

    Kind kind = Kind::End;
    /// Without its quotes; a word in lower case.
    std::string text;
    TextSpan span;
};

/// Takes any text. The last token is the End.
std::vector<Token> tokenize(std::string_view source);

/// Throws a fault of the job at that place in an expression.
[[noreturn]] void failAt(TextSpan span, std::string message);

} // namespace mw
