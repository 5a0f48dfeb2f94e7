#include "core/values/projection.h"

#include "core/values/convert.h"
#include "core/values/plain_decimal.h"
#include "core/values/print.h"

#include <algorithm>

namespace mw {

void Projection::add(ColumnUse use) {
    names_.push_back(use.from.name);
    types_.push_back(use.to);
    uses_.push_back(std::move(use));
}

Columns Projection::apply(const Batch& batch, Arena& arena, Refusals& refusals) const {
    Columns columns;
    for (const ColumnUse& use : uses_) {
        Column values =
            use.compute ? use.compute(batch, arena, refusals)
            : use.column
                ? convertColumn(batch, *use.column, use.from, use.to, arena, refusals)
                : arena.filled(batch.rows, use.constant ? readConstant(*use.constant, use.to, arena).value : Value());
        if (use.to.isFreeDecimal()) {
            Value* shortest = arena.column(batch.rows);
            std::transform(values, values + batch.rows, shortest, shortestDecimal);
            values = shortest;
        }
        if (use.normalise) {
            Value* normal = arena.column(batch.rows);
            std::transform(values, values + batch.rows, normal,
                           [&](Value value) { return value.isNull() ? value : use.normalise(value, arena); });
            values = normal;
        }
        for (std::size_t row = 0; use.refusal && row < batch.rows; ++row) {
            if (auto reason = values[row].isNull() ? std::nullopt : use.refusal(values[row])) {
                refusals.add(row, std::move(*reason));
            }
        }
        columns.push_back(values);
    }
    return columns;
}

std::string Projection::describe(const Columns& columns, std::size_t row) const {
    std::vector<Value> values;
    for (const Column column : columns) {
        values.push_back(column[row]);
    }
    return describeValues(names_, types_, values);
}

} // namespace mw
