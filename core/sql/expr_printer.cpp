#include "core/sql/expr_printer.h"

#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

namespace mw::sql {
namespace {

using Form = ExprNode::Form;

bool isCondition(const Expr& expr) {
    return expr->form == Form::Test || expr->form == Form::And || expr->form == Form::Or || expr->form == Form::Not;
}

/// Whether no operator beside it could take a part of it.
bool isOnePiece(std::string_view sql) {
    int depth = 0;
    char closer = 0;
    for (std::size_t at = 0; at < sql.size(); ++at) {
        const std::string_view rest = sql.substr(at);
        if (closer != 0) {
            closer = sql[at] == closer ? '\0' : closer;
        } else if (sql[at] == '\'' || sql[at] == '"' || sql[at] == '[') {
            closer = sql[at] == '[' ? ']' : sql[at];
        } else if (sql[at] == '(' ||
                   (rest.starts_with("CASE ") && (at == 0 || sql[at - 1] == ' ' || sql[at - 1] == '('))) {
            ++depth;
        } else if (sql[at] == ')' || (rest.starts_with(" END") && (rest.size() == 4 || std::isalnum(rest[4]) == 0))) {
            --depth;
        } else if (depth == 0 && (sql[at] == ' ' || sql[at] == '-')) {
            return false;
        }
    }
    return true;
}

std::string bracketed(const std::string& sql) {
    return isOnePiece(sql) ? sql : '(' + sql + ')';
}

/// Whether the place between these parts of a pattern takes any expression without brackets.
bool isEnclosed(std::string_view before, std::string_view after) {
    static constexpr std::array<std::string_view, 6> openers{"(", ", ", "WHEN ", "THEN ", "ELSE ", "WHERE "};
    static constexpr std::array<std::string_view, 7> closers{")", ",", " THEN", " WHEN", " ELSE", " END", " AS "};
    return (before.empty() || std::ranges::any_of(openers, [&](auto word) { return before.ends_with(word); })) &&
           (after.empty() || std::ranges::any_of(closers, [&](auto word) { return after.starts_with(word); }));
}

/// Follows a text back through the steps, to an empty constant that could be all of it.
class EmptyTexts {
public:
    bool operator()(const Expr& text) {
        if (!text.type().isTextual()) {
            return false;
        }
        if (const auto known = known_.find(text.id()); known != known_.end()) {
            return known->second;
        }
        const Exprs& parts = text->arguments;
        const bool mayBeEmpty = parts.empty()                                          ? text->value == ""
                                : isCall(text, "fail")                                 ? false
                                : isCall(text, "replace") || isCall(text, "translate") ? (*this)(parts[0])
                                : isCall(text, "concat") ? std::ranges::all_of(parts, std::ref(*this))
                                                         : std::ranges::any_of(parts, std::ref(*this));
        return known_[text.id()] = mayBeEmpty;
    }

private:
    static bool isCall(const Expr& expr, std::string_view name) {
        return expr->form == Form::Call && expr->name == name;
    }

    std::map<const ExprNode*, bool> known_;
};

/// The arguments of a call, each in the pattern that lets a database without empty text keep its meaning or refuse.
Exprs mindingEmptyText(const Expr& expr) {
    static const std::set<std::string_view> comparisons{"equal", "unequal", "less", "at most", "greater", "at least"};
    static const std::set<std::string_view> examiners{
        "length", "octet_length", "bytes", "like",   "starts_with", "ends_with",  "strpos",        "lpad",
        "rpad",   "md5",          "sha1",  "sha256", "sha512",      "count({0})", "count distinct"};
    Exprs arguments = expr->arguments;
    const bool compares = comparisons.contains(expr->name);
    EmptyTexts mayBeEmpty;
    if ((!compares && !examiners.contains(expr->name)) || std::ranges::none_of(arguments, std::ref(mayBeEmpty))) {
        return arguments;
    }
    for (std::size_t at = 0; at < arguments.size(); ++at) {
        const Expr& given = expr->arguments[at];
        if (mayBeEmpty(given)) {
            arguments[at] = call(!compares             ? "examined empty"
                                 : given.isNeverNull() ? "compared empty"
                                                       : "compared empty or null",
                                 given.type(), {given});
        } else if (compares) {
            arguments[at] = call("compared with empty", given.type(), {given});
        }
    }
    return arguments;
}

} // namespace

std::string ExprPrinter::value(const Expr& expr) const {
    if (dialect_.traits().hasBooleans || !isCondition(expr)) {
        return own(expr);
    }
    return expr.isNeverNull() ? fmt::format("CASE WHEN {} THEN 1 ELSE 0 END", own(expr))
                              : fmt::format("CASE WHEN {0} THEN 1 WHEN NOT ({0}) THEN 0 END", own(expr));
}

std::string ExprPrinter::condition(const Expr& expr) const {
    return dialect_.traits().hasBooleans || isCondition(expr) ? own(expr) : bracketed(own(expr)) + " = 1";
}

std::string ExprPrinter::keys(const char* role, const Exprs& keys) const {
    std::vector<std::string> parts;
    for (const Expr& key : keys) {
        parts.push_back(fill(dialect_.pattern(role, key.type()), key.type(), {key}));
    }
    return joined(parts);
}

std::string ExprPrinter::order(const SortKeys& sortKeys) const {
    std::vector<std::string> parts;
    // A key's second turn decides nothing, and SQL Server refuses it.
    std::set<std::string> seen;
    for (const SortKey& key : sortKeys) {
        if (const std::string sql = keys("sort key", {key.value}); seen.insert(sql).second) {
            parts.push_back(dialect_.sortKey(sql, key));
        }
    }
    return joined(parts);
}

std::string ExprPrinter::own(const Expr& expr) const {
    switch (expr->form) {
    case Form::Literal:
        return printLiteral(dialect_, expr->value, expr.type());
    case Form::Verbatim:
        return expr->name;
    case Form::Call:
    case Form::Test:
        return fill(dialect_.pattern(expr->name,
                                     expr->arguments.empty() ? std::nullopt : std::optional(expr->arguments[0].type())),
                    expr.type(), mindingEmptyText(expr));
    case Form::And:
        return connective(expr, " AND ");
    case Form::Or:
        return connective(expr, " OR ");
    case Form::Not:
        return "NOT " + bracketed(condition(expr->arguments[0]));
    case Form::Case:
        return choice(expr);
    case Form::Over:
        return own(expr->arguments[0]) + " OVER " + scope_.window(window(expr));
    default:
        return scope_.leaf(expr);
    }
}

std::string ExprPrinter::fill(std::string_view pattern, Type type, const Exprs& arguments) const {
    std::string sql;
    std::size_t done = 0;
    for (std::size_t open = 0; (open = pattern.find('{', done)) != std::string_view::npos;) {
        const std::size_t close = pattern.find('}', open);
        const std::string_view slot = pattern.substr(open + 1, close - open - 1);
        sql += pattern.substr(done, open - done);
        done = close + 1;
        if (slot == "type") {
            sql += dialect_.typeName(type);
        } else if (slot == "picture") {
            const Type given = arguments.at(0).type();
            sql += std::string(std::max(given.precision - given.scale - 1, 0), '9') + (given.scale > 0 ? "0." : "0") +
                   std::string(given.scale, '0');
        } else if (slot.ends_with('!')) {
            // Whether the argument is not null. Oracle could not tell that of an empty constant.
            sql += condition(isKnown(arguments.at(slot[0] - '0')));
        } else if (slot.starts_with('*')) {
            std::vector<std::string> parts;
            for (const Expr& argument : arguments) {
                parts.push_back(slot.size() == 1 ? value(argument) : bracketed(value(argument)));
            }
            sql += joined(parts, slot.size() == 1 ? ", " : slot.substr(1));
        } else {
            const Expr& argument = arguments.at(slot[0] - '0');
            const std::string part = slot.ends_with('?') ? condition(argument) : value(argument);
            sql += argument->form == Form::Verbatim || isEnclosed(pattern.substr(0, open), pattern.substr(done))
                       ? part
                       : bracketed(part);
        }
    }
    return sql.append(pattern.substr(done));
}

std::string ExprPrinter::connective(const Expr& expr, const char* word) const {
    std::vector<std::string> parts;
    for (const Expr& part : expr->arguments) {
        const bool bindsTighter = part->form == Form::Test || part->form == Form::Not;
        parts.push_back(bindsTighter ? condition(part) : bracketed(condition(part)));
    }
    return joined(parts, word);
}

std::string ExprPrinter::choice(const Expr& expr) const {
    const Exprs& parts = expr->arguments;
    std::string sql = "CASE";
    for (std::size_t at = 0; at + 1 < parts.size(); at += 2) {
        sql +=
            " WHEN " + condition(parts[at]) + " THEN " + (parts[at + 1].isAlwaysNull() ? "NULL" : value(parts[at + 1]));
    }
    return sql + (parts.back().isAlwaysNull() ? "" : " ELSE " + value(parts.back())) + " END";
}

std::string ExprPrinter::window(const Expr& expr) const {
    static constexpr std::array<std::string_view, 4> frameless{"row_number(", "dense_rank(", "lag(", "lead("};
    const Window& over = expr->window;
    const bool needsFrame =
        std::ranges::none_of(frameless, [&](auto start) { return expr->arguments[0]->name.starts_with(start); });
    const std::string sorted = !over.order.empty()          ? order(over.order)
                               : needsFrame && over.isWhole ? ""
                                                            : std::string(dialect_.pattern("no order"));
    std::vector<std::string> parts;
    if (!over.partition.empty()) {
        parts.push_back("PARTITION BY " + keys("partition key", over.partition));
    }
    if (!sorted.empty()) {
        parts.push_back("ORDER BY " + sorted);
    } else if (const std::string& name = expr->arguments[0]->name;
               name.starts_with("lag(") || name.starts_with("lead(")) {
        parts.emplace_back(dialect_.pattern("unordered neighbours"));
        std::erase(parts, "");
    }
    if (over.isWhole && !sorted.empty()) {
        parts.emplace_back("ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING");
    } else if (!over.isWhole && (needsFrame || (dialect_.traits().framesEverything && !sorted.empty()))) {
        parts.emplace_back("ROWS UNBOUNDED PRECEDING");
    }
    return joined(parts, " ");
}

std::string printLiteral(const Dialect& dialect, const std::optional<std::string>& value, Type type) {
    return value ? dialect.literal(*value, type) : "CAST(NULL AS " + dialect.typeName(type) + ')';
}

} // namespace mw::sql
