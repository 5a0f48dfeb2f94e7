#include "core/sql/query.h"

#include <algorithm>

namespace mw::sql {

using Form = ExprNode::Form;

Query::Query(Relation::Form form, std::string node, std::string name)
    : relation_(std::make_shared<Relation>(Relation{form, std::move(node), std::move(name)})) {
    relation_->visible = {relation_.get()};
    relation_->isEmpty = form == Relation::Form::Union;
}

bool Query::provides(const Expr& column) const {
    return relation_->visible.contains(column->owner.lock().get());
}

Query& Query::join(Join how, const Query& other, const Expr& on) {
    Relation& self = *relation_;
    self.sources.push_back({other.relation_, how, on});
    if (self.form == Relation::Form::Union) {
        self.isEmpty = self.isEmpty && other->isEmpty;
        return *this;
    }
    self.isEmpty = self.isEmpty || (other->isEmpty && (how == Join::Inner || how == Join::Exists));
    if (how == Join::NotExists && other->isEmpty) {
        self.sources.pop_back();
    } else if (how != Join::Exists && how != Join::NotExists && !self.groups) {
        self.visible.insert(other->visible.begin(), other->visible.end());
    }
    return *this;
}

Query& Query::where(const Expr& condition) {
    relation_->condition = relation_->condition && condition;
    relation_->isEmpty = relation_->isEmpty || (condition.isLiteral() && !condition.isAlways(true));
    return *this;
}

Exprs Query::groupBy(const Exprs& keys) {
    relation_->groups.emplace();
    relation_->visible = {relation_.get()};
    relation_->isEmpty = relation_->isEmpty && !keys.empty();
    Exprs columns;
    for (const Expr& key : keys) {
        relation_->groups->push_back(key);
        columns.push_back(column(nameOf(key), key.type(), {key}, key.isNeverNull()));
    }
    return columns;
}

Query& Query::note(std::string comment) {
    relation_->comment = std::move(comment);
    return *this;
}

Expr Query::column(const std::string& name, Type type, Exprs definition, bool isNeverNull) {
    return relation_->columns.emplace_back(std::make_shared<const ExprNode>(
        ExprNode{Form::Column, type, name, {}, std::move(definition), isNeverNull, {}, relation_}));
}

Expr Query::add(const std::string& name, const Expr& value) {
    const bool needsNoName =
        value.isLiteral() || value->form == Form::Parameter || (value->form == Form::Column && !relation_->groups);
    return needsNoName ? value : column(name, value.type(), {value}, value.isNeverNull());
}

Expr Query::offer(const std::string& name, const Expr& value) {
    return value.isAlwaysNull() ? value : column(name, value.type(), {value}, false);
}

Exprs Query::add(const std::string& prefix, const Exprs& values, const std::vector<std::string>& names) {
    Exprs columns;
    for (std::size_t at = 0; at < values.size(); ++at) {
        columns.push_back(add(prefix + (at < names.size() ? names[at] : nameOf(values[at])), values[at]));
    }
    return columns;
}

Exprs Query::offer(const std::string& prefix, const Exprs& values, const std::vector<std::string>& names) {
    Exprs columns;
    for (std::size_t at = 0; at < values.size(); ++at) {
        columns.push_back(offer(prefix + (at < names.size() ? names[at] : nameOf(values[at])), values[at]));
    }
    return columns;
}

Expr Query::give(const std::string& name, const Expr& value) {
    return column(name, value.type(), {value}, false);
}

Expr Query::declare(const std::string& name, Type type, bool isNeverNull) {
    return column(name, type, {}, isNeverNull);
}

Expr Query::unite(const std::string& name, const Exprs& values) {
    bool isConstant = true;
    for (std::size_t at = 0; at < values.size(); ++at) {
        const bool counts = at == 0 || !relation_->sources[at].relation->isEmpty;
        isConstant = isConstant && (!counts || (values[at].isLiteral() && values[at]->value == values[0]->value));
    }
    return isConstant ? values[0]
                      : column(name, values[0].type(), values, std::ranges::all_of(values, &Expr::isNeverNull));
}

Expr scalar(const Query& query, const Expr& column) {
    if (column.isAlwaysNull() || query->isEmpty) {
        return null(column.type());
    }
    return Expr(std::make_shared<const ExprNode>(
        ExprNode{.form = Form::Scalar, .type = column.type(), .arguments = {column}, .relation = query.relation()}));
}

std::string nameOf(const Expr& value) {
    std::string name;
    forEachLeaf(value, [&](const Expr& leaf) { name = name.empty() ? leaf->name : name; });
    return name.empty() ? "value" : name;
}

void forEachLeaf(const Expr& value, const std::function<void(const Expr&)>& visit) {
    if (value->form == Form::Column || value->form == Form::Scalar) {
        visit(value);
        return;
    }
    for (const Expr& part : value->arguments + value->window.partition + valuesOf(value->window.order)) {
        forEachLeaf(part, visit);
    }
}

} // namespace mw::sql
