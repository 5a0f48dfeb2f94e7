// A table as a load leaves it, worked out from its stored rows and the change, and never by reading it back.
#pragma once

#include "core/db/database.h"
#include "core/engine/operator.h"
#include "core/keyed/sorter.h"
#include "core/values/flag.h"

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

class TableImage {
public:
    /// Adds the counter's numbers to the change's inserts.
    TableImage(const ImagePlan& plan, const Spool& stored, TableChange& change);

    /// Hands each batch to `pass`, which puts it on the ports. The rows of `table` have all its columns; those of
    /// `changes` and `compared` have the columns that are shown, and a flag.
    void emit(NodeContext& context, std::size_t port, const std::function<void(Batch, Outputs&)>& pass) const;

private:
    struct Rows {
        Batch now;
        /// An update may turn out to change nothing.
        std::vector<Flag> flags;
        Column before = nullptr;
    };

    /// A sorted row is a byte for its flag, its columns and, for an update, the columns as they were.
    void add(const Rows& rows, std::size_t port, Sorter& sorter) const;
    void addStored(std::size_t port, Sorter& sorter, const std::stop_token& stop) const;
    void addInserts(const RowSet& inserts, std::size_t port, Sorter& sorter) const;
    void number(RowSet& inserts, std::int64_t& counter) const;
    Batch batchOf(const Records& records, std::size_t port, bool withOldValues) const;

    const ImagePlan& plan_;
    const Spool& stored_;
    const TableChange& change_;
    std::vector<Type> types_;
};

} // namespace mw
