#include "core/nodes/targets/history_load.h"

#include "core/base/text.h"
#include "core/nodes/shared/pairs.h"
#include "core/values/convert.h"

#include <algorithm>

namespace mw {

std::vector<std::size_t> HistoryLoadPlan::inserted() const {
    std::vector<std::size_t> columns = keys;
    columns.insert(columns.end(), values.begin(), values.end());
    for (const auto& part : parts) {
        if (part) {
            columns.push_back(*part);
        }
    }
    return columns;
}

std::size_t mapVersionValues(TargetTable& table, const std::vector<Pair>& pairs, const std::string& setting,
                             HistoryLoadPlan& plan) {
    ChangePlan& change = plan.history.change;
    const std::size_t before = plan.values.size();
    table.mapAll(pairs, setting, plan.values, change.values, change.storedValues);
    return plan.values.size() - before;
}

void setVersionTime(Binder& binder, TargetTable& table, ColumnUse time, std::size_t from, const std::string& setting,
                    HistoryLoadPlan& plan) {
    plan.parts[FromPart] = from;
    plan.history.startLimits = limitsOf(table.table().columns[from]);
    plan.history.change.time.add(table.asTime(std::move(time), from, setting));
    binder.stopIfFaulty();
    Arena arena;
    plan.history.runTime =
        readConstant(table.runTimeFor(from, plan.history.change.timeType()), plan.history.change.timeType(), arena)
            .value;
}

void bindSeenColumn(Binder& binder, TargetTable& table, const std::string& setting, bool isWanted, VersionPart part,
                    HistoryLoadPlan& plan) {
    const bool isGiven = binder.node().settings.has(setting);
    const std::string name = isGiven ? binder.setting(setting).text() : setting;
    const auto stored = table.table().schema().find(setting);
    const bool isUsual = stored ? !table.isUsed(*stored) : table.isNew() && isWanted;
    binder.outline().implied.set(setting, isUsual ? setting : "");
    if (isGiven ? !name.empty() : isUsual) {
        plan.parts[part] = table.timeColumn(name, plan.history.change.timeType(), setting);
    }
}

void finishHistoryLoad(Binder& binder, TargetTable& table, HistoryLoadPlan plan) {
    HistoryPlan& history = plan.history;
    ChangePlan& change = history.change;
    plan.input = binder.side(Side::Input);
    plan.passed = columnsBesidesFlag(plan.input);
    change.flagColumn = flagColumnOf(binder);
    change.runTime = history.runTime.integer();
    if (binder.setting("keys").items().empty()) {
        binder.fault("keys", "At least one column must be a key. Choose those that say whose versions the rows are.");
    }
    binder.stopIfFaulty();
    history.hasEnd = plan.parts[ToPart].has_value();
    history.hasFirstSeen = plan.parts[FirstSeenPart].has_value();
    history.hasLastSeen = plan.parts[LastSeenPart].has_value();
    if (change.time[0].column && !history.hasLastSeen) {
        binder.warn("last_seen",
                    "The table does not store when a version was last seen, so a late or repeated row could "
                    "undo a newer one. Give it a column last_seen.");
    }
    for (const VersionPart part : {FromPart, ToPart, FirstSeenPart, LastSeenPart, CurrentPart, InferredPart}) {
        ColumnUse use = plan.parts[part] ? table.stored(*plan.parts[part]) : ColumnUse();
        use.to = part == CurrentPart ? use.to : part == InferredPart ? Type{Kind::Integer} : change.timeType();
        history.storedMarks.add(std::move(use));
    }
    for (std::size_t at = 0; at < change.values.size(); ++at) {
        if (table.table().columns[plan.values[at]].notNull) {
            change.required.push_back(at);
        }
    }
    if (!plan.input.ordered) {
        change.identity = change.values;
    }
    Schema out = pick(plan.input, plan.passed);
    if (plan.parts[SurrogatePart]) {
        addField(binder, out, {binder.setting("surrogate_key").text(), {Kind::Integer}}, "surrogate_key");
    }
    out.fields.push_back({flagColumnName, {Kind::Text}});
    std::vector<std::size_t> order = plan.keys;
    order.push_back(*plan.parts[FromPart]);
    table.createKey(plan.keys,
                    change.keys.rules.matchNulls ||
                        (plan.unknown && std::ranges::any_of(plan.unknown->keys.uses(),
                                                             [](const ColumnUse& use) { return !use.constant; })),
                    plan.parts[FromPart]);
    plan.target = table.finish(order, plan.inserted(), true);
    binder.output(OutPort, out);
    planHistoryLoad(binder, std::move(plan));
}

} // namespace mw
