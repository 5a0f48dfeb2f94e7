#include "core/nodes/targets/table_image.h"

#include "core/keyed/key_index.h"
#include "core/store/packed.h"
#include "core/values/convert.h"

#include <algorithm>
#include <numeric>

namespace mw {
namespace {

using Fill = TableColumn::Fill;

/// The rows of a RowSet, found by the stored rows that they mean.
class ChangeFinder {
public:
    explicit ChangeFinder(const RowSet& set) : set_(set) {
        for (std::size_t page = 0; set.size() > 0 && page < set.rows->pages(); ++page) {
            Batch batch = set.rows->read(page);
            Arena& arena = batch.newArena();
            index_.add(keysOf(batch.columns, batch.rows, arena));
            const Column packed = packRows(batch.columns, set.rows->types(), batch.rows, arena);
            for (std::size_t row = 0; row < batch.rows; ++row) {
                rows_.add(packed[row].text());
            }
        }
    }

    KeyIds find(const Batch& stored, Arena& arena) const {
        if (set_.size() == 0) {
            return {std::vector(stored.rows, noKey)};
        }
        Columns columns;
        for (const std::size_t column : set_.columns) {
            columns.push_back(stored.columns[column]);
        }
        return index_.find(keysOf(columns, stored.rows, arena));
    }

    void update(const Batch& before, Batch& stored, Arena& arena) const {
        const KeyIds found = find(before, arena);
        const Columns changed = rows_.gather(found, set_.columns.size(), arena);
        for (std::size_t at = set_.keyCount; at < set_.columns.size(); ++at) {
            Column& column = stored.columns[set_.columns[at]];
            Value* values = arena.column(stored.rows);
            for (std::size_t row = 0; row < stored.rows; ++row) {
                values[row] = found[row] == noKey ? column[row] : changed[at][row];
            }
            column = values;
        }
    }

private:
    Keys keysOf(Columns columns, std::size_t rows, Arena& arena) const {
        columns.resize(set_.keyCount);
        return makeKeys(std::move(columns), set_.rows->types(), rows, {.matchNulls = true}, arena);
    }

    const RowSet& set_;
    KeyIndex index_;
    RowStore rows_;
};

class Image {
public:
    Image(const ImagePlan& plan, const Table& table)
        : plan_(plan), types_(table.schema().types()), counter_(table.counter) {}

    void addStored(const Spool& stored, const TableChange& change) {
        const ChangeFinder deletes(change.deletes);
        const std::vector<ChangeFinder> updates(change.updates.begin(), change.updates.end());
        for (std::size_t page = 0; page < stored.pages(); ++page) {
            Batch batch = stored.read(page);
            Arena& arena = batch.newArena();
            batch.columns.resize(types_.size(), arena.filled(batch.rows, Value()));
            const KeyIds deleted = deletes.find(batch, arena);
            const Batch before = batch;
            for (const ChangeFinder& set : updates) {
                set.update(before, batch, arena);
            }
            const Column packed = packRows(batch.columns, types_, batch.rows, arena);
            for (std::size_t row = 0; row < batch.rows; ++row) {
                if (deleted[row] == noKey) {
                    rows_.add(packed[row].text());
                }
                if (plan_.counter && !batch.columns[*plan_.counter][row].isNull()) {
                    counter_ = std::max(counter_, batch.columns[*plan_.counter][row].integer());
                }
            }
        }
    }

    void addInserts(RowSet& inserts) {
        if (plan_.counter && inserts.size() > 0) {
            number(inserts);
        }
        for (std::size_t page = 0; inserts.size() > 0 && page < inserts.rows->pages(); ++page) {
            Batch batch = inserts.rows->read(page);
            Arena& arena = batch.newArena();
            Columns columns;
            for (std::size_t column = 0; column < types_.size(); ++column) {
                const auto& fallback = plan_.defaults[column];
                columns.push_back(arena.filled(
                    batch.rows, fallback ? readConstant(*fallback, types_[column], arena).value : Value()));
            }
            for (std::size_t at = 0; at < inserts.columns.size(); ++at) {
                columns[inserts.columns[at]] = batch.columns[at];
            }
            const Column packed = packRows(columns, types_, batch.rows, arena);
            for (std::size_t row = 0; row < batch.rows; ++row) {
                rows_.add(packed[row].text());
            }
        }
    }

    std::vector<RowNumber> inOrder() const {
        std::vector<RowNumber> order(rows_.size());
        std::iota(order.begin(), order.end(), 0);
        std::vector<Value> cells(rows_.size());
        // One stable sort for each column, the least significant first.
        for (std::size_t part = plan_.order.size(); part-- > 0;) {
            const std::size_t column = plan_.order[part];
            for (RowNumber row = 0; row < rows_.size(); ++row) {
                cells[row] = packed::cell(rows_[row], column);
            }
            const Ordering ordering(types_[column]);
            std::ranges::stable_sort(
                order, [&](RowNumber left, RowNumber right) { return ordering.less(cells[left], cells[right]); });
        }
        return order;
    }

    Batch gather(std::span<const RowNumber> numbers) const {
        Batch batch;
        batch.rows = numbers.size();
        batch.columns = rows_.gather(numbers, types_.size(), batch.newArena());
        return batch;
    }

private:
    void number(RowSet& inserts) {
        std::vector<Type> types = inserts.rows->types();
        types.push_back({Kind::Integer});
        const auto numbered = std::make_shared<Spool>(types);
        for (std::size_t page = 0; page < inserts.rows->pages(); ++page) {
            Batch batch = inserts.rows->read(page);
            Value* numbers = batch.newArena().column(batch.rows);
            std::generate_n(numbers, batch.rows, [&] { return Value::number(++counter_); });
            batch.columns.push_back(numbers);
            numbered->add(batch);
        }
        inserts.columns.push_back(*plan_.counter);
        inserts.rows = numbered;
    }

    const ImagePlan& plan_;
    std::vector<Type> types_;
    std::int64_t counter_;
    RowStore rows_;
};

} // namespace

ImagePlan planImage(Database& database, const Table& table, const std::vector<std::size_t>& keys,
                    const std::vector<std::size_t>& written) {
    ImagePlan plan{.order = keys, .defaults = std::vector<std::optional<std::string>>(table.columns.size())};
    for (std::size_t at = 0; at < table.columns.size(); ++at) {
        const TableColumn& column = table.columns[at];
        const Fill fill = std::ranges::count(written, at) > 0 ? Fill::Null : column.fill;
        if (fill == Fill::Constant) {
            plan.defaults[at] = database.rowsOf("SELECT " + column.defaultSql)[0][0];
        }
        if (fill == Fill::Counter && !plan.counter) {
            plan.counter = at;
        }
        if (fill == Fill::Null || fill == Fill::Constant || plan.counter == at) {
            plan.shown.push_back(at);
        }
    }
    const auto primary = std::ranges::find_if(table.indexes, &TableIndex::isPrimary);
    if (keys.empty() && primary != table.indexes.end()) {
        for (const std::string& name : primary->columns) {
            plan.order.push_back(*table.schema().find(name));
        }
    }
    return plan;
}

void emitImage(NodeContext& context, const ImagePlan& plan, const Spool& stored, TableChange& change,
               const std::function<void(Batch, Outputs&)>& pass) {
    Image image(plan, change.table);
    if (!change.empties) {
        image.addStored(stored, change);
    }
    image.addInserts(change.inserts);
    const std::vector<RowNumber> order = image.inOrder();
    context.emit([&, rest = std::span(order)]() mutable -> Task {
        const auto numbers = rest.first(std::min(rest.size(), context.mode().batchRows));
        rest = rest.subspan(numbers.size());
        return numbers.empty() ? Task() : [&, numbers](Outputs& outputs) { pass(image.gather(numbers), outputs); };
    });
}

} // namespace mw
