// Reads a table or a query, for a table_source and for a target that needs its table's stored rows.
#pragma once

#include "core/engine/binder.h"
#include "core/engine/operator.h"
#include "core/nodes/sources/declared_types.h"

namespace mw {

struct TableReadPlan {
    Database* database = nullptr;
    /// Quoted; empty for a query.
    std::string table;
    Statement query;
    /// As they arrive: text, each with its spelling.
    std::vector<Field> raw;
    Schema schema{.ordered = false};
    /// "dw.customer", for messages.
    std::string place;
    std::optional<std::int64_t> rowEstimate;
    /// For a target's stored rows, which have no rejected port and are never cut short.
    bool isWhole = false;
    /// Whose rows these are in a preview's cache, and of which database.
    std::string reader;
    std::string identity;

    /// Every column, unless `demand` leaves some out; those are null.
    Statement statement(const Demand& demand = {}) const;
    std::optional<double> weight() const;
};

/// `table` is given unless `query` is.
TableReadPlan planTableRead(Binder& binder, const Table* table, Statement query, const Schema& columns,
                            const std::vector<DeclaredType>& types);
OperatorFactory tableReader(TableReadPlan plan);

} // namespace mw
