#include "core/nodes/transforms/accumulator.h"

#include <algorithm>
#include <cmath>

namespace mw {

Column Accumulator::withoutRepeats(const KeyIds& groups, Column values, Arena& arena) {
    Value* fresh = arena.column(groups.size());
    std::ranges::transform(groups, fresh, [](KeyId group) { return Value::number(group); });
    const Type given = total_.argument->type();
    const std::array types{Type{Kind::Integer}, given == intervalType ? Type{Kind::Integer} : given};
    KeyIndex& seen = seen_ ? *seen_ : seen_.emplace();
    std::size_t known = seen.size();
    const KeyIds ids = seen.add(makeKeys({fresh, values}, types, groups.size(), {}, arena));
    for (std::size_t row = 0; row < ids.size(); ++row) {
        fresh[row] = ids[row] == known ? values[row] : Value();
        known += ids[row] == known ? 1 : 0;
    }
    return fresh;
}

void Accumulator::keepExtreme(KeyId group, Value value) {
    const Ordering order(total_.type);
    const bool isText = total_.type.isHeldAsText();
    const Value held = isText ? Value::text(extremeTexts_[group]) : extremes_[group];
    if (counts_[group] > 1 &&
        !(total_.kind == Total::Kind::Least ? order.less(value, held) : order.less(held, value))) {
        return;
    }
    if (isText) {
        extremeTexts_.replace(group, value.text());
    } else {
        extremes_[group] = value;
    }
}

void Accumulator::add(const KeyIds& groups, std::size_t groupCount, Column values) {
    Arena arena;
    values = total_.isDistinct ? withoutRepeats(groups, values, arena) : values;
    counts_.resize(groupCount);
    const auto forEachValue = [&](const auto& take) {
        for (std::size_t row = 0; row < groups.size(); ++row) {
            if (!values[row].isNull()) {
                ++counts_[groups[row]];
                take(groups[row], values[row]);
            }
        }
    };
    if (total_.kind == Total::Kind::Count) {
        forEachValue([](KeyId, Value) {});
    } else if (total_.kind != Total::Kind::Sum) {
        extremeTexts_.growTo(total_.type.isHeldAsText() ? groupCount : 0);
        extremes_.resize(total_.type.isHeldAsText() ? 0 : groupCount);
        forEachValue([this](KeyId group, Value value) { keepExtreme(group, value); });
    } else if (total_.type.kind == Kind::Float) {
        floatSums_.resize(groupCount);
        forEachValue([this](KeyId group, Value value) {
            const bool wasFinite = std::isfinite(floatSums_[group]) && std::isfinite(value.real());
            floatSums_[group] += value.real();
            overflown_ = wasFinite && std::isinf(floatSums_[group]) ? group : overflown_;
        });
    } else {
        sums_.resize(groupCount);
        try {
            forEachValue(
                [this, type = total_.argument->type()](KeyId group, Value value) { sums_[group].add({value, type}); });
        } catch (const RowFault& fault) {
            throw Failure("A sum " + fault.why + ". Round the values first.", "columns");
        }
    }
}

Value Accumulator::resultOf(std::size_t group, Arena& arena) const {
    const std::int64_t count = group < counts_.size() ? counts_[group] : 0;
    if (total_.kind == Total::Kind::Count || count == 0) {
        return total_.kind == Total::Kind::Count ? Value::number(count) : Value();
    }
    if (total_.kind != Total::Kind::Sum) {
        return total_.type.isHeldAsText() ? arena.text(extremeTexts_[static_cast<RowNumber>(group)]) : extremes_[group];
    }
    if (group == overflown_) {
        throw RowFault{"is too large for the type float"};
    }
    return total_.type.kind == Kind::Float ? Value::real(floatSums_[group]) : sums_[group].total({total_.type, arena});
}

Column Accumulator::results(std::size_t first, std::size_t count, Arena& arena, Refusals& refusals) const {
    Value* column = arena.filled(count, {});
    for (std::size_t row = 0; row < count; ++row) {
        try {
            column[row] = resultOf(first + row, arena);
        } catch (const RowFault& fault) {
            refusals.add(row, "a sum " + fault.why);
        }
    }
    return column;
}

} // namespace mw
