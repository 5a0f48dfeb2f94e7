#include "core/nodes/targets/table_image.h"

#include "core/keyed/key_index.h"
#include "core/keyed/row_order.h"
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

Flag flagOf(std::string_view row) {
    return static_cast<Flag>(row[0]);
}

/// Joins each deleted row to one that is inserted with its key, as when a table is replaced.
class Pairer {
public:
    /// Holds the last row back, until it is given none.
    Records pair(const Records& sorted) {
        const auto arena = std::make_shared<Arena>();
        Records paired{{}, {arena}};
        const auto release = [&] {
            if (!row_.empty()) {
                paired.list.push_back({{}, arena->text(std::exchange(row_, {})).text()});
            }
        };
        for (const auto [key, row] : sorted.list) {
            if (!row_.empty() && flagOf(row_) == Flag::Delete && flagOf(row) == Flag::Insert && key == key_) {
                const Flag flag = row.substr(1) == std::string_view(row_).substr(1) ? Flag::Unchanged : Flag::Update;
                row_.replace(0, 1, row)[0] = static_cast<char>(flag);
                continue;
            }
            release();
            key_ = key;
            row_ = row;
        }
        if (sorted.list.empty()) {
            release();
        }
        return paired;
    }

    bool holdsRow() const { return !row_.empty(); }

private:
    std::string key_;
    std::string row_;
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

TableImage::TableImage(const ImagePlan& plan, const Spool& stored, TableChange& change)
    : plan_(plan), stored_(stored), change_(change), types_(change.table.schema().types()) {
    if (!plan.counter) {
        return;
    }
    std::int64_t counter = change.table.counter;
    for (std::size_t page = 0; !change.empties && *plan.counter < stored.types().size() && page < stored.pages();
         ++page) {
        const Batch batch = stored.read(page);
        for (const Value value : std::span(batch.columns[*plan.counter], batch.rows)) {
            counter = value.isNull() ? counter : std::max(counter, value.integer());
        }
    }
    for (RowSet& inserts : change.inserts) {
        if (inserts.size() > 0 && std::ranges::count(inserts.columns, *plan.counter) == 0) {
            number(inserts, counter);
        }
    }
}

void TableImage::number(RowSet& inserts, std::int64_t& counter) const {
    std::vector<Type> types = inserts.rows->types();
    types.push_back({Kind::Integer});
    const auto numbered = std::make_shared<Spool>(types);
    for (std::size_t page = 0; page < inserts.rows->pages(); ++page) {
        Batch batch = inserts.rows->read(page);
        Value* numbers = batch.newArena().column(batch.rows);
        std::generate_n(numbers, batch.rows, [&] { return Value::number(++counter); });
        batch.columns.push_back(numbers);
        numbered->add(batch);
    }
    inserts.columns.push_back(*plan_.counter);
    inserts.rows = numbered;
}

void TableImage::add(const Rows& rows, std::size_t port, Sorter& sorter) const {
    std::vector<SortKey> order;
    order.reserve(plan_.order.size());
    for (const std::size_t column : plan_.order) {
        order.push_back({.column = column, .type = types_[column], .nullsComeFirst = true});
    }
    Arena arena;
    const Column keys = sortKeysOf(rows.now, order, arena);
    const Column after = packRows(rows.now.columns, types_, rows.now.rows, arena);
    std::vector<Value> keptKeys;
    std::vector<Value> keptRows;
    std::string bytes;
    for (std::size_t row = 0; row < rows.now.rows; ++row) {
        const bool isSame = rows.flags[row] == Flag::Update && rows.before[row].text() == after[row].text();
        const Flag flag = isSame ? Flag::Unchanged : rows.flags[row];
        if (port == ComparedPort || flag != (port == ChangesPort ? Flag::Unchanged : Flag::Delete)) {
            bytes.assign(1, static_cast<char>(flag)).append(after[row].text());
            keptRows.push_back(arena.text(flag == Flag::Update ? bytes.append(rows.before[row].text()) : bytes));
            keptKeys.push_back(keys[row]);
        }
    }
    sorter.add(keptKeys.data(), keptRows.data(), keptRows.size());
}

void TableImage::addStored(std::size_t port, Sorter& sorter, const std::stop_token& stop) const {
    const ChangeFinder deletes(change_.deletes);
    const std::vector<ChangeFinder> updates(change_.updates.begin(), change_.updates.end());
    for (std::size_t page = 0; page < stored_.pages(); ++page) {
        throwIfStopped(stop);
        Batch old = stored_.read(page);
        Arena& arena = old.newArena();
        old.columns.resize(types_.size(), arena.filled(old.rows, Value()));
        Rows rows{old, {}, packRows(old.columns, types_, old.rows, arena)};
        for (const ChangeFinder& set : updates) {
            set.update(old, rows.now, arena);
        }
        for (const KeyId deleted : deletes.find(old, arena)) {
            rows.flags.push_back(change_.empties || deleted != noKey ? Flag::Delete : Flag::Update);
        }
        add(rows, port, sorter);
    }
}

void TableImage::addInserts(const RowSet& inserts, std::size_t port, Sorter& sorter) const {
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
        batch.columns = columns;
        add({batch, std::vector(batch.rows, Flag::Insert)}, port, sorter);
    }
}

Batch TableImage::batchOf(const Records& records, std::size_t port, bool withOldValues) const {
    Batch batch;
    batch.rows = records.list.size();
    batch.keepAlive(std::make_shared<decltype(records.owners)>(records.owners));
    Arena& arena = batch.newArena();
    Value* rows = arena.column(batch.rows);
    std::ranges::transform(records.list, rows, [](Record record) { return Value::text(record.row.substr(1)); });
    batch.columns = unpackRows(rows, batch.rows, types_.size(), arena);
    if (port == TablePort) {
        return batch;
    }
    Batch changes = batch.pick(plan_.shown);
    Value* flags = arena.column(changes.rows);
    changes.columns.push_back(flags);
    for (std::size_t row = 0; row < batch.rows; ++row) {
        flags[row] = flagValue(flagOf(records.list[row].row));
        const std::vector<Value> both = packed::cells(withOldValues ? rows[row].text() : "");
        for (std::size_t at = 0; both.size() > types_.size() && at < plan_.shown.size(); ++at) {
            const std::size_t column = plan_.shown[at];
            if (const Value before = both[types_.size() + column];
                !Ordering(types_[column]).equal(before, both[column])) {
                changes.oldValues.push_back(OldValue::of(row, at, before, types_[column]));
            }
        }
    }
    return changes;
}

void TableImage::emit(NodeContext& context, std::size_t port, const std::function<void(Batch, Outputs&)>& pass) const {
    Sorter sorter(context.mode().batchRows, context.mode().stop);
    addStored(port, sorter, context.mode().stop);
    for (const RowSet& inserts : change_.inserts) {
        addInserts(inserts, port, sorter);
    }
    const bool withOldValues = context.wantsOldValues(port);
    Pairer pairer;
    context.emit([&]() -> Task {
        Piece piece = sorter.next();
        if (port == ComparedPort && !plan_.order.empty() && (piece || pairer.holdsRow())) {
            piece = [paired = pairer.pair(piece ? piece() : Records())] { return paired; };
        }
        if (!piece) {
            return {};
        }
        return
            [&, piece = std::move(piece)](Outputs& outputs) { pass(batchOf(piece(), port, withOldValues), outputs); };
    });
}

} // namespace mw
