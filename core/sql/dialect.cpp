#include "core/sql/dialect.h"

#include "core/base/fault.h"
#include "core/base/text.h"

#include <QString>

#include <fmt/core.h>

namespace mw::sql {
namespace {

const Patterns& standardPatterns() {
    static const Patterns patterns{
        {"equal", "{0} = {1}"},
        {"among words", "{0} IN ({1})"},
        {"unequal", "{0} <> {1}"},
        {"less", "{0} < {1}"},
        {"at most", "{0} <= {1}"},
        {"greater", "{0} > {1}"},
        {"at least", "{0} >= {1}"},
        {"distinct", "{0} IS DISTINCT FROM {1}"},
        {"is true", "coalesce({0}, FALSE)"},
        {"cast", "CAST({0} AS {type})"},
        {"cast to plain", "CAST({0} AS {type})"},
        {"given out", "{0}"},
        {"concat", "{* || }"},
        {"text", "CAST({0} AS {type})"},
        {"text:boolean", "CASE WHEN {0?} THEN 'true' WHEN NOT {0?} THEN 'false' END"},
        {"count where", "count(*) FILTER (WHERE {0?})"},
        {"count distinct", "count(DISTINCT {0})"},
        {"min", "min({0})"},
        {"max", "max({0})"},
        {"remainder", "mod({0}, {1})"},
        {"plain +", "{0} + {1}"},
        {"plain -", "{0} - {1}"},
        {"plain *", "{0} * {1}"},
        {"long +", "{0} + {1}"},
        {"long -", "{0} - {1}"},
        {"long *", "{0} * {1}"},
        {"coarse *", "{0} * {1}"},
        {"floor", "floor({0})"},
        {"power", "power({0}, {1})"},
        {"sqrt", "sqrt({0})"},
        {"exp", "exp({0})"},
        {"characters", "char_length({0})"},
        {"bytes", "octet_length({0})"},
        {"without padding", "rtrim({0})"},
        {"without spaces", "trim({0})"},
        {"day of", "CAST({0} AS {type})"},
        // How a column of a table or a query is read: one of a type that Mapwright has, and one of any other.
        {"stored", "{0}"},
        {"stored as text", "CAST({0} AS {type})"},
        {"stored padded", "rtrim({0})"},
        {"stored single", "CAST({0} AS {type})"},
        // The first argument of these two is a null of the type to read. The third is the plain spellings, as a regex.
        {"plain", "regexp_like({1}, {2})"},
        {"read", "CAST({1} AS {type})"},
        {"matches", "regexp_like({0}, {1})"},
        {"has figures", "regexp_like({0}, '[0-9]|[Ii][Nn][Ff]|[Nn][Aa][Nn]')"},
        // What is left of the second argument, in a database that has empty text.
        {"not emptied", "{0}"},
        // Around an operand that may be empty text: of a comparison, if it is never null or if it may be, and of a
        // function that tells empty text from null. The last is around the other operand of such a comparison.
        {"compared empty", "{0}"},
        {"compared empty or null", "{0}"},
        {"examined empty", "{0}"},
        {"compared with empty", "{0}"},
        {"as native", "CAST({0} AS {1})"},
        // Before the bracket of a CTE that one statement reads more than once, and that is cheap to work out again.
        {"shared step", ""},
        // After a select that is a fence.
        {"fence", ""},
        {"is foreign", "1 = 0"},
        {"sort key", "{0}"},
        {"partition key", "{0}"},
        {"group key", "{0}"},
        {"no order", ""},
        {"unordered neighbours", ""},
        {"no table", ""},
        {"draw", "!has no sequences. Remove the setting sequence, and keys count up from the table's greatest."},
    };
    return patterns;
}

std::string assignments(const PrintedWrite::Action& action) {
    std::vector<std::string> parts;
    for (std::size_t at = 0; at < action.columns.size(); ++at) {
        parts.push_back(action.columns[at] + " = " + action.values[at]);
    }
    return joined(parts);
}

} // namespace

Dialect::Dialect(Traits traits, Patterns patterns, std::string_view reserved)
    : traits_(std::move(traits)), patterns_(std::move(patterns)), reserved_(reserved) {
    patterns_.insert(standardPatterns().begin(), standardPatterns().end());
}

std::string_view Dialect::pattern(const std::string& name, std::optional<Type> first) const {
    auto found = first ? patterns_.find(name + ':' + (first->isTextual() ? textType : Type{first->kind}).name())
                       : patterns_.end();
    found = found != patterns_.end() ? found : patterns_.find(name);
    if (const auto own = patterns_.find(name + ":plain decimal");
        own != patterns_.end() && first && first->isFreeDecimal()) {
        found = own;
    }
    if (found == patterns_.end() && name.find_first_of("({") != std::string::npos) {
        return name;
    }
    if (found == patterns_.end()) {
        failJob(fmt::format("{} has no SQL with the meaning of {}{}. Do without it, or run the job locally.",
                            traits_.title, quote(name), first ? " for " + first->name() : ""));
    }
    if (found->second.starts_with('!')) {
        failJob(traits_.title + ' ' + found->second.substr(1));
    }
    return found->second;
}

std::string Dialect::quoted(std::string_view name) const {
    const bool isPlain = !name.empty() && name[0] >= 'a' &&
                         name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string_view::npos;
    return isPlain && reserved_.find(fmt::format(" {} ", name)) == std::string_view::npos ? std::string(name)
                                                                                          : quotedText('"', name);
}

std::string Dialect::literal(const std::string& value, Type type) const {
    switch (type.kind) {
    case Kind::Untyped:
    case Kind::Text:
        return quotedText('\'', value);
    case Kind::Integer:
        return value;
    case Kind::Boolean:
        return value == "true" ? "TRUE" : "FALSE";
    default:
        return fmt::format("CAST({} AS {})", quotedText('\'', value), typeName(type));
    }
}

std::string Dialect::sortKey(const std::string& key, const SortKey& how) const {
    return key + (how.isDescending ? " DESC" : "") +
           (how.nulls == SortKey::Nulls::Any     ? ""
            : how.nulls == SortKey::Nulls::First ? " NULLS FIRST"
                                                 : " NULLS LAST");
}

std::string Dialect::firstRow(const Printed& query) const {
    return query.whole() + "\nFETCH FIRST 1 ROWS ONLY";
}

std::string Dialect::tableName(const TableName& table) const {
    return !table.sql.empty() ? table.sql
                              : (table.schema.empty() ? "" : quoted(table.schema) + '.') + quoted(table.name);
}

Statements Dialect::routinesFor(std::string_view /*statement*/) const {
    return {};
}

Statements Dialect::prepareSession() const {
    return {};
}

Statements Dialect::afterFilling(const std::string& /*table*/) const {
    return {};
}

std::string Dialect::merge(const PrintedWrite& write) const {
    using Action = PrintedWrite::Kind;
    std::string sql = fmt::format("MERGE INTO {} t\nUSING {} s\nON ({})", write.table, write.changes, write.match);
    for (const PrintedWrite::Action& action : write.actions) {
        if (action.kind == Action::Park) {
            continue;
        }
        sql += fmt::format("\nWHEN {}MATCHED{} THEN\n    ", action.kind == Action::Insert ? "NOT " : "",
                           action.when.empty() ? "" : " AND " + action.when);
        sql += action.kind == Action::Delete   ? "DELETE"
               : action.kind == Action::Update ? "UPDATE SET " + assignments(action)
                                               : fmt::format("INSERT ({}){}\n    VALUES ({})", joined(action.columns),
                                                             overriding(write), joined(action.values));
    }
    return sql;
}

std::string Dialect::apply(const PrintedWrite& write, const PrintedWrite::Action& action) const {
    if (action.kind != PrintedWrite::Kind::Insert) {
        PrintedWrite alone = write;
        alone.actions = {action};
        alone.actions[0].kind = action.kind == PrintedWrite::Park ? PrintedWrite::Update : action.kind;
        return merge(alone);
    }
    return fmt::format("INSERT INTO {} ({}){}\nSELECT {}\nFROM {} s{}", write.table, joined(action.columns),
                       overriding(write), joined(action.values), write.changes,
                       action.when.empty() ? "" : "\nWHERE " + action.when);
}

Statements Dialect::afterInserting(const PrintedWrite& /*write*/) const {
    return {};
}

std::string Dialect::overriding(const PrintedWrite& /*write*/) const {
    return {};
}

std::string quotedText(char mark, std::string_view text) {
    std::string result(1, mark);
    for (const char letter : text) {
        result.append(letter == mark ? 2 : 1, letter);
    }
    return result + mark;
}

std::pair<std::string, std::string> letterTable(char32_t (*change)(char32_t)) {
    constexpr char32_t pastAllCased = 0x20000;
    std::u32string from;
    std::u32string to;
    for (char32_t letter = 0x80; letter < pastAllCased; ++letter) {
        if (change(letter) != letter) {
            from += letter;
            to += change(letter);
        }
    }
    return {QString::fromStdU32String(from).toStdString(), QString::fromStdU32String(to).toStdString()};
}

} // namespace mw::sql
