// LIKE and regular expressions. Both take time in proportion to the text, whatever the pattern.
#include "core/base/text.h"
#include "core/expr/cast.h"
#include "core/expr/functions/characters.h"

#include <re2/re2.h>

#include <array>
#include <map>

namespace mw {
namespace {

using MaybeText = std::optional<Text>;

/// Most characters are one byte, for which a call of memcmp would be most of the work.
bool isSameCharacter(Text left, Text right) {
    return left.size() == right.size() && !left.empty() && left[0] == right[0] && (left.size() == 1 || left == right);
}

bool isLike(Text text, Text pattern, Text escape) {
    if (characterCount(escape) > 1) {
        throw RowFault{"has more than one character after ESCAPE"};
    }
    // Where to go on from, with the last % taking one more character.
    std::optional<std::pair<Text, Text>> retry;
    while (!text.empty()) {
        Text wanted = pattern.empty() ? Text() : takeCharacter(pattern);
        const bool isEscaped = isSameCharacter(wanted, escape);
        if (isEscaped && pattern.empty()) {
            throw RowFault{"has a pattern that ends with its escape character"};
        }
        wanted = isEscaped ? takeCharacter(pattern) : wanted;
        if (wanted == "%" && !isEscaped) {
            if (pattern.empty()) {
                return true;
            }
            retry = {text, pattern};
        } else if (!isSameCharacter(takeCharacter(text), wanted) && (wanted != "_" || isEscaped)) {
            if (!retry) {
                return false;
            }
            takeCharacter(retry->first);
            std::tie(text, pattern) = *retry;
        }
    }
    return escape == "%" ? pattern.empty() : pattern.find_first_not_of('%') == Text::npos;
}

/// RE2's classes know only ASCII, and PostgreSQL's know every alphabet.
std::string inRe2Terms(Text pattern, bool& isLazy) {
    static const std::map<Text, Text> classes{{"\\w", R"(\pL\pN_)"},
                                              {"[:alpha:]", R"(\pL)"},
                                              {"[:alnum:]", R"(\pL\pN)"},
                                              {"[:upper:]", R"(\p{Lu})"},
                                              {"[:lower:]", R"(\p{Ll})"}};
    static const std::map<Text, Text> escapes{{"\\W", R"([^\pL\pN_])"}, {"\\y", "\\b"}, {"\\Y", "\\B"}, {"\\Z", "\\z"}};
    std::string result;
    std::optional<std::size_t> bracket;
    for (std::size_t at = 0; at < pattern.size();) {
        const std::size_t classEnd = bracket && pattern.substr(at, 2) == "[:" ? pattern.find(":]", at) : Text::npos;
        const Text piece = pattern.substr(at, classEnd != Text::npos ? classEnd + 2 - at : pattern[at] == '\\' ? 2 : 1);
        if (classes.contains(piece)) {
            result.append(bracket ? "" : "[").append(classes.at(piece)).append(bracket ? "" : "]");
        } else {
            result += !bracket && escapes.contains(piece) ? escapes.at(piece) : piece;
        }
        if (!bracket) {
            isLazy = isLazy || (piece.find_first_of("*+?}") == 0 && pattern.substr(at + 1, 1) == "?");
            bracket = piece == "[" ? std::optional(at + (pattern.substr(at + 1, 1) == "^" ? 2 : 1)) : std::nullopt;
        } else if (piece == "]" && at > *bracket) {
            bracket.reset();
        }
        at += piece.size();
    }
    return result;
}

class Pattern {
public:
    static constexpr bool isPrepared = true;

    explicit Pattern(Text text) : text_(inRe2Terms(text, isLazy_)) { with(""); }

    const RE2& with(Text flags) const {
        if (flags.find_first_not_of("gic") != Text::npos) {
            throw RowFault{"has an unknown flag. There are i for any letter case, and g to replace every match"};
        }
        const std::size_t last = flags.find_last_of("ic");
        const bool isCaseBlind = last != Text::npos && flags[last] == 'i';
        auto& compiled = compiled_[isCaseBlind ? 1 : 0];
        if (!compiled) {
            RE2::Options options;
            options.set_log_errors(false);
            options.set_dot_nl(true);
            options.set_longest_match(!isLazy_);
            options.set_case_sensitive(!isCaseBlind);
            compiled.emplace(text_, options);
        }
        if (!compiled->ok()) {
            throw RowFault{"has a wrong regular expression: " + printable(compiled->error().substr(0, 200))};
        }
        return *compiled;
    }

private:
    bool isLazy_ = false;
    std::string text_;
    mutable std::array<std::optional<RE2>, 2> compiled_;
};

constexpr std::size_t mostGroups = 10;
using Groups = std::array<re2::StringPiece, mostGroups>;

/// Calls `visit` with the first `count` groups of each match from the byte `start` on, until it gives false.
template <typename Visit>
void forEachMatch(Text text, const RE2& pattern, std::size_t start, int count, const Visit& visit) {
    Groups groups;
    const re2::StringPiece whole(text.data(), text.size());
    while (pattern.Match(whole, start, text.size(), RE2::UNANCHORED, groups.data(), count) && visit(groups)) {
        Text rest = text.substr(groups[0].end() - text.data());
        if (groups[0].empty()) {
            if (rest.empty()) {
                return;
            }
            takeCharacter(rest);
        }
        start = text.size() - rest.size();
    }
}

std::string replaced(Text text, const Pattern& pattern, Text replacement, Text flags) {
    std::string result;
    const char* done = text.data();
    const int count = replacement.find('\\') == Text::npos ? 1 : mostGroups;
    forEachMatch(text, pattern.with(flags), 0, count, [&](const Groups& groups) {
        result.append(std::exchange(done, groups[0].end()), groups[0].begin());
        for (std::size_t at = 0; at < replacement.size(); ++at) {
            const char next = replacement[at] == '\\' && at + 1 < replacement.size() ? replacement[at + 1] : '\0';
            if (next == '&' || (next >= '1' && next <= '9')) {
                result.append(groups[next == '&' ? 0 : next - '0'].ToString());
                ++at;
            } else {
                result += replacement[at];
                at += next == '\\' ? 1 : 0;
            }
            checkTextSize(result.size());
        }
        return flags.find('g') != Text::npos;
    });
    return result.append(done, text.end());
}

/// A group of the `number`th match from the character `start` on, or null.
Value matchOf(Text text, const RE2& pattern, Integer start, Integer number, Integer group) {
    if (start < 1 || number < 1 || group < 0 || group >= static_cast<Integer>(mostGroups)) {
        throw RowFault{"needs a start and a number from 1 up, and a group from 0 to 9"};
    }
    Value found;
    if (start <= static_cast<Integer>(characterCount(text)) + 1) {
        group = group == 1 && pattern.NumberOfCapturingGroups() == 0 ? 0 : group;
        forEachMatch(text, pattern, firstCharacters(text, start - 1).size(), static_cast<int>(group) + 1,
                     [&](const Groups& groups) {
                         if (--number == 0 && groups[group].data() != nullptr) {
                             found = Value::text(groups[group].data(), groups[group].size());
                         }
                         return number > 0;
                     });
    }
    return found;
}

bool matches(Text text, const RE2& pattern) {
    return RE2::PartialMatch({text.data(), text.size()}, pattern);
}

} // namespace

Overload firstGroup() {
    Overload overload =
        scalar([](Text text, const Pattern& pattern) { return matchOf(text, pattern.with(""), 1, 1, 1); });
    overload.parameters[1].takes = Takes::TextOnly;
    return overload;
}

std::vector<Function> patternFunctions() {
    using MaybeInteger = std::optional<Integer>;
    const Overload matching = scalar([](Text text, const Pattern& pattern, MaybeText flags) {
        return matches(text, pattern.with(flags.value_or("")));
    });
    return {
        {.names = {"like"}, .overloads = {scalar([](Text text, Text pattern, MaybeText escape) {
                                return isLike(text, pattern, escape.value_or("\\"));
                            })}},
        {.names = {"ilike"}, .overloads = {scalar([](Text text, Text pattern, MaybeText escape) {
                                 return isLike(lowered(text), lowered(pattern), lowered(escape.value_or("\\")));
                             })}},
        {.names = {"~*"},
         .overloads = {scalar([](Text text, const Pattern& pattern) { return matches(text, pattern.with("i")); })}},
        {.names = {"~"}, .overloads = {matching}},
        {{"regexp_like"},
         "text, pattern[, flags]",
         "Whether the pattern matches somewhere. The flag i ignores letter case.",
         {matching}},
        {{"regexp_replace"},
         "text, pattern, replacement[, flags]",
         R"(With the first match replaced, or with the flag g every one. \1 to \9 are its groups, and \& is all of it.)",
         {scalar([](Text text, const Pattern& pattern, Text replacement, MaybeText flags) {
             return replaced(text, pattern, replacement, flags.value_or(""));
         })}},
        {{"regexp_substr"},
         "text, pattern[, start[, number[, flags[, group]]]]",
         "A match or one of its groups, or null.",
         {scalar([](Text text, const Pattern& pattern, MaybeInteger start, MaybeInteger number, MaybeText flags,
                    MaybeInteger group) {
             return matchOf(text, pattern.with(flags.value_or("")), start.value_or(1), number.value_or(1),
                            group.value_or(0));
         })}},
        {{"regexp_count"}, "text, pattern", "The number of matches.", {scalar([](Text text, const Pattern& pattern) {
             Integer count = 0;
             forEachMatch(text, pattern.with(""), 0, 1, [&](const Groups&) { return ++count > 0; });
             return count;
         })}},
    };
}

} // namespace mw
