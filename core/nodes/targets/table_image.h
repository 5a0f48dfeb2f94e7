// A table as a load leaves it, worked out from its stored rows and the change, and never by reading it back.
#pragma once

#include "core/db/database.h"
#include "core/engine/operator.h"

namespace mw {

struct ImagePlan {
    /// The columns whose values can be known beforehand.
    std::vector<std::size_t> shown;
    /// The columns that its rows are sorted by.
    std::vector<std::size_t> order;
    /// For each column, what an inserted row gets if it brings nothing.
    std::vector<std::optional<std::string>> defaults;
    /// A column that the database would number. To know those numbers, the load gives them out itself.
    std::optional<std::size_t> counter;
};

ImagePlan planImage(Database& database, const Table& table, const std::vector<std::size_t>& keys,
                    const std::vector<std::size_t>& written);

/// Hands each batch to `pass`, which puts it on the ports. Adds the counter's numbers to the change's inserts.
void emitImage(NodeContext& context, const ImagePlan& plan, const Spool& stored, TableChange& change,
               const std::function<void(Batch, Outputs&)>& pass);

} // namespace mw
