#include "core/engine/preview_rows.h"

#include "core/base/limits.h"
#include "core/store/packed.h"
#include "core/store/spool.h"
#include "core/values/print.h"

#include <QThreadPool>

#include <algorithm>
#include <mutex>
#include <shared_mutex>

namespace mw {
namespace {

constexpr std::size_t memory = 16 * limits::megabyte;
/// Small, since each row of a sorted grid lies on a page of its own.
constexpr std::size_t pageBytes = 32 << 10;

/// Rows of each flag, and then of all.
using Counts = std::array<std::size_t, allFlags.size() + 1>;

std::size_t slotOf(std::optional<Flag> flag) {
    return flag ? static_cast<std::size_t>(*flag) : allFlags.size();
}

/// The schema's, and one for the old values.
std::vector<Type> storedTypes(const Schema& schema) {
    std::vector<Type> types = schema.types();
    types.push_back({Kind::Text});
    return types;
}

/// For each row, packed cells in pairs: a column's number and its old value.
Column packOldValues(const Batch& batch, Arena& arena) {
    Value* all = arena.filled(batch.rows, Value());
    std::string cells;
    for (auto old = batch.oldValues.begin(); old != batch.oldValues.end(); ++old) {
        packed::appendCell(cells, Value::number(old->column), {Kind::Integer});
        packed::appendCell(cells, old->text ? arena.text(*old->text) : Value(), {Kind::Text});
        if (old + 1 == batch.oldValues.end() || old[1].row != old->row) {
            all[old->row] = arena.text(cells);
            cells.clear();
        }
    }
    return all;
}

} // namespace

struct PreviewRows::State {
    /// A row's page, and its place there.
    struct Place {
        Batch page;
        std::size_t start;
        std::size_t row;
    };

    Schema schema;
    std::optional<std::size_t> flagColumn;
    Spool spool{storedTypes(schema), memory};
    /// What lies before each page, and before the end.
    std::vector<Counts> before{Counts{}};
    std::size_t bytes = 0;
    std::shared_mutex mutex;

    std::optional<Flag> flagOf(const Batch& batch, std::size_t row) const {
        return flagColumn ? readFlag(batch.columns[*flagColumn][row]) : std::nullopt;
    }

    Place find(std::size_t index, std::optional<Flag> flag) {
        const std::shared_lock lock(mutex);
        const auto countOf = [&](const Counts& counts) { return counts[slotOf(flag)]; };
        const auto counts = std::ranges::upper_bound(before, index, {}, countOf) - 1;
        Place place{spool.read(counts - before.begin()), counts->back(), 0};
        std::size_t left = index - countOf(*counts);
        for (; flag && (flagOf(place.page, place.row) != flag || left > 0); ++place.row) {
            left -= flagOf(place.page, place.row) == flag ? 1 : 0;
        }
        place.row += left;
        return place;
    }
};

PreviewRows::PreviewRows(Schema schema) {
    const auto column = schema.find(flagColumnName);
    const bool hasFlags = column && schema[*column].type.isTextual();
    state_.reset(new State{std::move(schema), hasFlags ? column : std::nullopt}); // NOLINT(modernize-make-unique)
}

PreviewRows::~PreviewRows() {
    // Closing a large file takes longer than a window may wait.
    if (QThreadPool* pool = QThreadPool::globalInstance(); pool != nullptr && state_->bytes > memory) {
        pool->start([state = state_.release()] { delete state; });
    }
}

const Schema& PreviewRows::schema() const {
    return state_->schema;
}

std::optional<std::size_t> PreviewRows::flagColumn() const {
    return state_->flagColumn;
}

void PreviewRows::add(const Batch& batch) {
    State& state = *state_;
    Arena arena;
    Columns columns = batch.columns;
    columns.resize(state.schema.size());
    columns.push_back(packOldValues(batch, arena));
    const Column rows = packRows(columns, state.spool.types(), batch.rows, arena);
    Counts counts = state.before.back();
    for (std::size_t first = 0, row = 0; row < batch.rows; ++row) {
        if (const auto flag = state.flagOf(batch, row)) {
            ++counts[slotOf(flag)];
        }
        ++counts.back();
        const std::string_view bytes(rows[first].text().begin(), rows[row].text().end());
        if (bytes.size() >= pageBytes || row + 1 == batch.rows) {
            Spool::Page page = Spool::Page::of(row + 1 - first, bytes);
            first = row + 1;
            const std::scoped_lock lock(state.mutex);
            state.spool.add(std::move(page));
            state.before.push_back(counts);
            state.bytes += bytes.size();
        }
    }
}

std::size_t PreviewRows::size(std::optional<Flag> flag) const {
    const std::shared_lock lock(state_->mutex);
    return state_->before.back()[slotOf(flag)];
}

PreviewRows::Row PreviewRows::row(std::size_t index, std::optional<Flag> flag) const {
    const auto [page, start, at] = state_->find(index, flag);
    Row row{static_cast<std::int64_t>(start + at + 1), state_->flagOf(page, at)};
    const auto textOf = [](Value value, Type type) {
        return value.isNull() ? std::nullopt : std::optional(print(value, type));
    };
    for (const Field& field : state_->schema.fields) {
        row.cells.push_back({textOf(page.columns[row.cells.size()][at], field.type)});
    }
    if (const Value packedOld = page.columns.back()[at]; !packedOld.isNull()) {
        const std::vector<Value> old = packed::cells(packedOld.text());
        for (std::size_t pair = 0; pair < old.size(); pair += 2) {
            Cell& cell = row.cells[old[pair].integer()];
            cell.changed = true;
            cell.old = textOf(old[pair + 1], {Kind::Text});
        }
    }
    return row;
}

std::size_t PreviewRows::position(std::size_t index, std::optional<Flag> flag) const {
    if (!flag) {
        return index;
    }
    const State::Place place = state_->find(index, flag);
    return place.start + place.row;
}

std::size_t PreviewRows::pages() const {
    const std::shared_lock lock(state_->mutex);
    return state_->spool.pages();
}

std::size_t PreviewRows::bytes() const {
    const std::shared_lock lock(state_->mutex);
    return state_->bytes;
}

Batch PreviewRows::page(std::size_t page) const {
    const std::shared_lock lock(state_->mutex);
    Batch batch = state_->spool.read(page);
    batch.columns.pop_back();
    return batch;
}

std::size_t PreviewRows::startOf(std::size_t page) const {
    const std::shared_lock lock(state_->mutex);
    return state_->before[page].back();
}

} // namespace mw
