// LIKE and the functions on regular expressions, as SQL. A dialect's pattern takes a regular expression in the syntax
// that it knows: POSIX's is its second argument, and Perl's its third.
#include "core/base/text.h"
#include "core/nodes/terms/regex_sql.h"
#include "core/nodes/terms/sql_call.h"

namespace mw {

using namespace sql;

namespace {

/// With a backslash before %, _ and itself, and before nothing else. Absent for a pattern with a fault.
std::optional<std::string> plainLikePattern(std::string_view pattern, std::string_view escape) {
    std::string plain;
    while (!pattern.empty()) {
        const bool isEscaped = !escape.empty() && pattern.starts_with(escape);
        pattern.remove_prefix(isEscaped ? escape.size() : 0);
        if (pattern.empty()) {
            return std::nullopt;
        }
        const char letter = std::exchange(pattern, pattern.substr(1))[0];
        plain.append(letter == '\\' || (isEscaped && (letter == '%' || letter == '_')) ? "\\" : "").append(1, letter);
    }
    return characterCount(escape) > 1 ? std::nullopt : std::optional(plain);
}

Expr like(const SqlCall& call) {
    const bool isCaseBlind = call.name() == "ilike";
    const auto cased = [&](const Expr& text) { return isCaseBlind ? sql::call("lower", textType, {text}) : text; };
    const Expr escape = call.size() > 2 ? call[2] : "\\";
    const bool isFixed = call[1].isLiteral() && escape.isLiteral() && (!isCaseBlind || call.size() == 2);
    const auto plain = isFixed ? plainLikePattern(*call[1]->value, *escape->value) : std::nullopt;
    return plain ? test("like", {cased(call[0]), cased(*plain)})
                 : test("like any", {cased(call[0]), cased(call[1]), cased(escape)});
}

std::string flagsAt(const SqlCall& call, std::size_t at) {
    std::string flags = at < call.size() ? call.fixed(at, "flags") : "";
    if (flags.find_first_not_of("gic") != std::string::npos) {
        call.refuseJob("has an unknown flag. Use i or g");
    }
    return flags;
}

PortableRegex regexIn(const SqlCall& call, const std::string& flags) {
    try {
        const std::size_t last = flags.find_last_of("ic");
        return portableRegex(call.fixed(1, "pattern"), last != std::string::npos && flags[last] == 'i');
    } catch (const RowFault& fault) {
        call.refuseJob(fault.why);
    }
}

/// The name of the pattern for a function to which it matters what is matched, and not only whether.
std::string patternFor(const SqlCall& call, const std::string& name, const PortableRegex& regex, bool usesGroups) {
    if (regex.hasDoubtfulEnd) {
        call.refuseJob("has a lazy repetition beside another repetition or a choice, which databases read differently. "
                       "Use a class such as [^,]* in its place");
    }
    if (usesGroups && regex.hasDoubtfulGroups) {
        call.refuseJob("takes a group from a pattern with a choice or a repeated group, which databases fill "
                       "differently. Take the whole match");
    }
    return regex.needsLongest ? name + " longest" : name;
}

Expr matches(const SqlCall& call) {
    const PortableRegex regex = regexIn(call, call.name() == "~*" ? "i" : flagsAt(call, 2));
    return test("regexp_like", {call[0], regex.posix, regex.perl});
}

Expr replaced(const SqlCall& call) {
    const std::string flags = flagsAt(call, 3);
    const PortableRegex regex = regexIn(call, flags);
    const bool isGlobal = flags.find('g') != std::string::npos;
    const std::string given = call.fixed(2, "replacement");
    // Perl's form replaces every match, so one alone is found by taking in what comes before it.
    const int whole = isGlobal ? 1 : 2;
    std::string posix;
    std::string perl = isGlobal ? "" : "$1";
    bool usesGroups = false;
    for (std::size_t at = 0; at < given.size(); ++at) {
        const char next = given[at] == '\\' && at + 1 < given.size() ? given[at + 1] : '\0';
        if (next == '&' || (next >= '1' && next <= '9')) {
            const int group = next == '&' ? 0 : next - '0';
            posix += group <= regex.groups ? given.substr(at, 2) : "";
            perl += group <= regex.groups ? '$' + std::to_string(whole + group) : "";
            usesGroups = usesGroups || (group > 0 && group <= regex.groups);
            ++at;
        } else {
            posix.append(given[at] == '\\' ? 2 : 1, given[at]);
            perl.append(std::string_view("\\$0123456789").find(given[at]) != std::string::npos ? "\\" : "")
                .append(1, given[at]);
            at += next == '\\' ? 1 : 0;
        }
    }
    return sql::call(
        patternFor(call, "regexp_replace", regex, usesGroups), textType,
        {call[0], regex.posix, (isGlobal ? "(" : "\\A(.*?)(") + regex.perl + ')', posix, perl, isGlobal ? "g" : ""});
}

Expr matched(const SqlCall& call, const PortableRegex& regex, std::int64_t group, const Exprs& startAndNumber) {
    group = group == 1 && regex.groups == 0 ? 0 : group;
    return group > regex.groups
               ? null(textType)
               : sql::call(patternFor(call, startAndNumber.empty() ? "regexp_substr" : "regexp_substr further", regex,
                                      group > 0),
                           textType, Exprs{call[0], regex.posix, regex.perl, number(group)} + startAndNumber);
}

Expr matchOf(const SqlCall& call) {
    constexpr std::size_t groupPlace = 5;
    constexpr int lastGroup = 9;
    const Exprs given = call.values() + Exprs{1, 1};
    const std::int64_t group = call.size() > groupPlace ? std::stoll(call.fixed(groupPlace, "group")) : 0;
    const Expr isSound = call.unless(isBelow(given[2], 1) || isBelow(given[3], 1) || group < 0 || group > lastGroup,
                                     "needs a start and a number from 1 up, and a group from 0 to 9");
    const bool isFirst = integerIn(given[2]) == 1 && integerIn(given[3]) == 1;
    return iif(isSound,
               matched(call, regexIn(call, flagsAt(call, 4)), group, isFirst ? Exprs() : Exprs{given[2], given[3]}));
}

Expr matchCount(const SqlCall& call) {
    const PortableRegex regex = regexIn(call, "");
    return sql::call(patternFor(call, "regexp_count", regex, false), integerType, {call[0], regex.posix, regex.perl});
}

} // namespace

Expr firstGroupSql(const SqlCall& call) {
    return matched(call, regexIn(call, ""), 1, {});
}

SqlFunctions patternSql() {
    return {{"like", like},
            {"ilike", like},
            {"~", matches},
            {"~*", matches},
            {"regexp_like", matches},
            {"regexp_replace", replaced},
            {"regexp_substr", matchOf},
            {"regexp_count", matchCount}};
}

} // namespace mw
