#include "core/expr/syntax.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/expr/tokens.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace mw {
namespace {

using Form = Syntax::Form;
using Arguments = std::vector<Syntax>;

/// How tightly each kind of operator binds, as in PostgreSQL.
enum Level { None, Or, And, Not, Is, Comparison, Membership, Other, Sum, Product, Power, Zone, Sign, Suffix };

[[noreturn]] void failOnDepth(TextSpan span) {
    failAt(span, fmt::format("The expression is more than {} levels deep. Split it over several columns.",
                             grouped(limits::expressionDepth)));
}

class Parser {
public:
    explicit Parser(std::string_view source) : source_(source), tokens_(tokenize(source)) {
        std::erase_if(tokens_, [](const Token& token) { return token.kind == Token::Kind::Comment; });
    }

    Syntax whole() {
        if (token().kind == Token::Kind::End) {
            failAt(token().span, "The expression is empty. Write one, such as price * quantity.");
        }
        Syntax syntax = expression();
        if (token().kind != Token::Kind::End) {
            unexpected("an operator, or the end");
        }
        return syntax;
    }

private:
    const Token& token(std::size_t ahead = 0) const { return tokens_[std::min(at_ + ahead, tokens_.size() - 1)]; }
    std::string spelling(const Token& one) const {
        return std::string(source_.substr(one.span.start, one.span.end - one.span.start));
    }

    bool sees(std::string_view text, std::size_t ahead = 0) const {
        const Token& next = token(ahead);
        return (next.kind == Token::Kind::Word || next.kind == Token::Kind::Mark) && next.text == text;
    }

    bool accept(std::string_view text) {
        const bool isThere = sees(text);
        at_ += isThere ? 1 : 0;
        return isThere;
    }

    void expect(std::string text) {
        if (!accept(text)) {
            std::ranges::transform(text, text.begin(), [](char letter) { return std::toupper(letter); });
            unexpected(text);
        }
    }

    [[noreturn]] void unexpected(const std::string& wanted) const {
        static const std::map<std::string, std::string> habits{
            {"==", " Write = to compare."},
            {"&&", " Write AND."},
            {"!", " Write NOT."},
            {"?", " Write IIF(condition, then, else)."},
            {"a character's number after \\", " Write chr(number)."}};
        const Token& found = token();
        if (found.kind == Token::Kind::Unclosed) {
            failAt(found.span, fmt::format("{} is never closed. End it with {}.", quote(spelling(found)), found.text));
        }
        if (found.kind == Token::Kind::End) {
            failAt(tokens_[at_ - 1].span, fmt::format("The expression ends too early. It needs {} next.", wanted));
        }
        const auto habit = habits.find(found.text);
        failAt(found.span, fmt::format("{} stands where the expression needs {}.{}", quote(spelling(found)), wanted,
                                       habit != habits.end() ? habit->second : ""));
    }

    /// It reaches from `start` to the last token taken.
    Syntax make(Form form, std::string text, std::size_t start, Arguments arguments = {}) const {
        Syntax syntax{form, std::move(text), std::move(arguments), {start, tokens_[at_ - 1].span.end}};
        for (const Syntax& argument : syntax.arguments) {
            syntax.depth = std::max(syntax.depth, argument.depth + 1);
        }
        if (syntax.depth > limits::expressionDepth) {
            failOnDepth(syntax.span);
        }
        return syntax;
    }

    template <typename... Parts>
    Syntax call(std::string name, std::size_t start, Parts... parts) const {
        Arguments arguments;
        (arguments.push_back(std::move(parts)), ...);
        return make(Form::Call, std::move(name), start, std::move(arguments));
    }

    Level levelOfNext() const {
        static const std::map<std::string, Level, std::less<>> levels{
            {"or", Or},          {"and", And},         {"is", Is},
            {"isnull", Is},      {"notnull", Is},      {"=", Comparison},
            {"<>", Comparison},  {"<", Comparison},    {"<=", Comparison},
            {">", Comparison},   {">=", Comparison},   {"between", Membership},
            {"in", Membership},  {"like", Membership}, {"ilike", Membership},
            {"not", Membership}, {"||", Other},        {"~", Other},
            {"~*", Other},       {"!~", Other},        {"!~*", Other},
            {"+", Sum},          {"-", Sum},           {"*", Product},
            {"/", Product},      {"%", Product},       {"^", Power},
            {"at", Zone},        {"::", Suffix}};
        const auto level = levels.find(token().text);
        return level != levels.end() && sees(level->first) ? level->second : None;
    }

    /// With all the operators that bind more tightly than `above`.
    Syntax expression(Level above = None) {
        if (++nesting_ > limits::expressionDepth) {
            failOnDepth(token().span);
        }
        const std::size_t start = token().span.start;
        Syntax left = operand();
        for (Level level = levelOfNext(); level > above; level = levelOfNext()) {
            left = level == Is           ? test(std::move(left), start)
                   : level == Membership ? membership(std::move(left), start)
                                         : operation(std::move(left), start, level);
        }
        --nesting_;
        return left;
    }

    Syntax operation(Syntax left, std::size_t start, Level level) {
        const std::string name = tokens_[at_++].text;
        if (level == Suffix) {
            return cast(std::move(left), start, type());
        }
        if (level == Zone) {
            expect("time");
            expect("zone");
            return call("timezone", start, expression(level), std::move(left));
        }
        Arguments operands;
        operands.push_back(std::move(left));
        // A chain is one call, so that a long one is not a deep one.
        do {
            operands.push_back(expression(level));
        } while ((level == And || level == Or || name == "||") && accept(name));
        if (level == Comparison && levelOfNext() == Comparison) {
            failAt(token().span, "Comparisons do not chain. Join two with AND, or use BETWEEN.");
        }
        const bool isNegated = name.starts_with("!~");
        return negated(isNegated, make(Form::Call, name.substr(isNegated ? 1 : 0), start, std::move(operands)));
    }

    Syntax negated(bool isNegated, Syntax syntax) const {
        const std::size_t start = syntax.span.start;
        return isNegated ? call("not", start, std::move(syntax)) : std::move(syntax);
    }

    Syntax test(Syntax left, std::size_t start) {
        const std::string word = tokens_[at_++].text;
        const bool isNegated = word == "notnull" || (word == "is" && accept("not"));
        if (word != "is" || accept("null") || accept("unknown")) {
            return negated(isNegated, call("is null", start, std::move(left)));
        }
        if (sees("true") || sees("false")) {
            return negated(isNegated, call("is same", start, std::move(left), operand()));
        }
        if (!accept("distinct")) {
            unexpected("NULL, TRUE, FALSE or DISTINCT FROM");
        }
        expect("from");
        return negated(!isNegated, call("is same", start, std::move(left), expression(Is)));
    }

    Syntax membership(Syntax left, std::size_t start) {
        const bool isNegated = accept("not");
        if (levelOfNext() != Membership || sees("not")) {
            unexpected("IN, BETWEEN or LIKE");
        }
        const std::string name = tokens_[at_++].text;
        Arguments arguments;
        arguments.push_back(std::move(left));
        if (name == "in") {
            expect("(");
            list(arguments);
            expect(")");
        } else {
            arguments.push_back(expression(Membership));
            if (name == "between") {
                expect("and");
            }
            if (name == "between" || accept("escape")) {
                arguments.push_back(expression(Membership));
            }
        }
        return negated(isNegated, make(Form::Call, name, start, std::move(arguments)));
    }

    void list(Arguments& arguments) {
        do {
            arguments.push_back(expression());
        } while (accept(","));
    }

    Syntax operand() {
        const Token& first = token();
        const std::size_t start = first.span.start;
        if (accept("(")) {
            Syntax inner = expression();
            expect(")");
            return inner;
        }
        // The least integer has no positive twin, so its sign must be part of it.
        if (sees("-") && token(1).kind == Token::Kind::Number && !sees("::", 2)) {
            at_ += 2;
            return make(Form::Number, '-' + tokens_[at_ - 1].text, start);
        }
        if (accept("-") || accept("+") || accept("not")) {
            return first.text == "not" ? call("not", start, expression(Not))
                                       : call("sign " + first.text, start, expression(Sign));
        }
        if (first.kind == Token::Kind::Word) {
            return word(start);
        }
        static const std::map<Token::Kind, Form> forms{{Token::Kind::Name, Form::Name},
                                                       {Token::Kind::Text, Form::Text},
                                                       {Token::Kind::Number, Form::Number},
                                                       {Token::Kind::Parameter, Form::Parameter}};
        if (!forms.contains(first.kind)) {
            unexpected("a value");
        }
        ++at_;
        return make(forms.at(first.kind), first.text, start);
    }

    Syntax word(std::size_t start) {
        const Token& first = token();
        if (accept("case")) {
            return choice(start);
        }
        if (accept("null") || accept("true") || accept("false")) {
            return call(first.text, start);
        }
        if (std::ranges::count(reservedWords(), first.text) > 0) {
            unexpected("a value");
        }
        const bool namesZone = sees("timestamp") && (sees("with", 1) || sees("without", 1));
        if (token(1).kind == Token::Kind::Text || namesZone) {
            return typedText(start);
        }
        ++at_;
        return accept("(") ? function(first.text, start) : make(Form::Name, spelling(first), start);
    }

    /// DATE '2024-01-31', or INTERVAL '3' DAY.
    Syntax typedText(std::size_t start) {
        const CastTarget target = type();
        Syntax text = operand();
        for (const char* unit : {"year", "month", "day", "hour", "minute", "second"}) {
            text.text += target.type == intervalType && accept(unit) ? std::string(" ") + unit : "";
        }
        return cast(std::move(text), start, target);
    }

    Syntax cast(Syntax value, std::size_t start, CastTarget target) const {
        Syntax syntax = call({}, start, std::move(value));
        syntax.form = Form::Cast;
        syntax.cast = target;
        return syntax;
    }

    CastTarget type() {
        static const std::map<std::string, std::string> synonyms{
            {"int", "integer"},    {"bigint", "integer"},  {"smallint", "integer"},  {"int4", "integer"},
            {"int8", "integer"},   {"numeric", "decimal"}, {"double", "float"},      {"float8", "float"},
            {"real", "float"},     {"bool", "boolean"},    {"varchar", "text"},      {"nvarchar", "text"},
            {"character", "text"}, {"char", "text"},       {"datetime", "timestamp"}};
        if (token().kind != Token::Kind::Word) {
            unexpected("a type");
        }
        const Token& first = tokens_[at_++];
        std::string name = synonyms.contains(first.text) ? synonyms.at(first.text) : first.text;
        accept(name == "float" ? "precision" : "varying");
        if (name == "timestamp" && (sees("with") || sees("without"))) {
            name += tokens_[at_++].text == "with" ? "tz" : "";
            expect("time");
            expect("zone");
        }
        std::string size;
        if (accept("(")) {
            while (token().kind == Token::Kind::Number || sees(",")) {
                size += tokens_[at_++].text;
            }
            expect(")");
        }
        constexpr std::size_t longestLength = 9;
        if (name == "text" && size.size() <= longestLength &&
            size.find_first_not_of("0123456789") == std::string::npos) {
            return {{Kind::Text}, size.empty() ? 0 : std::stoul(size)};
        }
        name += size.empty() ? "" : '(' + size + ')';
        const auto known = name == "interval" ? intervalType : parseType(name);
        if (!known) {
            failAt({first.span.start, tokens_[at_ - 1].span.end},
                   fmt::format("There is no type {}. {}", quote(name), suggestion(name, typeNames())));
        }
        return {*known};
    }

    /// Its arguments are the subject if any, each WHEN and its THEN, and the ELSE.
    Syntax choice(std::size_t start) {
        Arguments arguments;
        const bool hasSubject = !sees("when");
        if (hasSubject) {
            arguments.push_back(expression());
        }
        expect("when");
        do {
            arguments.push_back(expression());
            expect("then");
            arguments.push_back(expression());
        } while (accept("when"));
        arguments.push_back(accept("else") ? expression() : call("null", start));
        expect("end");
        return make(Form::Call, hasSubject ? "case of" : "case", start, std::move(arguments));
    }

    /// After its opening bracket.
    Syntax function(std::string name, std::size_t start) {
        if (name == "cast" || name == "try_cast") {
            Syntax value = expression();
            expect("as");
            CastTarget target = type();
            target.isTry = name == "try_cast";
            expect(")");
            return cast(std::move(value), start, target);
        }
        const bool isDistinct = accept("distinct");
        Arguments arguments = sees(")") ? Arguments() : argumentsOf(name);
        expect(")");
        const bool isFiltered = accept("filter");
        if (isFiltered) {
            expect("(");
            expect("where");
            arguments.push_back(expression());
            expect(")");
        }
        Syntax syntax = make(Form::Call, std::move(name), start, std::move(arguments));
        syntax.isDistinct = isDistinct;
        syntax.isFiltered = isFiltered;
        return syntax;
    }

    /// Where SQL has words between the arguments, the name may become that of the function that they stand for.
    Arguments argumentsOf(std::string& name) {
        Arguments arguments;
        const std::size_t start = token().span.start;
        const bool startsWithUnit = name == "extract" || name == "dateadd" || name == "datediff" || name == "datepart";
        if (accept("*")) {
            arguments.push_back(make(Form::Star, {}, start));
        } else if (startsWithUnit && (token().kind == Token::Kind::Word || token().kind == Token::Kind::Name)) {
            ++at_;
            arguments.push_back(make(Form::Text, tokens_[at_ - 1].text, start));
        } else if (name == "trim") {
            return trimArguments(name);
        } else {
            arguments.push_back(expression(name == "position" ? Membership : None));
        }
        if (name == "position" && accept("in")) {
            name = "strpos";
            arguments.insert(arguments.begin(), expression());
        }
        if (name == "substring" && sees("for")) {
            arguments.push_back(make(Form::Number, "1", start));
        }
        const bool hasWords = name == "substring" || name == "extract" || name == "overlay";
        while (accept(",") || (hasWords && (accept("placing") || accept("from") || accept("for")))) {
            arguments.push_back(expression());
        }
        return arguments;
    }

    Arguments trimArguments(std::string& name) {
        name = accept("leading") ? "ltrim" : accept("trailing") ? "rtrim" : name;
        accept("both");
        Arguments arguments;
        if (!sees("from")) {
            list(arguments);
        }
        if (accept("from")) {
            arguments.insert(arguments.begin(), expression());
        }
        return arguments;
    }

    std::string_view source_;
    std::vector<Token> tokens_;
    std::size_t at_ = 0;
    std::size_t nesting_ = 0;
};

} // namespace

Syntax parseExpression(std::string_view source) {
    if (source.size() > limits::expressionBytes) {
        failAt({0, source.size()}, fmt::format("The expression is longer than {} bytes. Split it, or use a lookup.",
                                               grouped(limits::expressionBytes)));
    }
    return Parser(source).whole();
}

const std::vector<std::string>& reservedWords() {
    static const std::vector<std::string> words{"and",   "as",   "between", "case",  "distinct", "else", "end",
                                                "false", "for",  "from",    "ilike", "in",       "is",   "like",
                                                "not",   "null", "or",      "then",  "true",     "when"};
    return words;
}

std::string nameInExpression(std::string_view name) {
    const std::vector<Token> tokens = tokenize(name);
    if (tokens[0].kind == Token::Kind::Word && tokens[0].span == TextSpan{0, name.size()} &&
        std::ranges::count(reservedWords(), tokens[0].text) == 0) {
        return std::string(name);
    }
    std::string quoted = "\"";
    for (const char letter : name) {
        quoted.append(letter == '"' ? 2 : 1, letter);
    }
    return quoted + '"';
}

} // namespace mw
