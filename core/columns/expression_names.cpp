#include "core/columns/expression_names.h"

#include "core/expr/function.h"
#include "core/expr/syntax.h"
#include "core/expr/tokens.h"

#include <algorithm>
#include <map>

namespace mw {
namespace {

using Uses = std::map<std::size_t, NameUse>;

bool isName(const Token& token) {
    return token.kind == Token::Kind::Word || token.kind == Token::Kind::Name;
}

void collect(const Syntax& syntax, const std::vector<Token>& tokens, bool isTotalled, Uses& uses) {
    if (syntax.form == Syntax::Form::Name) {
        // The span of a name takes in any brackets around it.
        const auto first = std::ranges::partition_point(
            tokens, [&](const Token& token) { return token.span.start < syntax.span.start; });
        if (const auto token = std::find_if(first, tokens.end(), isName); token != tokens.end()) {
            uses[token->span.start] = {syntax.text, token->span, isTotalled};
        }
    }
    const Function* function = syntax.form == Syntax::Form::Call ? findFunction(syntax.text) : nullptr;
    for (const Syntax& argument : syntax.arguments) {
        collect(argument, tokens, isTotalled || (function != nullptr && function->isAggregate), uses);
    }
}

} // namespace

std::vector<NameUse> namesIn(std::string_view expression) {
    const std::vector<Token> tokens = tokenize(expression);
    Uses uses;
    try {
        collect(parseExpression(expression), tokens, false, uses);
    } catch (const Failure&) {
        for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
            const Token& token = tokens[at];
            const bool isSyntax = tokens[at + 1].text == "(" || std::ranges::count(reservedWords(), token.text) > 0;
            if (isName(token) && (token.kind == Token::Kind::Name || !isSyntax)) {
                uses[token.span.start] = {token.text, token.span};
            }
        }
    }
    std::vector<NameUse> ordered(uses.size());
    std::ranges::transform(uses, ordered.begin(), &Uses::value_type::second);
    return ordered;
}

} // namespace mw
