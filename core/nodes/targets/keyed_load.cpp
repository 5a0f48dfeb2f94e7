// A table_target that writes each key's net change: by the incoming flags, or as an upsert.
#include "core/base/text.h"
#include "core/nodes/shared/flagging_sql.h"
#include "core/nodes/shared/pairs.h"
#include "core/nodes/targets/flagging_target.h"
#include "core/nodes/targets/table_loads.h"
#include "core/nodes/targets/target_sql.h"
#include "core/nodes/why/flaggers.h"
#include "core/store/packed.h"

#include <fmt/core.h>

namespace mw {
namespace {

class KeyedLoad : public FlaggingLoad {
public:
    KeyedLoad(NodeContext& context, Part& part, const FlaggingTargetPlan& plan, TargetOutput& output)
        : FlaggingLoad(context, part, plan, output), plan_(plan) {}

private:
    void collect(TargetOutput& output) override {
        const auto deletes = sinkFor(output.deletes(plan_.keys));
        const auto updates = sinkFor(output.updates(0, plan_.updated(), plan_.keys.size()));
        const auto inserts = sinkFor(output.inserts(plan_.inserted()));
        std::string row;
        for (KeyId key = 0; key < classifier().keyCount(); ++key) {
            const Classifier::Net net = classifier().net(key);
            if (net.flag == Flag::Unchanged) {
                continue;
            }
            if (net.flag == Flag::Delete && !plan_.deletedFlag) {
                deletes->add(classifier().keys().ordinalOf(key), net.key);
                continue;
            }
            row.assign(net.key).append(net.values);
            if (plan_.deletedFlag) {
                packed::appendCell(row, Value::number(net.flag == Flag::Delete ? 1 : 0), {Kind::Boolean});
            }
            if (!net.isStored && plan_.surrogate) {
                packed::appendCell(row, net.surrogate, {Kind::Integer});
            }
            (net.isStored ? updates : inserts)->add(classifier().keys().ordinalOf(key), row);
        }
        deletes->finish();
        updates->finish();
        inserts->finish();
    }

    const FlaggingTargetPlan& plan_;
};

void translateKeyedLoad(Translation& node, const FlaggingTargetPlan& plan) {
    using namespace sql;
    const SqlRows stored = storedRows(node, plan.target);
    const ChangePlan change = readingAll(plan.flagging.change, plan.target.change.table);
    const SqlNetRows net = translateFlagging(node, plan.flagging, change, stored);
    const Expr isDelete = net.mayDelete && neverNull(net.flag == "delete");
    const Exprs values =
        net.values + (plan.deletedFlag
                          ? Exprs{asFlagColumn(isDelete, plan.target.change.table.columns[*plan.deletedFlag])}
                          : Exprs());
    SqlChange written{.rows = net.query,
                      .order = {{net.firstRow}},
                      .byKey = net.keys,
                      .match = SqlChange::of(plan.keys, net.keys),
                      .matchesNulls = change.keys.rules.matchNulls,
                      .isDelete = !plan.deletedFlag && isDelete};
    written.isUpdate = net.isStored && !written.isDelete;
    written.updated = SqlChange::of(plan.updated(), net.keys + values);
    written.updated.erase(written.updated.begin(), written.updated.begin() + std::ssize(plan.keys));
    written.inserts = {{!net.isStored, SqlChange::of(plan.inserted(), net.keys + values + Exprs{net.surrogate})}};
    finishTarget(node, plan.target, stored, std::move(written));
}

void bindColumns(Binder& binder, TargetTable& table, const TargetMapping& mapping, FlaggingTargetPlan& plan) {
    ChangePlan& change = plan.flagging.change;
    change.keys.rules = bindKeyRules(binder);
    plan.surrogate = table.ownColumn("surrogate_key", Kind::Integer, change.storedSurrogate);
    table.mapAll(mapping.keys, "keys", plan.keys, change.keys.input, change.keys.reference);
    table.mapAll(mapping.columns, "columns", plan.values, change.values, change.storedValues);
    change.compared = change.values.size();
    table.mapAll(mapping.carry, "carry", plan.values, change.values, change.storedValues);
    plan.deletedFlag = table.ownColumn("deleted_flag", Kind::Boolean, change.storedDeleted);
    for (std::size_t at = 0; at < plan.values.size() && !binder.isOn("ignore_nulls"); ++at) {
        if (table.table().columns[plan.values[at]].notNull) {
            change.required.push_back(at);
        }
    }
    if (plan.surrogate) {
        table.createKey({*plan.surrogate}, false);
        change.numbersKeys = plan.flagging.showsSurrogate = true;
    }
    table.createKey(plan.keys, change.keys.rules.matchNulls);
}

} // namespace

void bindKeyedLoad(Binder& binder, TargetTable& table, const TargetMapping& mapping) {
    FlaggingTargetPlan plan;
    ChangePlan& change = plan.flagging.change;
    change.obeysFlags = binder.setting("mode") == "flags";
    change.needsNet = true;
    if (!binder.has("keys")) {
        binder.fault("keys", "This mode finds rows by their key. Choose the columns that tell the rows apart.");
    }
    bindColumns(binder, table, mapping, plan);
    bindFlagging(binder, plan.flagging);
    if (change.obeysFlags && !change.flagColumn) {
        binder.fault(
            "mode",
            "The input has no column row_flag to obey. Put a dynamic lookup before this node, or use the mode upsert.",
            Fix{"Use the mode upsert", {}, {{"mode", "upsert"}}});
    }
    if (!change.obeysFlags && !change.time.empty() && !change.storedTime) {
        binder.warn("order_by",
                    fmt::format("The table does not store {}, so an old batch that comes again would undo newer "
                                "values. Add it to columns.",
                                quote(change.time.names()[0])));
    }
    if (!plan.flagging.input.ordered && !change.followsRanks) {
        change.identity = change.values;
    }
    plan.flagging.sequence = table.sequence(plan.surrogate.has_value());
    Schema& out = plan.flagging.out;
    if (plan.surrogate) {
        addField(binder, out, {binder.setting("surrogate_key").text(), {Kind::Integer}}, "surrogate_key");
    }
    out.fields.push_back({flagColumnName, {Kind::Text}});
    plan.target = table.finish(plan.keys, plan.inserted(), true);
    if (change.obeysFlags) {
        change.ifInsertedTwice = dynamicLookupFix(binder, mapping.columns)
                                     .value_or(Fix{"Use the mode upsert", binder.node().id, {{"mode", "upsert"}}});
    }
    binder.output(OutPort, out);
    planKeyed(binder, std::move(plan), FlaggingTarget<KeyedLoad, FlaggingTargetPlan>::make, translateKeyedLoad);
}

} // namespace mw
