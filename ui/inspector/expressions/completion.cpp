// What the text before the cursor of an expression asks for.
#include "ui/inspector/expressions/completion.h"

#include "core/base/text.h"
#include "core/expr/function.h"
#include "core/expr/tokens.h"
#include "ui/document/strings.h"

#include <QObject>

#include <algorithm>

namespace mw {
namespace {

using TokenKind = Token::Kind;

bool isMark(const Token& token, std::string_view mark) {
    return token.kind == TokenKind::Mark && token.text == mark;
}

/// Gathers what fits a half-typed word: the word itself, what starts with it, and then what has it inside.
class Matches {
public:
    explicit Matches(std::string_view word) : word_(folded(word)) {}

    void addColumns(const Vocabulary& vocabulary) {
        for (const auto& [name, detail] : vocabulary.columns) {
            add(name, {nameInExpression(name), detail}, word_.size() > 1);
        }
    }

    void addParameters(const Vocabulary& vocabulary) {
        for (const std::string& name : vocabulary.parameters) {
            add(name, {':' + name, QObject::tr("parameter")});
        }
    }

    void addTypes() {
        for (const std::string& name : typeNames()) {
            add(name, {name, QObject::tr("type")});
        }
    }

    void addLanguage(const Vocabulary& vocabulary) {
        for (const std::string& word : reservedWords()) {
            add(word, {toQt(word).toUpper().toStdString(), QObject::tr("keyword")});
        }
        for (const FunctionGroup& group : functionGroups()) {
            for (const Function& function : group.functions) {
                for (const std::string& name : function.names) {
                    if (vocabulary.offers(function)) {
                        add(name, {name, QObject::tr("function"), &function});
                    }
                }
            }
        }
        for (const std::string word : {"CAST", "TRY_CAST", "INTERVAL", "AT TIME ZONE", "ESCAPE"}) {
            add(word, {word, QObject::tr("keyword")});
        }
    }

    std::vector<Completion> ranked() {
        for (const auto* later : {&starting_, &holding_}) {
            whole_.insert(whole_.end(), later->begin(), later->end());
        }
        return std::move(whole_);
    }

private:
    void add(std::string_view name, Completion completion, bool matchesInside = false) {
        const std::string key = folded(name);
        if (key.starts_with(word_)) {
            (key == word_ ? whole_ : starting_).push_back(std::move(completion));
        } else if (matchesInside && key.find(word_) != std::string::npos) {
            holding_.push_back(std::move(completion));
        }
    }

    std::string word_;
    std::vector<Completion> whole_;
    std::vector<Completion> starting_;
    std::vector<Completion> holding_;
};

} // namespace

bool Vocabulary::offers(const Function& function) const {
    return !function.help.empty() && (hasAggregates || !function.isAggregate);
}

Completions completionsAfter(std::string_view typed, const Vocabulary& vocabulary, bool isAsked) {
    std::vector<Token> tokens = tokenize(typed);
    tokens.pop_back();
    Token last{.span = {typed.size(), typed.size()}};
    if (!tokens.empty() && tokens.back().span.end == typed.size() &&
        (tokens.back().kind != TokenKind::Mark || isMark(tokens.back(), ":"))) {
        last = tokens.back();
        tokens.pop_back();
    }
    const bool isQuoted = last.kind == TokenKind::Unclosed && last.text != "'" && last.text != "*/";
    const bool isParameter = last.kind == TokenKind::Parameter || isMark(last, ":");
    Matches matches(typed.substr(last.span.start + (isQuoted || isParameter ? 1 : 0)));
    if (isQuoted) {
        matches.addColumns(vocabulary);
    } else if (isParameter) {
        matches.addParameters(vocabulary);
    } else if (last.kind != TokenKind::Word && (!isAsked || last.kind != TokenKind::End)) {
        return {};
    } else if (!tokens.empty() &&
               (isMark(tokens.back(), "::") || (tokens.back().kind == TokenKind::Word && tokens.back().text == "as"))) {
        matches.addTypes();
    } else {
        matches.addColumns(vocabulary);
        matches.addLanguage(vocabulary);
    }
    return {last.span.start, matches.ranked()};
}

const Function* openCallIn(std::string_view typed) {
    std::vector<const Function*> open{nullptr};
    const Function* named = nullptr;
    for (const Token& token : tokenize(typed)) {
        if (isMark(token, "(")) {
            open.push_back(named != nullptr && !named->help.empty() ? named : open.back());
        } else if (isMark(token, ")") && open.size() > 1) {
            open.pop_back();
        }
        named = token.kind == TokenKind::Word ? findFunction(token.text) : nullptr;
    }
    return open.back();
}

} // namespace mw
