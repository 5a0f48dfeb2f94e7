#include "core/sql/statement_printer.h"

#include "core/base/fault.h"
#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw::sql {
namespace {

using Form = Relation::Form;

constexpr std::size_t lineLength = 100;

std::string indented(std::string_view sql) {
    // A line break within quotes is part of a value.
    std::string result = "    ";
    char closer = 0;
    for (const char letter : sql) {
        closer = letter == closer ? '\0' : closer == 0 && (letter == '\'' || letter == '"') ? letter : closer;
        result.append(1, letter).append(letter == '\n' && closer == 0 ? "    " : "");
    }
    return result;
}

/// Breaks a long expression before the branches of its outer CASE, and between its outer conditions.
std::string laidOut(std::string_view sql, std::size_t indent) {
    std::string lines;
    int depth = 0;
    char closer = 0;
    std::size_t start = 0;
    for (std::size_t at = 0; at < sql.size(); ++at) {
        const std::string_view rest = sql.substr(at);
        if (closer != 0 || rest[0] == '\'' || rest[0] == '"' || rest[0] == '[') {
            closer = closer == rest[0] ? '\0' : closer != 0 ? closer : rest[0] == '[' ? ']' : rest[0];
        } else if (rest[0] == '(' || rest[0] == ')') {
            depth += rest[0] == '(' ? 1 : -1;
        } else if (sql.size() > lineLength && depth == 0) {
            const bool isBranch =
                (rest.starts_with(" WHEN ") && !lines.ends_with("CASE")) || rest.starts_with(" ELSE ");
            const bool isJoint = rest.starts_with(" AND ") || rest.starts_with(" OR ") || rest.starts_with(" || ");
            if (isBranch || (isJoint && at - start > lineLength / 2)) {
                lines.append("\n").append(indent + (isBranch ? 4 : 8), ' ');
                start = at;
            }
        }
        lines += sql[at];
    }
    return lines;
}

/// Short ones share a line.
std::string listed(const std::vector<std::string>& parts) {
    std::string sql;
    std::size_t used = 0;
    for (const std::string& part : parts) {
        const bool breaks = used > 0 && used + part.size() > lineLength;
        sql += (sql.empty() ? "" : breaks ? ",\n       " : ", ") + laidOut(part, 7);
        used = part.find(" AS ") != std::string::npos ? lineLength : (breaks ? 0 : used) + part.size() + 2;
    }
    return sql;
}

template <typename Action>
auto blaming(const Relation& relation, const Action& action) {
    try {
        return action();
    } catch (const Failure& failure) {
        Fault fault = failure.fault();
        fault.node = fault.node.empty() ? relation.node : fault.node;
        throw Failure(std::move(fault));
    }
}

} // namespace

StatementPrinter::StatementPrinter(const Printer& printer, const Relation& root)
    : printer_(printer), dialect_(printer.dialect_), root_(root),
      usage_({{&root, printer.stored_.contains(&root) ? printer.columnsOf(root) : root.columns}},
             [&printer](const Relation& relation) { return printer.isStored(relation); }) {
    Names steps(dialect_.traits().longestName);
    // A CTE would hide a table of its name.
    for (const Relation* relation : usage_.relations()) {
        if (relation->form == Form::Table) {
            steps.take(relation->table.name);
        }
    }
    for (const Relation* relation : usage_.relations()) {
        name(*relation, steps);
    }
}

/// Such a step is read as its source, unless it is the one that bears its node's name.
bool StatementPrinter::onlyPassesOn(const Relation& relation) const {
    if (&relation == &root_ || relation.form != Form::Select || printer_.isStored(relation) ||
        relation.name == relation.node || relation.sources.empty() ||
        relation.sources[0].relation->form == Form::Text) {
        return false;
    }
    const Usage::Need& need = usage_.of(relation);
    return std::ranges::count(need.joins, true) == 1 && relation.condition.isAlways(true) && !relation.groups &&
           relation.order.empty() &&
           std::ranges::none_of(need.columns, [&](const Expr& column) { return owns(relation, column); });
}

bool StatementPrinter::isShared(const Relation& relation) const {
    const auto& readers = usage_.of(relation).readers;
    return readers.size() > 1 || (onlyPassesOn(*readers[0]) && isShared(*readers[0]));
}

void StatementPrinter::name(const Relation& relation, Names& steps) {
    if (onlyPassesOn(relation)) {
        steps_[&relation] = steps_.at(relation.sources[0].relation.get());
        return;
    }
    Step& step = steps_[&relation];
    const bool isWork = printer_.stored_.contains(&relation);
    const Exprs& columns = isWork ? printer_.columnsOf(relation) : usage_.of(relation).columns;
    Names names(dialect_.traits().longestName);
    for (std::size_t at = 0; at < columns.size(); ++at) {
        const bool isGiven = relation.form == Form::Table || relation.form == Form::Text;
        step.columns[columns[at].id()] = isWork    ? printer_.namesOf(relation)[at]
                                         : isGiven ? columns[at]->name
                                                   : names.take(columns[at]->name);
    }
    step.name = relation.form == Form::Table ? dialect_.tableName(relation.table)
                : isWork                     ? printer_.tableOf(relation)
                                             : dialect_.quoted(steps.take(plainName(relation.name)));
}

Printed StatementPrinter::query() {
    std::vector<std::string> steps;
    for (const Relation* relation : usage_.relations()) {
        if (relation != &root_ && !printer_.isStored(*relation) && relation->form != Form::Text &&
            !onlyPassesOn(*relation)) {
            steps.push_back(
                fmt::format("{} AS {}(\n{}{}\n)", steps_.at(relation).name,
                            isShared(*relation) ? dialect_.pattern("shared step") : "",
                            relation->comment.empty() ? "" : "    -- " + printable(relation->comment) + '\n',
                            indented(body(*relation).select())));
        }
    }
    Printed printed = body(root_);
    printed.with = steps.empty() ? "" : "WITH " + joined(steps) + '\n';
    return printed;
}

PrintedWrite StatementPrinter::write(const Write& write) {
    return blaming(root_, [&] {
        Select pairing{root_, {}, {"t", "s"}};
        const ExprPrinter printer = printerFor(pairing);
        PrintedWrite printed{steps_.at(root_.sources[0].relation.get()).name,
                             steps_.at(root_.sources[1].relation.get()).name,
                             printer.condition(root_.sources[1].on),
                             {},
                             write.counters,
                             write.empties};
        for (const Write::Action& action : write.actions) {
            auto& out = printed.actions.emplace_back(
                PrintedWrite::Action{action.kind, action.when.isAlways(true) ? "" : printer.condition(action.when)});
            for (std::size_t at = 0; at < action.columns.size(); ++at) {
                out.columns.push_back(dialect_.quoted(action.columns[at]));
                out.values.push_back(printer.value(action.values[at]));
            }
        }
        return printed;
    });
}

Printed StatementPrinter::body(const Relation& relation) {
    return blaming(relation, [&] {
        if (relation.form != Form::Union) {
            return select({relation});
        }
        Printed printed = select({relation, 0});
        for (std::size_t branch = 1; branch < relation.sources.size(); ++branch) {
            printed.from +=
                usage_.of(relation).joins[branch] ? "\nUNION ALL\n" + select({relation, branch}).select() : "";
        }
        return printed;
    });
}

Printed StatementPrinter::select(Select select) {
    const Relation& relation = select.relation;
    const Usage::Need& need = usage_.of(relation);
    if (!select.branch && std::ranges::count(need.joins, true) > 1) {
        for (std::size_t at = 0; at < relation.sources.size(); ++at) {
            select.aliases.push_back(at == 0 ? "s" : at == 1 ? "r" : 'r' + std::to_string(at));
        }
    }
    const ExprPrinter printer = printerFor(select);
    Printed printed;
    std::vector<std::string> columns;
    for (const Expr& column : need.columns) {
        const std::string name =
            dialect_.quoted(printed.names.emplace_back(steps_.at(&relation).columns.at(column.id())));
        const Expr& given = owns(relation, column) ? column->arguments[select.branch.value_or(0)] : column;
        const std::string value = printer.value(given);
        const bool isNamed = value == name || (!select.aliases.empty() && given->form == ExprNode::Form::Column &&
                                               value.substr(value.find('.') + 1) == name);
        columns.push_back(isNamed || select.branch > 0 ? value : fmt::format("{} AS {}", value, name));
        printed.types.push_back(column.type());
    }
    if (columns.empty()) {
        columns = {relation.groups ? "count(*) AS one" : "1 AS one"};
        printed.names = {"one"};
        printed.types = {integerType};
    }
    if (&relation != &root_ && !select.branch) {
        // What a step only passes on comes first, so that what it adds stands out.
        std::ranges::stable_partition(columns,
                                      [](const std::string& sql) { return sql.find(" AS ") == std::string::npos; });
    }
    printed.columns = listed(columns);
    printed.from = clauses(select, printer);
    return printed;
}

std::string StatementPrinter::text(const Relation& relation) const {
    Select select{relation};
    std::string sql = relation.pieces[0];
    for (std::size_t at = 0; at < relation.parameters.size(); ++at) {
        sql += '(' + printerFor(select).value(relation.parameters[at]) + ')' + relation.pieces[at + 1];
    }
    return "(\n" + sql + "\n) given";
}

std::string StatementPrinter::clauses(Select& select, const ExprPrinter& printer) const {
    const Relation& relation = select.relation;
    std::string sql = relation.sources.empty() ? std::string(dialect_.pattern("no table")) : "";
    std::vector<std::string> conditions;
    for (std::size_t at = 0; at < relation.sources.size(); ++at) {
        const Relation::Source& source = relation.sources[at];
        if (!usage_.of(relation).joins[at] || (select.branch && at != select.branch)) {
            continue;
        }
        const std::string table =
            (source.relation->form == Form::Text ? text(*source.relation) : steps_.at(source.relation.get()).name) +
            (select.aliases.empty() ? "" : ' ' + select.aliases[at]);
        if (sql.empty()) {
            sql = "\nFROM " + table;
        } else if (source.join == Join::Exists || source.join == Join::NotExists) {
            conditions.push_back(fmt::format("{}EXISTS (SELECT 1 FROM {} WHERE {})",
                                             source.join == Join::Exists ? "" : "NOT ", table,
                                             printer.condition(source.on)));
        } else {
            sql += fmt::format("\n{}JOIN {} ON {}", source.join == Join::Inner ? "" : "LEFT ", table,
                               printer.condition(source.on));
        }
    }
    if (!relation.condition.isAlways(true)) {
        const std::string own = laidOut(printer.condition(relation.condition), 6);
        conditions.insert(conditions.begin(), !conditions.empty() && relation.condition->form == ExprNode::Form::Or
                                                  ? '(' + own + ')'
                                                  : own);
    }
    sql += conditions.empty() ? "" : "\nWHERE " + joined(conditions, "\n  AND ");
    if (relation.groups && !relation.groups->empty()) {
        // A constant would be taken for a column's position, or refused.
        Exprs keys = *relation.groups;
        std::erase_if(keys, [](const Expr& key) { return key.isLiteral() || key->form == ExprNode::Form::Parameter; });
        sql += keys.empty() ? "\nHAVING count(*) > 0" : "\nGROUP BY " + printer.keys("group key", keys);
    }
    for (std::size_t at = 0; at < select.windows.size(); ++at) {
        sql += fmt::format("{}w{} AS ({})", at == 0 ? "\nWINDOW " : ",\n       ", at + 1, select.windows[at]);
    }
    sql += relation.isFence ? dialect_.pattern("fence") : "";
    return sql + (relation.order.empty() ? "" : "\nORDER BY " + printer.order(relation.order));
}

ExprPrinter StatementPrinter::printerFor(Select& select) const {
    const auto window = [this, &select](const std::string& definition) {
        if (!dialect_.traits().hasWindowClause || definition.empty()) {
            return '(' + definition + ')';
        }
        const auto known = std::ranges::find(select.windows, definition) - select.windows.begin();
        if (known == std::ssize(select.windows)) {
            select.windows.push_back(definition);
        }
        return 'w' + std::to_string(known + 1);
    };
    return {dialect_, {[this, &select](const Expr& expr) { return leaf(select, expr); }, window}};
}

std::string StatementPrinter::leaf(Select& select, const Expr& leaf) const {
    if (leaf->form == ExprNode::Form::Parameter) {
        return printer_.options_.parameter ? printer_.options_.parameter(leaf)
                                           : printLiteral(dialect_, leaf->value, leaf.type());
    }
    if (leaf->relation) {
        const Step& step = steps_.at(leaf->relation.get());
        return fmt::format("(SELECT {} FROM {})", dialect_.quoted(step.columns.at(leaf->arguments[0].id())), step.name);
    }
    if (owns(select.relation, leaf)) {
        const Expr& given = leaf->arguments[0];
        const std::string value = printerFor(select).value(given);
        return given->form == ExprNode::Form::Column ? value : '(' + value + ')';
    }
    const std::size_t source = select.branch ? *select.branch : sourceOf(select.relation, leaf);
    return (select.aliases.empty() ? "" : select.aliases[source] + '.') +
           dialect_.quoted(steps_.at(select.relation.sources[source].relation.get()).columns.at(leaf.id()));
}

} // namespace mw::sql
