// What a target wants done to its table. Working it out writes nothing; a separate writer applies it.
#pragma once

#include "core/db/statement.h"
#include "core/db/table.h"
#include "core/store/spool.h"

namespace mw {

struct RowSet {
    /// Places in the table. Where stored rows are meant, the first `keyCount` find them.
    std::vector<std::size_t> columns;
    std::size_t keyCount = 0;
    std::shared_ptr<Spool> rows;
    /// They come in about the order of the table's natural key, so that its index can be kept up page by page.
    bool isInKeyOrder = false;

    std::int64_t size() const { return rows ? rows->rows() : 0; }
};

inline std::int64_t countRows(const std::vector<RowSet>& sets) {
    std::int64_t count = 0;
    for (const RowSet& rows : sets) {
        count += rows.size();
    }
    return count;
}

/// An index that can be dropped and made again within the transaction.
struct IndexRebuild {
    TableIndex index;
    std::string drop;
    std::string create;
};

/// Changes a table by rows that are in its database already.
struct PushedChange {
    struct Step {
        std::string sql;
        /// How many rows it must find, where that is known.
        std::optional<std::int64_t> matches;
        /// The columns that find its rows, if those come in about the order of the table's natural key.
        std::vector<std::string> findsBy;
    };

    std::vector<Step> steps;
    std::int64_t updated = 0;
    std::int64_t deleted = 0;
};

/// Applied in the order of its members.
struct TableChange {
    /// With the columns that it will have. It is created if it does not exist.
    Table table;
    /// How many of the last columns an existing table has yet to be given.
    std::size_t addedColumns = 0;
    std::vector<Statement> before;
    /// Dropped here, and made again after the inserts.
    std::vector<IndexRebuild> rebuilds;
    bool empties = false;
    RowSet deletes;
    /// Each with columns of its own. No row is in two of them.
    std::vector<RowSet> updates;
    std::vector<RowSet> inserts;
    /// In place of `empties` and the rows.
    std::optional<PushedChange> pushed;
    std::vector<Statement> after;
};

} // namespace mw
