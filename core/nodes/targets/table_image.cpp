#include "core/nodes/targets/table_image.h"

#include "core/keyed/key_index.h"
#include "core/nodes/targets/target_table.h"
#include "core/store/packed.h"
#include "core/values/convert.h"

#include <algorithm>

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

TableImage::TableImage(const ImagePlan& plan, const Spool& stored, TableChange& change, bool isWhole)
    : plan_(plan), types_(change.table.schema().types()), counter_(change.table.counter) {
    addStored(stored, change, isWhole);
    for (RowSet& inserts : change.inserts) {
        if (plan_.counter && inserts.size() > 0 && std::ranges::count(inserts.columns, *plan_.counter) == 0) {
            number(inserts);
        }
        addInserts(inserts);
    }
}

void TableImage::addStored(const Spool& stored, const TableChange& change, bool isWhole) {
    const ChangeFinder deletes(change.deletes);
    const std::vector<ChangeFinder> updates(change.updates.begin(), change.updates.end());
    for (std::size_t page = 0; page < stored.pages(); ++page) {
        Batch old = stored.read(page);
        Arena& arena = old.newArena();
        old.columns.resize(types_.size(), arena.filled(old.rows, Value()));
        const KeyIds deleted = deletes.find(old, arena);
        Batch now = old;
        for (const ChangeFinder& set : updates) {
            set.update(old, now, arena);
        }
        const Column before = packRows(old.columns, types_, old.rows, arena);
        const Column after = packRows(now.columns, types_, now.rows, arena);
        for (std::size_t row = 0; row < old.rows; ++row) {
            const Flag flag = change.empties || deleted[row] != noKey   ? Flag::Delete
                              : before[row].text() != after[row].text() ? Flag::Update
                                                                        : Flag::Unchanged;
            if (isWhole || flag != Flag::Unchanged) {
                rows_.add(after[row].text());
                fates_.add({flag, flag == Flag::Update ? before_.add(before[row].text()) : noRow});
            }
            if (plan_.counter && !change.empties && !old.columns[*plan_.counter][row].isNull()) {
                counter_ = std::max(counter_, old.columns[*plan_.counter][row].integer());
            }
        }
    }
}

void TableImage::addInserts(RowSet& inserts) {
    for (std::size_t page = 0; inserts.size() > 0 && page < inserts.rows->pages(); ++page) {
        Batch batch = inserts.rows->read(page);
        Arena& arena = batch.newArena();
        Columns columns;
        for (std::size_t column = 0; column < types_.size(); ++column) {
            const auto& fallback = plan_.defaults[column];
            columns.push_back(
                arena.filled(batch.rows, fallback ? readConstant(*fallback, types_[column], arena).value : Value()));
        }
        for (std::size_t at = 0; at < inserts.columns.size(); ++at) {
            columns[inserts.columns[at]] = batch.columns[at];
        }
        const Column packed = packRows(columns, types_, batch.rows, arena);
        for (std::size_t row = 0; row < batch.rows; ++row) {
            rows_.add(packed[row].text());
            fates_.add({Flag::Insert, noRow});
        }
    }
}

void TableImage::number(RowSet& inserts) {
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

void TableImage::sort(std::vector<RowNumber>& order) const {
    const std::size_t width = plan_.order.size();
    std::vector<Ordering> orderings;
    std::vector<Value> cells(rows_.size() * width);
    for (std::size_t part = 0; part < width; ++part) {
        orderings.emplace_back(types_[plan_.order[part]]);
        for (const RowNumber row : order) {
            cells[row * width + part] = packed::cell(rows_[row], plan_.order[part]);
        }
    }
    std::ranges::stable_sort(order, [&](RowNumber left, RowNumber right) {
        std::size_t part = 0;
        while (part + 1 < width && orderings[part].equal(cells[left * width + part], cells[right * width + part])) {
            ++part;
        }
        return part < width && orderings[part].less(cells[left * width + part], cells[right * width + part]);
    });
}

std::vector<RowNumber> TableImage::pairByKey(std::vector<RowNumber>& order) const {
    const auto replaces = [&](RowNumber row, RowNumber old) {
        return fates_[row].flag == Flag::Insert && fates_[old].flag == Flag::Delete && !plan_.order.empty() &&
               std::ranges::all_of(plan_.order, [&](std::size_t column) {
                   return Ordering(types_[column])
                       .equal(packed::cell(rows_[row], column), packed::cell(rows_[old], column));
               });
    };
    std::vector<RowNumber> replaced;
    for (const RowNumber row : std::exchange(order, {})) {
        if (!order.empty() && replaces(row, order.back())) {
            replaced.back() = std::exchange(order.back(), row);
        } else {
            order.push_back(row);
            replaced.push_back(noRow);
        }
    }
    return replaced;
}

Batch TableImage::asChanges(const Batch& batch, std::span<const RowNumber> numbers, std::span<const RowNumber> replaced,
                            bool withOldValues) const {
    Batch changes = batch.pick(plan_.shown);
    Value* flags = changes.newArena().column(changes.rows);
    changes.columns.push_back(flags);
    for (std::size_t row = 0; row < numbers.size(); ++row) {
        const Fate fate = fates_[numbers[row]];
        const bool isPaired = replaced[row] != noRow;
        const std::string_view stored = isPaired               ? rows_[replaced[row]]
                                        : fate.before != noRow ? before_[fate.before]
                                                               : "";
        flags[row] = flagValue(!isPaired ? fate.flag : stored == rows_[numbers[row]] ? Flag::Unchanged : Flag::Update);
        const std::vector<Value> before = packed::cells(withOldValues ? stored : "");
        for (std::size_t at = 0; !before.empty() && at < plan_.shown.size(); ++at) {
            if (const std::size_t column = plan_.shown[at];
                !Ordering(types_[column]).equal(before[column], batch.columns[column][row])) {
                changes.oldValues.push_back(OldValue::of(row, at, before[column], types_[column]));
            }
        }
    }
    return changes;
}

void TableImage::emit(NodeContext& context, std::size_t port, const std::function<void(Batch, Outputs&)>& pass) const {
    std::vector<RowNumber> order;
    for (RowNumber row = 0; row < rows_.size(); ++row) {
        if (port == ComparedPort || fates_[row].flag != (port == ChangesPort ? Flag::Unchanged : Flag::Delete)) {
            order.push_back(row);
        }
    }
    sort(order);
    const std::vector<RowNumber> replaced = port == ComparedPort ? pairByKey(order) : std::vector(order.size(), noRow);
    const bool withOldValues = context.wantsOldValues(port);
    context.emit([&, rest = std::span(order)]() mutable -> Task {
        const auto numbers = rest.first(std::min(rest.size(), context.mode().batchRows));
        rest = rest.subspan(numbers.size());
        if (numbers.empty()) {
            return {};
        }
        return [&, numbers](Outputs& outputs) {
            Batch batch;
            batch.rows = numbers.size();
            batch.columns = rows_.gather(numbers, types_.size(), batch.newArena());
            const auto olds = std::span(replaced).subspan(numbers.data() - order.data());
            pass(port == TablePort ? std::move(batch) : asChanges(batch, numbers, olds, withOldValues), outputs);
        };
    });
}

} // namespace mw
