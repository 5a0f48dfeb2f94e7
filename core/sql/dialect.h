// How one kind of database writes the query tree and the statements around it. The defaults are standard SQL.
#pragma once

#include "core/sql/query.h"

#include <map>

namespace mw::sql {

/// From a call's name to its SQL, in which {0} is the first argument as a value, {0?} as a condition, {0!} whether it
/// is not null, {*} all of them with commas between, {* || } with that between, and {type} the type of the result. A
/// condition with AND or OR in it stands in brackets. A pattern that starts with ! is a refusal, and finishes the
/// sentence "PostgreSQL ...".
using Patterns = std::map<std::string, std::string, std::less<>>;

/// A query as text. `with` is empty or ends in a line break, and `from` is empty or starts with one.
struct Printed {
    std::string with;
    std::string columns;
    std::string from;
    std::vector<std::string> names;
    std::vector<Type> types;

    std::string select() const { return "SELECT " + columns + from; }
    std::string whole() const { return with + select(); }
};

/// One change of a table as text. The table is called t, and the work table with the changes s.
struct PrintedWrite {
    /// A park is an update that only makes way for the real one, and so is no part of a single MERGE.
    enum Kind { Delete, Park, Update, Insert };

    struct Action {
        Kind kind = Insert;
        /// Which rows of s it is for.
        std::string when;
        /// Quoted.
        std::vector<std::string> columns;
        std::vector<std::string> values;
    };

    std::string table;
    std::string changes;
    /// Holds for a row of s and the row of t that it means, and never for a row to insert.
    std::string match;
    /// In the order in which they apply.
    std::vector<Action> actions;
    /// Columns with a counter of their own that the inserts fill, not quoted.
    std::vector<std::string> counters;
    /// Every stored row is deleted first. Without transactions, that is a part of `merge`.
    bool empties = false;
};

using Statements = std::vector<std::string>;

class Dialect {
public:
    struct Traits {
        /// As `mapwright sql` takes it, and for a person.
        std::string name;
        std::string title;
        /// A condition is a value, and a boolean is a condition.
        bool hasBooleans = true;
        bool hasWindowClause = true;
        /// Functions that ignore a frame may be given one, and then share a pass with those that do not.
        bool framesEverything = false;
        /// Otherwise all of a table's changes must be one statement.
        bool hasTransactions = true;
        std::size_t longestName = 63;
        /// Unless 0, a step is stored once about so many scans, joins and windows lie behind it.
        int mostStages = 0;
    };

    /// `patterns` come before the standard ones. `reserved` has lower-case words with spaces around them.
    Dialect(Traits traits, Patterns patterns, std::string_view reserved);
    virtual ~Dialect() = default;

    const Traits& traits() const { return traits_; }
    /// Throws a Failure where the dialect cannot keep the meaning; so may the others.
    std::string_view pattern(const std::string& name, std::optional<Type> first = {}) const;

    /// Quoted only where it has to be.
    virtual std::string quoted(std::string_view name) const;
    virtual std::string typeName(Type type) const = 0;
    /// `value` is in the output spelling.
    virtual std::string literal(const std::string& value, Type type) const;
    /// `key` has been through the pattern "sort key".
    virtual std::string sortKey(const std::string& key, const SortKey& how) const;
    /// The first row alone, of a select that ends with its order.
    virtual std::string firstRow(const Printed& query) const;
    std::string tableName(const TableName& table) const;

    /// What must be defined for these statements to run, such as functions that their patterns call.
    virtual Statements routinesFor(std::string_view statement) const;
    /// The settings that the patterns count on.
    virtual Statements prepareSession() const;
    /// For a table that lasts until the load ends. `name` is plain and starts with mw_.
    virtual std::string workTable(const std::string& name) const = 0;
    /// `columns` are as in CREATE TABLE.
    virtual Statements createWork(const std::string& table, const std::string& columns) const = 0;
    /// Creates a work table with the query's rows.
    virtual Statements keep(const std::string& table, const Printed& query) const = 0;
    /// Once a work table is filled.
    virtual Statements afterFilling(const std::string& table) const;

    /// All the actions as one MERGE.
    virtual std::string merge(const PrintedWrite& write) const;
    /// One action alone.
    virtual std::string apply(const PrintedWrite& write, const PrintedWrite::Action& action) const;
    virtual Statements afterInserting(const PrintedWrite& write) const;

protected:
    /// What stands between the columns of an insert and its values.
    virtual std::string overriding(const PrintedWrite& write) const;

private:
    Traits traits_;
    Patterns patterns_;
    std::string_view reserved_;
};

std::string quotedText(char mark, std::string_view text);
/// The letters that `change` changes, and what it changes them to, leaving out ASCII.
std::pair<std::string, std::string> letterTable(char32_t (*change)(char32_t));

} // namespace mw::sql
