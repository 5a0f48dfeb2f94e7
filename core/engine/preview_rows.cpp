#include "core/engine/preview_rows.h"

#include "core/store/packed.h"
#include "core/store/row_store.h"
#include "core/values/print.h"

#include <algorithm>
#include <mutex>
#include <numeric>

namespace mw {

struct PreviewRows::State {
    struct Kept {
        std::int64_t number;
        std::optional<Flag> flag;
        std::vector<OldValue> oldValues;
    };

    Schema schema;
    std::size_t limit;
    std::optional<std::size_t> flagColumn;
    std::mutex mutex;
    std::int64_t seen = 0;
    /// The port's first rows come first, and without gaps.
    RowStore rows;
    std::vector<Kept> kept;
    std::array<std::vector<RowNumber>, allFlags.size()> byFlag;

    std::vector<RowNumber>& of(Flag flag) { return byFlag[static_cast<std::size_t>(flag)]; }
};

PreviewRows::PreviewRows(Schema schema, std::size_t limit) : state_(std::make_unique<State>()) {
    const auto column = schema.find(flagColumnName);
    state_->flagColumn = column && schema[*column].type.isTextual() ? column : std::nullopt;
    state_->schema = std::move(schema);
    state_->limit = limit;
}

PreviewRows::~PreviewRows() = default;

const Schema& PreviewRows::schema() const {
    return state_->schema;
}

void PreviewRows::add(const Batch& batch) {
    State& state = *state_;
    const std::scoped_lock lock(state.mutex);
    Selection selection;
    auto old = batch.oldValues.begin();
    for (std::uint32_t row = 0; row < batch.rows; ++row) {
        const auto firstOld = old;
        old = std::find_if(old, batch.oldValues.end(), [&](const OldValue& value) { return value.row > row; });
        const auto flag = state.flagColumn ? readFlag(batch.columns[*state.flagColumn][row]) : std::nullopt;
        const bool flagHasRoom = flag && state.of(*flag).size() < state.limit;
        if (static_cast<std::size_t>(++state.seen) <= state.limit || flagHasRoom) {
            if (flagHasRoom) {
                state.of(*flag).push_back(static_cast<RowNumber>(state.kept.size()));
            }
            state.kept.push_back({state.seen, flag, {firstOld, old}});
            selection.push_back(row);
        }
    }
    if (!selection.empty()) {
        Batch taken = batch.take(selection);
        const Column packed = packRows(taken.columns, state.schema.types(), taken.rows, taken.newArena());
        for (std::size_t row = 0; row < taken.rows; ++row) {
            state.rows.add(packed[row].text());
        }
    }
}

std::size_t PreviewRows::size(std::optional<Flag> flag) const {
    const std::scoped_lock lock(state_->mutex);
    return flag ? state_->of(*flag).size() : std::min(state_->kept.size(), state_->limit);
}

PreviewRows::Row PreviewRows::row(std::size_t index, std::optional<Flag> flag) const {
    const std::scoped_lock lock(state_->mutex);
    const auto number = flag ? state_->of(*flag)[index] : static_cast<RowNumber>(index);
    const State::Kept& kept = state_->kept[number];
    Row row{kept.number, kept.flag};
    for (const Value value : packed::cells(state_->rows[number])) {
        const Type type = state_->schema[row.cells.size()].type;
        row.cells.push_back({value.isNull() ? std::nullopt : std::optional(print(value, type))});
    }
    for (const OldValue& old : kept.oldValues) {
        row.cells[old.column].changed = true;
        row.cells[old.column].old = old.text;
    }
    return row;
}

} // namespace mw
