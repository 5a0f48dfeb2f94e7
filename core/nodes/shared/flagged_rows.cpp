#include "core/nodes/shared/flagged_rows.h"

#include "core/base/text.h"
#include "core/store/packed.h"
#include "core/values/convert.h"
#include "core/values/print.h"
#include "core/values/spelling.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw {
namespace {

/// A cached value as a value of the output's column. As text, it is spelt so that the column reads it the same.
Value restored(Value cached, const ColumnUse& use, const Field& field, Arena& arena) {
    const Reading reading = convertValue(cached, {field.name, use.to}, field.type, arena);
    if (reading.fault != nullptr) {
        throw Failure(
            fmt::format("The stored value {} does not fit {}, which is {}: it {}. Give the column the stored type.",
                        quote(print(cached, use.to)), quote(field.name), field.type.name(), reading.fault));
    }
    if (!field.type.isTextual() || !use.to.isNumber() || !field.spelling || reading.value.isNull()) {
        return reading.value;
    }
    std::string text(reading.value.text());
    const std::size_t point = text.find('.');
    const auto& rules = field.spelling->rules();
    if (point != std::string::npos && rules.decimalMark) {
        text[point] = *rules.decimalMark;
    } else if (point != std::string::npos &&
               !Ordering(use.to).equal(readValue(text, use.to, *field.spelling, arena).value, cached)) {
        // With a fourth decimal, the point cannot be taken for a thousands mark.
        text += '0';
    }
    return arena.text(text);
}

/// The place in `out` of the input column that `use` reads.
std::optional<std::size_t> placeInOut(const FlaggingPlan& plan, const ColumnUse& use) {
    const auto place = std::ranges::find(plan.passed, use.column);
    return place == plan.passed.end() ? std::nullopt : std::optional<std::size_t>(place - plan.passed.begin());
}

/// Fills the nulls of the columns that `projection` reads from the packed rows.
void fillNulls(const FlaggingPlan& plan, const Projection& projection, Column packed, Batch& batch, Arena& arena) {
    const Columns cached = unpackRows(packed, batch.rows, projection.size(), arena);
    for (std::size_t at = 0; at < projection.size(); ++at) {
        if (const auto place = placeInOut(plan, projection[at])) {
            const Column given = batch.columns[*place];
            Value* filled = arena.column(batch.rows);
            for (std::size_t row = 0; row < batch.rows; ++row) {
                filled[row] = given[row].isNull() ? restored(cached[at][row], projection[at], plan.out[*place], arena)
                                                  : given[row];
            }
            batch.columns[*place] = filled;
        }
    }
}

void noteOldValues(const FlaggingPlan& plan, const Batch& input, const Verdicts& verdicts, std::size_t first,
                   const Columns& before, Batch& batch) {
    const Projection& values = plan.change.values;
    Arena arena;
    Refusals none;
    const Columns now = values.apply(input, arena, none);
    for (std::size_t row = 0, kept = 0; row < input.rows; ++row) {
        const auto& verdict = verdicts.rows[first + row];
        for (std::size_t at = 0; verdict.key != noKey && verdict.flag == Flag::Update && at < values.size(); ++at) {
            const Value old = before[at][row];
            const bool isKept =
                Ordering(values[at].to).equal(old, now[at][row]) || (plan.change.ignoresNulls && now[at][row].isNull());
            if (const auto place = isKept ? std::nullopt : placeInOut(plan, values[at])) {
                batch.oldValues.push_back(OldValue::of(kept, *place, old, values[at].to));
            }
        }
        kept += verdict.key != noKey ? 1 : 0;
    }
}

} // namespace

Batch flaggedRows(const FlaggingPlan& plan, const Classifier& classifier, const Batch& input, const Verdicts& verdicts,
                  std::size_t first, bool withOldValues) {
    const std::span rows(verdicts.rows.data() + first, input.rows);
    Batch batch = input.pick(plan.passed);
    Arena& arena = batch.newArena();
    Refusals none;
    for (std::size_t at = 0; at < plan.passed.size(); ++at) {
        batch.columns[at] = convertColumn(batch, at, plan.input[plan.passed[at]], plan.out[at].type, arena, none);
    }
    if (!verdicts.after.empty()) {
        fillNulls(plan, plan.change.values, verdicts.after.data() + first, batch, arena);
    }
    if (plan.showsSurrogate) {
        batch.columns.push_back(verdicts.surrogates.data() + first);
    }
    const Columns before = verdicts.before.empty() ? Columns()
                                                   : unpackRows(verdicts.before.data() + first, batch.rows,
                                                                plan.change.values.size(), arena);
    if (plan.showsOld) {
        batch.columns.insert(batch.columns.end(), before.begin(), before.end());
    }
    Value* flags = arena.column(batch.rows);
    const std::array spellings{flagValue(allFlags[0]), flagValue(allFlags[1]), flagValue(allFlags[2]),
                               flagValue(allFlags[3])};
    std::ranges::transform(rows, flags,
                           [&](const auto& verdict) { return spellings[static_cast<std::size_t>(verdict.flag)]; });
    batch.columns.push_back(flags);
    Value* ranks = plan.out.ranks > 0 ? arena.column(batch.rows) : nullptr;
    if (ranks != nullptr) {
        // Keys apply one after another.
        std::ranges::transform(rows, ranks, [&](const auto& verdict) {
            return Value::number(Int128{classifier.keys().ordinalOf(verdict.key)} << 32 | verdict.rank);
        });
    }
    batch.ranks = ranks;
    if (plan.passesLastOnly) {
        Selection kept;
        for (std::uint32_t row = 0; row < batch.rows; ++row) {
            if (rows[row].key != noKey) {
                kept.push_back(row);
            }
        }
        batch = batch.take(kept);
    }
    if (withOldValues) {
        noteOldValues(plan, input, verdicts, first, before, batch);
    }
    return batch;
}

Batch absentRows(const FlaggingPlan& plan, const Classifier& classifier, const Verdicts& verdicts, bool isWhole) {
    Batch nulls;
    nulls.rows = verdicts.rows.size();
    Arena& arena = nulls.newArena();
    nulls.columns.assign(plan.input.size(), arena.filled(nulls.rows, Value()));
    Batch batch = flaggedRows(plan, classifier, nulls, verdicts, 0, false);
    // They come after all the input's rows, and apply after them.
    Value* ordinals = arena.column(batch.rows);
    Value* ranks = arena.column(batch.rows);
    for (std::size_t row = 0; row < batch.rows; ++row) {
        ordinals[row] = Value::number(pastAllOrdinals + classifier.keys().ordinalOf(verdicts.rows[row].key));
        ranks[row] = Value::number(ordinals[row].number() << 32);
    }
    batch.ordinals = isWhole ? nullptr : ordinals;
    batch.ranks = batch.ranks != nullptr ? ranks : nullptr;
    Value* keys = arena.column(batch.rows);
    std::ranges::transform(verdicts.rows, keys,
                           [&](const auto& verdict) { return Value::text(classifier.net(verdict.key).key); });
    fillNulls(plan, plan.change.keys.input, keys, batch, arena);
    return batch;
}

} // namespace mw
