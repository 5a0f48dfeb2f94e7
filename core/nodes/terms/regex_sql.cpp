#include "core/nodes/terms/regex_sql.h"

#include "core/base/text.h"
#include "core/expr/term.h"

#include <QRegularExpression>

#include <algorithm>
#include <map>

namespace mw {
namespace {

using Letters = std::u32string_view;

std::string utf8(Letters letters) {
    return QString::fromStdU32String(U' ' + std::u32string(letters)).toStdString().substr(1);
}

std::string escaped(char32_t letter) {
    return (Letters(UR"(\^$.|?*+()[]{}-&)").find(letter) != Letters::npos ? "\\" : "") + utf8({&letter, 1});
}

/// Those outside the range that are one of its letters in another case.
std::string otherCases(char32_t first, char32_t last) {
    static const auto orbits = [] {
        constexpr char32_t pastAllCased = 0x20000;
        std::map<char32_t, std::u32string> byFolded;
        for (char32_t letter = 0; letter < pastAllCased; ++letter) {
            if (const char32_t folded = QChar::toCaseFolded(letter); folded != letter) {
                byFolded.try_emplace(folded, 1, folded).first->second += letter;
            }
        }
        return byFolded;
    }();
    const auto isInRange = [&](char32_t letter) { return letter >= first && letter <= last; };
    std::u32string others;
    for (const auto& [folded, orbit] : orbits) {
        if (std::ranges::any_of(orbit, isInRange)) {
            std::ranges::remove_copy_if(orbit, std::back_inserter(others), isInRange);
        }
    }
    return utf8(others);
}

class Rewriter {
public:
    Rewriter(std::string_view pattern, bool isCaseBlind)
        : letters_(QString::fromStdString(' ' + std::string(pattern)).toStdU32String()),
          rest_(Letters(letters_).substr(1)), isCaseBlind_(takes(U"(?i)") || isCaseBlind) {}

    PortableRegex rewrite() {
        while (!rest_.empty()) {
            piece();
        }
        result_.posix = sql::concat(posix_);
        result_.needsLongest = result_.needsLongest || hasChoice_;
        result_.hasDoubtfulEnd = isLazy_ && (repetitions_ > 1 || result_.needsLongest);
        result_.hasDoubtfulGroups = result_.hasDoubtfulGroups || hasChoice_;
        return result_;
    }

private:
    bool takes(Letters start) {
        const bool isThere = rest_.starts_with(start);
        rest_.remove_prefix(isThere ? start.size() : 0);
        return isThere;
    }

    char32_t take() {
        if (rest_.empty()) {
            refuse();
        }
        return std::exchange(rest_, rest_.substr(1))[0];
    }

    [[noreturn]] void refuse() const {
        throw RowFault{"has a regular expression that databases read differently, from " + quote(utf8(start_)) +
                       " on. Write that part with plain characters and classes"};
    }

    void add(const std::string& both) { add(both, both); }
    void add(const sql::Expr& posix, const std::string& perl) {
        posix_.push_back(posix);
        result_.perl += perl;
    }

    void piece() {
        static const QRegularExpression repetition(R"(\A([*+?]|\{\d+(,\d*)?\})(\??))");
        constexpr std::size_t longestRepetition = 16;
        const bool followsGroup = std::exchange(endsGroup_, false);
        start_ = rest_;
        if (const auto found = repetition.match(QString::fromStdString(utf8(rest_.substr(0, longestRepetition))));
            found.hasMatch()) {
            add(found.captured().toStdString());
            rest_.remove_prefix(found.capturedLength());
            ++repetitions_;
            isLazy_ = isLazy_ || found.capturedLength(3) > 0;
            result_.needsLongest = result_.needsLongest || followsGroup;
            result_.hasDoubtfulGroups = result_.hasDoubtfulGroups || (followsGroup && found.captured(1) != "?");
        } else if (takes(U"[")) {
            bracket();
        } else if (!structure() && !anchor() && !shorthand()) {
            const char32_t letter = character();
            const std::string others = isCaseBlind_ ? otherCases(letter, letter) : "";
            add(others.empty() ? escaped(letter) : '[' + escaped(letter) + others + ']');
        }
    }

    bool structure() {
        if (takes(U"(?:")) {
            add("(?:");
            return true;
        }
        if (rest_.starts_with(U"(?")) {
            refuse();
        }
        if (Letters(U"()|.").find(rest_[0]) == Letters::npos) {
            return false;
        }
        const char32_t mark = take();
        result_.groups += mark == '(' ? 1 : 0;
        hasChoice_ = hasChoice_ || mark == '|';
        endsGroup_ = mark == ')';
        add(utf8({&mark, 1}));
        return true;
    }

    bool anchor() {
        const std::string edge = "(?:(?<=[0-9A-Za-z_])(?![0-9A-Za-z_])|(?<![0-9A-Za-z_])(?=[0-9A-Za-z_]))";
        if (takes(U"^") || takes(U"\\A")) {
            add("^", "\\A");
        } else if (takes(U"$") || takes(U"\\Z") || takes(U"\\z")) {
            add("$", "\\z");
        } else if (takes(U"\\b") || takes(U"\\y")) {
            add("\\y", edge);
        } else {
            return false;
        }
        return true;
    }

    bool shorthand() {
        if (rest_.size() < 2 || rest_[0] != '\\' || Letters(U"dswDSW").find(rest_[1]) == Letters::npos) {
            return false;
        }
        add(QChar::isUpper(rest_[1]) ? "[^" : "[");
        members(std::u32string{'\\', QChar::toLower(rest_[1])});
        add("]");
        rest_.remove_prefix(2);
        return true;
    }

    void members(const std::u32string& name) {
        static const std::map<std::u32string, std::string> ascii{{U"\\d", "0-9"},
                                                                 {U"\\s", R"(\t\n\f\r )"},
                                                                 {U"[:digit:]", "0-9"},
                                                                 {U"[:space:]", R"(\t-\r )"},
                                                                 {U"[:blank:]", R"(\t )"},
                                                                 {U"[:xdigit:]", "0-9A-Fa-f"},
                                                                 {U"[:punct:]", R"(!-/:-@\[-`\{-~)"}};
        const auto category = [this](const std::string& code) {
            add(sql::call("unicode category", sql::textType, {code}), "\\p{" + code + '}');
        };
        if (ascii.contains(name)) {
            add(ascii.at(name));
        } else if (name == U"[:alpha:]") {
            category("L");
        } else if (name == U"\\w" || name == U"[:alnum:]") {
            category("L");
            category("N");
            add(name == U"\\w" ? "_" : "");
        } else if ((name == U"[:upper:]" || name == U"[:lower:]") && !isCaseBlind_) {
            category(name == U"[:upper:]" ? "Lu" : "Ll");
        } else {
            refuse();
        }
    }

    void bracket() {
        add(takes(U"^") ? "[^" : "[");
        for (bool isFirst = true; isFirst || !takes(U"]"); isFirst = false) {
            const bool isShorthand =
                rest_.starts_with(U"\\d") || rest_.starts_with(U"\\s") || rest_.starts_with(U"\\w");
            if (isShorthand || (rest_.starts_with(U"[:") && rest_.find(U":]") != Letters::npos)) {
                const std::size_t size = isShorthand ? 2 : rest_.find(U":]") + 2;
                members(std::u32string(std::exchange(rest_, rest_.substr(size)).substr(0, size)));
                continue;
            }
            const char32_t first = character();
            const char32_t last = !rest_.starts_with(U"-]") && takes(U"-") ? character() : first;
            add(escaped(first) + (last == first ? "" : '-' + escaped(last)) +
                (isCaseBlind_ ? otherCases(first, last) : ""));
        }
        add("]");
    }

    char32_t character() {
        if (!takes(U"\\")) {
            return take();
        }
        const char32_t letter = take();
        if (const std::size_t control = Letters(U"tnvfr").find(letter); control != Letters::npos) {
            return '\t' + static_cast<char32_t>(control);
        }
        if (QChar::isLetterOrNumber(letter)) {
            refuse();
        }
        return letter;
    }

    std::u32string letters_;
    Letters rest_;
    /// Of the piece in hand.
    Letters start_;
    bool isCaseBlind_;
    sql::Exprs posix_;
    PortableRegex result_;
    int repetitions_ = 0;
    bool isLazy_ = false;
    bool hasChoice_ = false;
    bool endsGroup_ = false;
};

} // namespace

PortableRegex portableRegex(std::string_view pattern, bool isCaseBlind) {
    return Rewriter(pattern, isCaseBlind).rewrite();
}

std::string regexOf(std::string_view text) {
    std::string pattern;
    for (const char letter : text) {
        pattern += (letter & 0x80) != 0 ? std::string(1, letter) : escaped(letter);
    }
    return pattern;
}

} // namespace mw
