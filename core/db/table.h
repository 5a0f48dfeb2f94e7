// What a database says about one of its tables.
#pragma once

#include "core/values/arena.h"
#include "core/values/column_limits.h"
#include "core/values/schema.h"

#include <functional>

namespace mw {

struct TableColumn {
    /// What an inserted row gets here when it brings nothing.
    enum class Fill {
        Null,
        Constant, ///< The value of `defaultSql`, which is the same for every row.
        Counter,
        Other,    ///< Something that cannot be known beforehand, such as the time.
        Computed, ///< The database works it out from the other columns, and it cannot be written.
    };

    std::string name;
    Type type;
    /// The type as the database spells it.
    std::string declared;
    /// As Field::native. Binary values have one too.
    std::string native;
    /// `=` with a bound value in the output spelling finds every row that has that value.
    bool isSearchable = false;
    /// For char(n), whose spaces at the end are no part of a value: n.
    int paddedTo = 0;
    bool notNull = false;
    Fill fill = Fill::Null;
    std::string defaultSql;
    /// Finishes the sentence "the value ..." if the column would round, cut or refuse it; else gives null.
    std::function<const char*(Value)> refusal;
    /// Spells a value that is not null as the database would give it back, where that can differ. Comes before
    /// `refusal`.
    std::function<Value(Value, Arena&)> normalise;
    ColumnLimits limits;
    /// Its collation takes different texts for equal.
    bool hasLooseCollation = false;
    /// Patterns of the SQL that reads and writes it, where a cast would not do.
    std::string sqlReading;
    std::string sqlWriting;

    /// Makes it a char(n) column.
    void setPadded(int width);
};

struct TableIndex {
    std::string name;
    /// Empty for an index on expressions, or on some of the rows.
    std::vector<std::string> columns;
    bool isUnique = false;
    bool isPrimary = false;
};

inline constexpr const char* viewIsUnwritable = "is a view. Choose the table behind it";

/// Whether a column's default is a number, a boolean, null, or a quoted text with at most a cast.
bool isConstantDefault(const std::string& sql);
/// Whether a Field::native is one for bytes, which every database has in some form.
bool isBinary(std::string_view native);

struct Table {
    /// As the job spells it.
    std::string name;
    /// Quoted, and the same for every spelling of the name.
    std::string sql;
    bool exists = true;
    /// What stands before a name to put it in the same schema: empty, or quoted and ending in a dot.
    std::string schemaPrefix;
    /// Finishes the sentence "the table ..." if a load cannot write it, as when it is a view.
    std::string whyUnwritable;
    std::vector<TableColumn> columns;
    std::vector<TableIndex> indexes;
    /// Roughly; absent where finding out would take a scan.
    std::optional<std::int64_t> rowEstimate;
    /// The greatest number that its counter has given out, even to rows that are gone.
    std::int64_t counter = 0;

    Schema schema() const;
    /// Whether an index can find a row by these columns.
    bool isIndexedBy(const std::vector<std::string>& names) const;
    /// Whether an index keeps any two rows from having the same values in these columns.
    bool isUniqueBy(const std::vector<std::string>& names) const;
};

} // namespace mw
