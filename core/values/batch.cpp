#include "core/values/batch.h"

#include "core/base/fault.h"
#include "core/values/print.h"

#include <algorithm>
#include <numeric>

namespace mw {
namespace {

template <typename Change>
void changeEveryColumn(Batch& batch, const Change& change) {
    std::ranges::transform(batch.columns, batch.columns.begin(), change);
    for (const auto hidden : Batch::hiddenColumns) {
        batch.*hidden = batch.*hidden != nullptr ? change(batch.*hidden) : nullptr;
    }
    batch.oldValues.clear();
}

} // namespace

OldValue OldValue::of(std::size_t row, std::size_t column, Value value, Type type) {
    return {row, column, value.isNull() ? std::nullopt : std::optional(print(value, type))};
}

Arena& Batch::newArena() {
    const auto arena = std::make_shared<Arena>();
    owners_.push_back(arena);
    return *arena;
}

void Batch::keepAlive(std::shared_ptr<const void> owner) {
    owners_.push_back(std::move(owner));
}

Batch Batch::take(std::span<const std::uint32_t> selection) const {
    Batch taken = *this;
    taken.rows = selection.size();
    Arena& arena = taken.newArena();
    changeEveryColumn(taken, [&](Column column) -> Column {
        Value* values = arena.column(selection.size());
        std::ranges::transform(selection, values, [column](std::uint32_t row) { return column[row]; });
        return values;
    });
    return taken;
}

Batch Batch::pick(std::span<const std::size_t> places) const {
    Batch picked = slice(0, rows);
    picked.columns.resize(places.size());
    std::ranges::transform(places, picked.columns.begin(), [&](std::size_t place) { return columns[place]; });
    return picked;
}

Batch Batch::slice(std::size_t first, std::size_t count) const {
    Batch part = *this;
    part.rows = count;
    changeEveryColumn(part, [first](Column column) { return column + first; });
    return part;
}

void Refusals::add(std::size_t row, std::string reason) {
    entries_.emplace_back(static_cast<std::uint32_t>(row), std::move(reason));
}

void Refusals::settle() {
    const auto row = &decltype(entries_)::value_type::first;
    std::ranges::stable_sort(entries_, {}, row);
    entries_.erase(std::unique(entries_.begin(), entries_.end(),
                               [](const auto& left, const auto& right) { return left.first == right.first; }),
                   entries_.end());
}

Selection Refusals::others(std::size_t rows) {
    Selection selection(rows);
    std::iota(selection.begin(), selection.end(), 0);
    removeFrom(selection);
    return selection;
}

void Refusals::removeFrom(Selection& rows) {
    if (empty()) {
        return;
    }
    settle();
    auto refused = entries_.begin();
    std::erase_if(rows, [&](std::uint32_t row) {
        refused = std::find_if(refused, entries_.end(), [row](const auto& entry) { return entry.first >= row; });
        return refused != entries_.end() && refused->first == row;
    });
}

Batch Refusals::rejected(const Batch& batch) {
    settle();
    Selection selection;
    for (const auto& [row, reason] : entries_) {
        selection.push_back(row);
    }
    Batch refused = batch.take(selection);
    Arena& arena = refused.newArena();
    Value* reasons = arena.column(refused.rows);
    std::ranges::transform(entries_, reasons, [&](const auto& entry) { return arena.text(entry.second); });
    refused.columns.push_back(reasons);
    return refused;
}

void Refusals::forEach(const std::function<void(std::size_t, const std::string&)>& visit) {
    settle();
    for (const auto& [row, reason] : entries_) {
        visit(row, reason);
    }
}

void Refusals::failOnAny(const Batch& batch, std::string_view wayOut) {
    if (!empty()) {
        settle();
        const auto& [row, reason] = entries_.front();
        throw Failure(batch.origin(row).prefix() + reason + ". " + std::string(wayOut));
    }
}

} // namespace mw
