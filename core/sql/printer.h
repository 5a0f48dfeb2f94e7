// Writes a set of queries that share steps. A costly step that several of them read is stored in a work table, and any
// other is a CTE of each statement that reads it.
#pragma once

#include "core/sql/dialect.h"
#include "core/sql/usage.h"

namespace mw::sql {

/// What is to be done to one table, by the rows of a query.
struct Write {
    struct Action {
        PrintedWrite::Kind kind = PrintedWrite::Kind::Insert;
        Expr when;
        std::vector<std::string> columns;
        Exprs values;
    };

    /// Its sources are the table and the changes, which are kept, joined by what makes a row of each the same.
    Query pairing;
    std::vector<Action> actions;
    std::vector<std::string> counters;
    bool empties = false;
};

class Printer {
public:
    struct Options {
        /// The name of a work table in SQL, from one that is plain and starts with mw_.
        std::function<std::string(const std::string&)> workTable;
        /// Empty to write each parameter's value.
        std::function<std::string(const Expr&)> parameter;
    };

    /// Each of `results` is a select whose own columns are all that it gives.
    Printer(const Dialect& dialect, const std::vector<Query>& results, const std::vector<Write>& writes,
            Options options);

    /// The stages and work tables that it reads, each after those that it needs, apart from those given before.
    std::vector<const Relation*> toPrepareFor(const Query& result);
    /// False for a stage that nothing reads.
    bool isStored(const Relation& relation) const;
    /// Of a stage or a work table.
    const std::string& tableOf(const Relation& stored) const { return stored_.at(&stored).name; }
    const Exprs& columnsOf(const Relation& stored) const { return usage_.of(stored).columns; }
    /// Not quoted. A table of which no column is used has one all the same.
    const std::vector<std::string>& namesOf(const Relation& stored) const { return stored_.at(&stored).columns; }
    /// As in CREATE TABLE.
    std::string definitionOf(const Relation& stored) const;

    /// A result, or what fills a work table. Throws a Failure that names the node, if the dialect refuses.
    Printed print(const Relation& query) const;
    PrintedWrite print(const Write& write) const;

private:
    friend class StatementPrinter;

    struct Stored {
        std::string name;
        std::vector<std::string> columns;
    };

    void chooseWorkTables();

    const Dialect& dialect_;
    Options options_;
    Usage usage_;
    std::map<const Relation*, Stored> stored_;
    std::set<const Relation*> prepared_;
};

} // namespace mw::sql
