#include "core/nodes/transforms/accumulator.h"

#include "core/values/plain_decimal.h"

#include <algorithm>
#include <cmath>

namespace mw {

Column Accumulator::withoutRepeats(const KeyIds& groups, Column values, Arena& arena) {
    Value* fresh = arena.column(groups.size());
    std::ranges::transform(groups, fresh, [](KeyId group) { return Value::number(group); });
    const Type given = total_.argument->type();
    Value* compared = arena.column(groups.size());
    std::transform(values, values + groups.size(), compared, [given](Value value) { return comparable(value, given); });
    const std::array types{Type{Kind::Integer}, given == intervalType ? Type{Kind::Integer} : given};
    KeyIndex& seen = seen_ ? *seen_ : seen_.emplace();
    std::size_t known = seen.size();
    const KeyIds ids = seen.add(makeKeys({fresh, compared}, types, groups.size(), {}, arena));
    for (std::size_t row = 0; row < ids.size(); ++row) {
        fresh[row] = ids[row] == known ? values[row] : Value();
        known += ids[row] == known ? 1 : 0;
    }
    return fresh;
}

void Accumulator::keepExtremeText(KeyId group, Value value) {
    const Ordering order(total_.type);
    const Value held = Value::text(extremeTexts_[group]);
    if (cells_[group].count == 1 ||
        (total_.kind == Total::Kind::Least ? order.less(value, held) : order.less(held, value))) {
        extremeTexts_.replace(group, value.text());
    }
}

void Accumulator::carry(KeyId group, Exact number) {
    Arena arena;
    const Room room{{Kind::Decimal}, arena};
    std::string& carried = carried_.try_emplace(group, "0").first->second;
    try {
        carried = exact::add({Value::text(carried), room.type}, number, room).text();
    } catch (const RowFault& fault) {
        throw Failure("A sum " + fault.why + ". Round the values first.", "columns");
    }
}

void Accumulator::add(const KeyIds& groups, std::size_t groupCount, Column values) {
    Arena arena;
    values = total_.isDistinct ? withoutRepeats(groups, values, arena) : values;
    cells_.growTo(groupCount);
    const auto forEachValue = [&, cells = cells_.begin()](const auto& take) {
        for (std::size_t row = 0; row < groups.size(); ++row) {
            prefetchAt(cells + groups[std::min(row + 2 * prefetchDistance, groups.size() - 1)]);
            if (!values[row].isNull()) {
                ++cells[groups[row]].count;
                take(groups[row], cells[groups[row]], values[row]);
            }
        }
    };
    if (total_.kind == Total::Kind::Count) {
        forEachValue([](KeyId, Cell&, Value) {});
    } else if (total_.kind == Total::Kind::Sum && total_.type.kind == Kind::Float) {
        forEachValue([this](KeyId group, Cell& cell, Value value) {
            const bool wasFinite = std::isfinite(cell.floatSum) && std::isfinite(value.real());
            cell.floatSum += value.real();
            overflown_ = wasFinite && std::isinf(cell.floatSum) ? group : overflown_;
        });
    } else if (total_.kind == Total::Kind::Sum) {
        forEachValue([this, type = total_.argument->type()](KeyId group, Cell& cell, Value value) {
            if (!cell.sum.add({value, type})) {
                carry(group, {value, type});
            }
        });
    } else if (total_.type.isHeldAsText()) {
        extremeTexts_.growTo(groupCount);
        forEachValue([this](KeyId group, Cell&, Value value) { keepExtremeText(group, value); });
    } else {
        forEachValue([isLeast = total_.kind == Total::Kind::Least](KeyId, Cell& cell, Value value) {
            const bool wins = cell.count == 1 || (value.number() < cell.extreme) == isLeast;
            cell.extreme = wins ? value.number() : cell.extreme;
        });
    }
}

Value Accumulator::resultOf(KeyId group, Arena& arena) const {
    const std::int64_t count = group < cells_.size() ? cells_[group].count : 0;
    if (total_.kind == Total::Kind::Count || count == 0) {
        return total_.kind == Total::Kind::Count ? Value::number(count) : Value();
    }
    const Cell& cell = cells_[group];
    if (total_.kind != Total::Kind::Sum) {
        return total_.type.isHeldAsText() ? arena.text(extremeTexts_[group]) : Value::number(cell.extreme);
    }
    if (group == overflown_) {
        throw RowFault{"is too large for the type float"};
    }
    if (total_.type.kind == Kind::Float) {
        return Value::real(cell.floatSum);
    }
    const auto carried = carried_.find(group);
    return exact::add(cell.sum.total(),
                      carried == carried_.end() ? exact::whole(0)
                                                : Exact{Value::text(carried->second), {Kind::Decimal}},
                      {total_.type, arena});
}

Column Accumulator::results(std::size_t first, std::size_t count, Arena& arena, Refusals& refusals) const {
    Value* column = arena.filled(count, {});
    for (std::size_t row = 0; row < count; ++row) {
        try {
            column[row] = resultOf(static_cast<KeyId>(first + row), arena);
        } catch (const RowFault& fault) {
            refusals.add(row, "a sum " + fault.why);
        }
    }
    return column;
}

} // namespace mw
