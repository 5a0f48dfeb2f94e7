#include "core/sql/usage.h"

#include <algorithm>
#include <ranges>
#include <stdexcept>

namespace mw::sql {
namespace {

/// All that it works out besides its columns and joins.
Exprs clausesOf(const Relation& relation) {
    return Exprs{relation.condition} + relation.groups.value_or(Exprs()) + valuesOf(relation.order) +
           relation.parameters;
}

} // namespace

Usage::Usage(const std::vector<Root>& roots, const std::function<bool(const Relation&)>& isStored)
    : isStored_(isStored) {
    for (const auto& [root, columns] : roots) {
        roots_.insert(root);
        gather(*root);
        needs_[root];
        for (const Expr& column : columns) {
            want(*root, column);
        }
    }
    for (const Relation* relation : relations_ | std::views::reverse) {
        if (needs_.contains(relation) && (roots_.contains(relation) || !isStored_(*relation))) {
            workOut(*relation);
        }
    }
    std::erase_if(relations_, [&](const Relation* relation) { return !needs_.contains(relation); });
}

void Usage::gather(const Relation& relation) {
    if (!gathered_.insert(&relation).second) {
        return;
    }
    if (roots_.contains(&relation) || !isStored_(relation)) {
        Exprs values = clausesOf(relation);
        for (const Relation::Source& source : relation.sources) {
            gather(*source.relation);
            values.push_back(source.on);
        }
        for (const Expr& column : relation.columns) {
            values.insert(values.end(), column->arguments.begin(), column->arguments.end());
        }
        for (const Expr& value : values) {
            forEachLeaf(value, [&](const Expr& leaf) { leaf->relation ? gather(*leaf->relation) : void(); });
        }
    }
    relations_.push_back(&relation);
}

void Usage::want(const Relation& relation, const Expr& column) {
    if (Need& need = needs_[&relation]; need.known.insert(column.id()).second) {
        need.columns.push_back(column);
    }
}

void Usage::read(const Relation& relation, const Expr& value, std::optional<std::size_t> branch) {
    forEachLeaf(value, [&](const Expr& leaf) {
        if (leaf->relation) {
            want(*leaf->relation, leaf->arguments[0]);
            needs_[leaf->relation.get()].readers.push_back(&relation);
        } else if (owns(relation, leaf)) {
            read(relation, leaf->arguments[0]);
        } else {
            const std::size_t source = branch ? *branch : sourceOf(relation, leaf);
            needs_[&relation].joins[source] = true;
            want(*relation.sources[source].relation, leaf);
        }
    });
}

void Usage::workOut(const Relation& relation) {
    Need& need = needs_[&relation];
    need.joins.resize(relation.sources.size());
    const bool isUnion = relation.form == Relation::Form::Union;
    for (const Expr& column : need.columns) {
        if (relation.form == Relation::Form::Select) {
            read(relation, column);
        }
        for (std::size_t branch = 0; isUnion && branch < relation.sources.size(); ++branch) {
            if (!relation.sources[branch].relation->isEmpty || branch == 0) {
                read(relation, column->arguments[branch], branch);
            }
        }
    }
    for (const Expr& value : clausesOf(relation)) {
        read(relation, value);
    }
    for (std::size_t at = relation.sources.size(); at-- > 0;) {
        const Relation::Source& source = relation.sources[at];
        if (need.joins[at] || (isUnion ? !source.relation->isEmpty || at == 0 : source.join != Join::LeftOne)) {
            need.joins[at] = true;
            needs_[source.relation.get()].readers.push_back(&relation);
            read(relation, source.on);
        }
    }
}

std::size_t sourceOf(const Relation& relation, const Expr& column) {
    const auto source = std::ranges::find_if(
        relation.sources, [&](const Relation::Source& each) { return Query(each.relation).provides(column); });
    if (source == relation.sources.end()) {
        throw std::logic_error("The step " + relation.name + " cannot see the column " + column->name + '.');
    }
    return source - relation.sources.begin();
}

bool owns(const Relation& relation, const Expr& column) {
    return column->owner.lock().get() == &relation;
}

} // namespace mw::sql
