#include "core/keyed/change_plan.h"

#include "core/base/text.h"
#include "core/store/packed.h"
#include "core/values/read_time.h"

#include <algorithm>

namespace mw {
namespace {

Column onlyColumn(const Projection& projection, const Batch& batch, Arena& arena, Refusals& refusals) {
    return projection.empty() ? nullptr : projection.apply(batch, arena, refusals)[0];
}

/// Returns the values, as yet unpacked.
Columns readKeysAndValues(KeyedRows& rows, const Projection& keys, KeyRules rules, const Projection& values,
                          Arena& arena, Refusals& refusals) {
    const std::size_t count = rows.batch.rows;
    rows.keys = makeKeys(rows.batch, keys, rules, arena, refusals);
    rows.spelledKeys = rules.isLoose() ? packRows(rows.keys.columns, keys.types(), count, arena) : nullptr;
    Columns columns = values.apply(rows.batch, arena, refusals);
    rows.values = packRows(columns, values.types(), count, arena);
    return columns;
}

void readFlags(const ChangePlan& plan, KeyedRows& rows, Refusals& refusals) {
    const Column flags = rows.batch.columns[*plan.flagColumn];
    for (std::size_t row = 0; row < rows.batch.rows; ++row) {
        if (!rows.flags.emplace_back(readFlag(flags[row])) && (plan.obeysFlags || !flags[row].isNull())) {
            refusals.add(row, "row_flag is " + (flags[row].isNull() ? "null" : quote(flags[row].text())) +
                                  ", not insert, update, unchanged or delete");
        } else if (plan.refusesDeletes && rows.flags.back() == Flag::Delete) {
            refusals.add(row, "the row is flagged delete, and a vault deletes nothing");
        }
    }
}

Column readTimes(const ChangePlan& plan, const KeyedRows& rows, Arena& arena, Refusals& refusals) {
    const Column given = onlyColumn(plan.time, rows.batch, arena, refusals);
    Value* times = arena.column(rows.batch.rows);
    for (std::size_t row = 0; row < rows.batch.rows; ++row) {
        times[row] = given[row].isNull() && rows.flagOf(row) == Flag::Delete ? plan.runTimeValue() : given[row];
        if (times[row].isNull()) {
            refusals.add(row, printable(plan.time.names()[0]) + " is null, so the row has no place in the order");
        } else if (!plan.timesEndAt.isNull() && times[row].integer() >= plan.timesEndAt.integer()) {
            refusals.add(row, printable(plan.time.names()[0]) +
                                  " is not before the open end, so its version would be empty");
        }
    }
    return times;
}

} // namespace

Value ChangePlan::runTimeValue() const {
    return timeType().isTime() ? timeAs(runTime, timeType()) : Value();
}

KeyedRows prepareReference(const ChangePlan& plan, const Batch& batch) {
    KeyedRows rows{batch};
    Arena& arena = rows.batch.newArena();
    Refusals refusals;
    readKeysAndValues(rows, plan.keys.reference, plan.keys.rules, plan.storedValues, arena, refusals);
    rows.surrogates = onlyColumn(plan.storedSurrogate, batch, arena, refusals);
    rows.deleted = onlyColumn(plan.storedDeleted, batch, arena, refusals);
    refusals.failOnAny(batch, badReferenceWayOut);
    return rows;
}

KeyedRows prepareKeys(const Projection& keys, KeyRules rules, const Batch& batch) {
    KeyedRows rows{batch};
    Refusals refusals;
    readKeysAndValues(rows, keys, rules, {}, rows.batch.newArena(), refusals);
    return refusals.empty() ? rows : prepareKeys(keys, rules, batch.take(refusals.others(batch.rows)));
}

KeyedRows prepareInput(const ChangePlan& plan, const Batch& batch) {
    KeyedRows rows{batch};
    Arena& arena = rows.batch.newArena();
    Refusals refusals;
    const Columns values = readKeysAndValues(rows, plan.keys.input, plan.keys.rules, plan.values, arena, refusals);
    if (!plan.keys.rules.matchNulls) {
        refuseNullKeys(plan.keys.input, rows.keys.columns, batch.rows, refusals);
    }
    refuseNullKeys(plan.values, std::span(values).first(plan.keyParts), batch.rows, refusals);
    if (plan.flagColumn) {
        readFlags(plan, rows, refusals);
    }
    rows.times = plan.time.empty() ? batch.ranks : readTimes(plan, rows, arena, refusals);
    for (const std::size_t column : plan.required) {
        for (std::size_t row = 0; row < batch.rows; ++row) {
            const bool isIgnored =
                rows.flagOf(row) == Flag::Delete || (plan.obeysFlags && rows.flags[row] == Flag::Unchanged);
            if (values[column][row].isNull() && !isIgnored) {
                refusals.add(row, printable(plan.values.names()[column]) + " is null, which the table does not allow");
            }
        }
    }
    if (!refusals.empty()) {
        rows = prepareInput(plan, batch.take(refusals.others(batch.rows)));
        rows.refusals = std::move(refusals);
        return rows;
    }
    if (plan.identity) {
        const Column packed =
            packRows(plan.identity->apply(batch, arena, refusals), plan.identity->types(), batch.rows, arena);
        for (std::size_t row = 0; row < batch.rows; ++row) {
            rows.identities.push_back(hashBytes(packed[row].text()));
        }
    }
    return rows;
}

} // namespace mw
