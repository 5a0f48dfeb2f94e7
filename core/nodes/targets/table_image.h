// A table as a load leaves it, worked out from its stored rows and the change, and never by reading it back.
#pragma once

#include "core/db/database.h"
#include "core/engine/operator.h"
#include "core/store/row_store.h"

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
    /// Adds the counter's numbers to the change's inserts. Unless it `isWhole`, it has only the rows that change.
    TableImage(const ImagePlan& plan, const Spool& stored, TableChange& change, bool isWhole);

    /// Hands each batch to `pass`, which puts it on the ports. The rows of `table` have all its columns; those of
    /// `changes` and `compared` have the columns that are shown, and a flag.
    void emit(NodeContext& context, std::size_t port, const std::function<void(Batch, Outputs&)>& pass) const;

private:
    struct Fate {
        Flag flag;
        /// For an update, its row in `before_`.
        RowNumber before;
    };

    void addStored(const Spool& stored, const TableChange& change, bool isWhole);
    void addInserts(RowSet& inserts);
    void number(RowSet& inserts);
    void sort(std::vector<RowNumber>& order) const;
    /// Joins each deleted row to one that is inserted with its key, as when a table is replaced. Gives, for each row
    /// that is left in `order`, the row that it replaces or `noRow`.
    std::vector<RowNumber> pairByKey(std::vector<RowNumber>& order) const;
    Batch asChanges(const Batch& batch, std::span<const RowNumber> numbers, std::span<const RowNumber> replaced,
                    bool withOldValues) const;

    const ImagePlan& plan_;
    std::vector<Type> types_;
    std::int64_t counter_;
    RowStore rows_;
    LargeArray<Fate> fates_;
    RowStore before_;
};

} // namespace mw
