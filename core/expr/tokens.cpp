#include "core/expr/tokens.h"

#include "core/base/text.h"
#include "core/values/reading.h"

#include <algorithm>
#include <array>

namespace mw {
namespace {

using Kind = Token::Kind;

bool isWordLetter(char letter) {
    const auto byte = static_cast<unsigned char>(letter);
    return byte >= 0x80 || letter == '_' || std::isalnum(byte) != 0;
}

class Scanner {
public:
    explicit Scanner(std::string_view source) : source_(source) {}

    Token next() {
        while (std::isspace(static_cast<unsigned char>(peek())) != 0 || rest().starts_with("\u00A0")) {
            at_ += peek() == '\xC2' ? 2 : 1;
        }
        const std::size_t start = at_;
        Token token = scan();
        token.span = {start, at_};
        return token;
    }

private:
    char peek(std::size_t ahead = 0) const { return at_ + ahead < source_.size() ? source_[at_ + ahead] : '\0'; }
    std::string_view rest() const { return source_.substr(at_); }

    std::string takeWhile(bool (*fits)(char)) {
        const std::size_t start = at_;
        while (fits(peek())) {
            ++at_;
        }
        return std::string(source_.substr(start, at_ - start));
    }

    Token scan() {
        const char first = peek();
        if (at_ == source_.size()) {
            return {};
        }
        if (rest().starts_with("--") || rest().starts_with("/*")) {
            return comment();
        }
        if ((first == 'E' || first == 'e') && peek(1) == '\'') {
            ++at_;
            return quoted(Kind::Text, '\'', true);
        }
        if (first == '\'' || first == '"' || first == '`' || first == '[') {
            return quoted(first == '\'' ? Kind::Text : Kind::Name, first == '[' ? ']' : first, false);
        }
        if (isDigit(first) || (first == '.' && isDigit(peek(1)))) {
            return number();
        }
        if (isWordLetter(first)) {
            return {Kind::Word, folded(takeWhile(isWordLetter))};
        }
        if (first == ':' && isWordLetter(peek(1))) {
            ++at_;
            return {Kind::Parameter, takeWhile(isWordLetter)};
        }
        static constexpr std::array<std::string_view, 11> longMarks{
            "!~*", "::", "<=", ">=", "<>", "!=", "||", "!~", "~*", "==", "&&"};
        const auto* mark = std::ranges::find_if(longMarks, [&](auto known) { return rest().starts_with(known); });
        const std::string text = mark != longMarks.end() ? std::string(*mark) : std::string(1, first);
        at_ += text.size();
        return {Kind::Mark, text == "!=" ? "<>" : text};
    }

    Token comment() {
        const bool isLine = peek() == '-';
        const std::size_t end = source_.find(isLine ? "\n" : "*/", at_ + 2);
        at_ = end == std::string_view::npos ? source_.size() : end + (isLine ? 0 : 2);
        return {end != std::string_view::npos || isLine ? Kind::Comment : Kind::Unclosed, "*/"};
    }

    Token quoted(Kind kind, char closing, bool hasEscapes) {
        std::string text;
        for (++at_; at_ < source_.size(); ++at_) {
            if (peek() == closing && peek(1) != closing) {
                ++at_;
                return {kind, text};
            }
            const bool isEscape = hasEscapes && peek() == '\\' && at_ + 1 < source_.size();
            at_ += isEscape || peek() == closing ? 1 : 0;
            const std::size_t control = isEscape ? std::string_view("bfnrt").find(peek()) : std::string_view::npos;
            if (isEscape && (isDigit(peek()) || peek() == 'x' || peek() == 'u' || peek() == 'U')) {
                at_ = source_.size();
                return {Kind::Mark, "a character's number after \\"};
            }
            text += control != std::string_view::npos ? "\b\f\n\r\t"[control] : peek();
        }
        return {Kind::Unclosed, std::string(1, closing)};
    }

    Token number() {
        const std::size_t start = at_;
        takeWhile(isDigit);
        if (peek() == '.') {
            ++at_;
            takeWhile(isDigit);
        }
        const std::size_t sign = peek(1) == '-' || peek(1) == '+' ? 1 : 0;
        if ((peek() == 'e' || peek() == 'E') && isDigit(peek(1 + sign))) {
            at_ += 1 + sign;
            takeWhile(isDigit);
        }
        return {Kind::Number, std::string(source_.substr(start, at_ - start))};
    }

    std::string_view source_;
    std::size_t at_ = 0;
};

} // namespace

std::vector<Token> tokenize(std::string_view source) {
    Scanner scanner(source);
    std::vector<Token> tokens{scanner.next()};
    while (tokens.back().kind != Token::Kind::End) {
        tokens.push_back(scanner.next());
    }
    return tokens;
}

void failAt(TextSpan span, std::string message) {
    throw Failure(Fault{.kind = Fault::Kind::Job, .message = std::move(message), .span = span});
}

} // namespace mw
