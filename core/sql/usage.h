// Which relations, joins and columns some queries need, from their results backwards.
#pragma once

#include "core/sql/query.h"

#include <map>

namespace mw::sql {

class Usage {
public:
    struct Need {
        /// In the order in which they were first asked for.
        Exprs columns;
        std::set<const ExprNode*> known;
        /// By source: whether it is joined.
        std::vector<bool> joins;
        /// Once for each place where it is read.
        std::vector<const Relation*> readers;
    };

    struct Root {
        const Relation* relation = nullptr;
        Exprs columns;
    };

    /// It does not look behind the relations, other than the roots, for which `isStored` holds.
    Usage(const std::vector<Root>& roots, const std::function<bool(const Relation&)>& isStored);

    /// Each after those that it reads.
    const std::vector<const Relation*>& relations() const { return relations_; }
    const Need& of(const Relation& relation) const { return needs_.at(&relation); }

private:
    void gather(const Relation& relation);
    void want(const Relation& relation, const Expr& column);
    void read(const Relation& relation, const Expr& value, std::optional<std::size_t> branch = {});
    void workOut(const Relation& relation);

    const std::function<bool(const Relation&)> isStored_;
    std::set<const Relation*> roots_;
    std::set<const Relation*> gathered_;
    std::vector<const Relation*> relations_;
    std::map<const Relation*, Need> needs_;
};

/// The first of its sources that provides the column. Throws std::logic_error if none does.
std::size_t sourceOf(const Relation& relation, const Expr& column);
bool owns(const Relation& relation, const Expr& column);

} // namespace mw::sql
