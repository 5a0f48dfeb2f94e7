// A named step of the query tree. A select passes on every column of its sources, so a column that is added once can be
// used anywhere downstream; only those that are used are printed.
#pragma once

#include "core/sql/expr.h"

#include <functional>
#include <set>

namespace mw::sql {

enum class Join {
    Inner,
    Left,
    /// A left join that finds one row at most, and so is left out where none of its columns is used.
    LeftOne,
    /// These two only keep or drop rows, and pass no column on.
    Exists,
    NotExists,
};

/// In two parts, neither of them quoted. The schema may be empty.
struct TableName {
    std::string schema;
    std::string name;
    /// If given, it is written as it is, in their place.
    std::string sql;
};

struct Relation {
    enum class Form {
        Table,
        /// A work table that is filled from outside the database.
        Stage,
        /// An analyst's query.
        Text,
        /// Without a source it is one row.
        Select,
        Union,
    };

    struct Source {
        std::shared_ptr<Relation> relation;
        Join join = Join::Inner;
        Expr on;
    };

    Form form = Form::Select;
    /// Whose step it is, for a refusal.
    std::string node;
    std::string name;
    std::string comment;
    TableName table;
    /// Of a text: the SQL around its parameters.
    std::vector<std::string> pieces;
    Exprs parameters;
    /// Its own.
    Exprs columns;
    std::vector<Source> sources;
    Expr condition = truth(true);
    /// Present where it is grouped, and then passes on none of its sources' columns.
    std::optional<Exprs> groups;
    SortKeys order;
    /// It must be worked out once and stored, as when it draws numbers.
    bool isKept = false;
    /// A planner must not copy its columns' definitions to where they are used, since they would grow past bounds.
    bool isFence = false;
    /// It is a stage, or a table that was one, and so stays as it is while tables are written.
    bool isStaged = false;
    /// It is known to have no row.
    bool isEmpty = false;
    /// The relations whose columns it passes on, itself among them.
    std::set<const Relation*> visible;
};

/// A handle to a relation. Building changes the relation, and so shows through every handle.
class Query {
public:
    Query() = default;
    explicit Query(std::shared_ptr<Relation> relation) : relation_(std::move(relation)) {}
    Query(Relation::Form form, std::string node, std::string name);

    explicit operator bool() const { return relation_ != nullptr; }
    Relation* operator->() const { return relation_.get(); }
    const std::shared_ptr<Relation>& relation() const { return relation_; }
    bool provides(const Expr& column) const;

    /// Adds a source. Where two provide a column, the first is meant.
    Query& join(Join how, const Query& other, const Expr& on = truth(true));
    Query& where(const Expr& condition);
    /// Groups by these, and gives its columns for them.
    Exprs groupBy(const Exprs& keys);
    Query& note(std::string comment);

    /// Names a value for the steps that follow. A constant or a column needs no name, and comes back as it is.
    Expr add(const std::string& name, const Expr& value);
    Exprs add(const std::string& prefix, const Exprs& values, const std::vector<std::string>& names = {});
    /// Always a new column, which may be null: for the far side of a join.
    Expr offer(const std::string& name, const Expr& value);
    Exprs offer(const std::string& prefix, const Exprs& values, const std::vector<std::string>& names = {});
    /// A column of a result.
    Expr give(const std::string& name, const Expr& value);
    /// Of a table, a stage or a text.
    Expr declare(const std::string& name, Type type, bool isNeverNull = false);
    /// Of a union: a value from each branch.
    Expr unite(const std::string& name, const Exprs& values);

private:
    Expr column(const std::string& name, Type type, Exprs definition, bool isNeverNull);

    std::shared_ptr<Relation> relation_;
};

/// That column of a query with one row at most.
Expr scalar(const Query& query, const Expr& column);
/// What a value would be called.
std::string nameOf(const Expr& value);
/// Visits the columns and scalars in it, and goes no further into them.
void forEachLeaf(const Expr& value, const std::function<void(const Expr&)>& visit);

} // namespace mw::sql
