// What the text before the cursor of an expression asks for: words to finish it with, and help with its function.
#pragma once

#include "core/values/schema.h"

#include <QString>

namespace mw {

struct Function;

/// The names that one expression may use.
struct Vocabulary {
    /// Each with a word or two about it, such as its type.
    std::vector<std::pair<std::string, QString>> columns;
    std::vector<std::string> parameters;
    bool hasAggregates = false;

    bool offers(const Function& function) const;
};

struct Completion {
    /// As an expression spells it.
    std::string text;
    QString detail;
    const Function* function = nullptr;
};

struct Completions {
    /// Where the half-typed word starts, in bytes.
    std::size_t start = 0;
    /// The likeliest first.
    std::vector<Completion> choices;
};

/// Where no word has been begun there are none, unless `isAsked`.
Completions completionsAfter(std::string_view typed, const Vocabulary& vocabulary, bool isAsked);
/// The innermost function whose bracket is still open, or null.
const Function* openCallIn(std::string_view typed);

} // namespace mw
