// What is to be read from a table or a query, and the SQL for it.
#pragma once

#include "core/engine/operator.h"
#include "core/nodes/sources/declared_types.h"
#include "core/nodes/sources/increment.h"

namespace mw {

struct TableReadPlan {
    Database* database = nullptr;
    /// For a query, only its columns.
    Table stored;
    /// Quoted; empty for a query.
    std::string table;
    Statement query;
    /// As they arrive: text, each with its spelling.
    std::vector<Field> raw;
    Schema schema{.ordered = false};
    std::optional<Increment> increment;
    /// "dw.customer", for messages.
    std::string place;
    /// For a target's stored rows, which have no rejected port and are never cut short.
    bool isWhole = false;
    /// Whose rows these are in a preview's cache, and of which database.
    std::string reader;
    std::string identity;
    /// Rows to give in place of the database's.
    std::shared_ptr<const Spool> standIn;

    /// Every column, unless `demand` leaves some out; those are null.
    Statement statement(const Demand& demand = {}) const;
    std::optional<double> weight() const;
};

/// The node's `table`, or what stands in for it.
Table tableOf(Binder& binder, Database& database);
/// Reads `query` if the table has no name. Without `types`, the columns keep their own.
TableReadPlan planTableRead(Binder& binder, Table table, Statement query = {},
                            const std::vector<DeclaredType>& types = {});

} // namespace mw
