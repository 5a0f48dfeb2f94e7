// A table_target that inserts every row, into the table as it is or after emptying it.
#include "core/base/text.h"
#include "core/nodes/shared/pairs.h"
#include "core/nodes/targets/table_loads.h"
#include "core/nodes/targets/target_output.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw {
namespace {

struct PlainLoadPlan {
    TargetPlan target;
    Projection values;
    /// Their places in the table.
    std::vector<std::size_t> columns;
    /// The input's columns that go on.
    std::vector<std::size_t> passed;
    /// The input's row_flag, unless the table stores it.
    std::optional<std::size_t> guardedFlag;
};

class PlainLoad : public Operator {
public:
    PlainLoad(NodeContext& context, const PlainLoadPlan& plan) : plan_(plan), output_(context, plan.target) {
        output_.change().inserts = {output_.rowSet(plan.columns, 0)};
    }

    Demand demand(std::size_t input) const override {
        return output_.isStoredInput(input) ? output_.demand({std::vector<std::size_t>(), true}) : Demand();
    }

    std::vector<Step> steps(std::size_t input) override {
        if (output_.isStoredInput(input)) {
            return output_.storedSteps({});
        }
        Spool* inserts = output_.change().inserts[0].rows.get();
        return {
            Step::parallel([this, inserts](Work& work) { work.keep(inserts->pack(take(*work.input, work.outputs))); }),
            Step::ordered([inserts](Work& work) { inserts->add(std::move(work.kept<Spool::Page>())); })};
    }

    void finish() override { output_.finish(); }

private:
    void failOnOtherFlags(const Batch& input) const {
        for (std::size_t row = 0; plan_.guardedFlag && row < input.rows; ++row) {
            if (const Value flag = input.columns[*plan_.guardedFlag][row];
                !flag.isNull() && readFlag(flag) != Flag::Insert) {
                throw Failure(
                    fmt::format("{}The row is flagged {}, and this mode would insert it all the same. Use the mode "
                                "flags, or list row_flag in columns to store it.",
                                input.origin(row).prefix(), quote(flag.text())),
                    "mode");
            }
        }
    }

    void refuseNulls(const Batch& stored, Refusals& refusals) const {
        for (std::size_t at = 0; at < plan_.columns.size(); ++at) {
            const TableColumn& column = plan_.target.change.table.columns[plan_.columns[at]];
            // The database would put a number of its own in place of a null.
            const bool isRequired = column.notNull || column.fill == TableColumn::Fill::Counter;
            for (std::size_t row = 0; isRequired && row < stored.rows; ++row) {
                if (stored.columns[at][row].isNull()) {
                    refusals.add(row, printable(plan_.values.names()[at]) + " is null, which the table does not allow");
                }
            }
        }
    }

    /// Returns the rows as the table stores them.
    Batch take(const Batch& input, Outputs& outputs) const {
        failOnOtherFlags(input);
        Batch stored = input;
        Refusals refusals;
        stored.columns = plan_.values.apply(input, stored.newArena(), refusals);
        stored.ranks = nullptr;
        refuseNulls(stored, refusals);
        if (!refusals.empty()) {
            outputs[RejectedPort] = refusals.rejected(input);
            return take(input.take(refusals.others(input.rows)), outputs);
        }
        Batch& out = outputs[OutPort] = input.pick(plan_.passed);
        out.columns.push_back(out.newArena().filled(out.rows, flagValue(Flag::Insert)));
        return stored;
    }

    const PlainLoadPlan& plan_;
    TargetOutput output_;
};

/// An incremental source reads some rows again and others never again, and only a keyed load is right with both.
void refuseRereadRows(Binder& binder) {
    const Schema& input = binder.side(Side::Input);
    if (input.incremental && binder.setting("mode") == "append" && !input.rejects) {
        binder.fault("mode",
                     "The input comes from an incremental source, which reads some rows again, so they would be "
                     "appended twice. Use the mode upsert.",
                     Fix{"Use the mode upsert", {}, {{"mode", "upsert"}}});
    }
    if (input.incremental && binder.setting("mode") == "replace" && !binder.isOn("staging")) {
        binder.fault("mode",
                     "The input comes from an incremental source, so the table would lose all but the latest changes. "
                     "If that is meant, set staging; otherwise use the mode upsert.",
                     Fix{"It is a staging table", {}, {{"staging", Setting::boolean(true)}}});
    }
}

} // namespace

void bindPlainLoad(Binder& binder, TargetTable& table, const TargetMapping& mapping) {
    const Schema& input = binder.side(Side::Input);
    PlainLoadPlan plan{.passed = columnsBesidesFlag(input), .guardedFlag = flagColumnOf(binder)};
    const auto mapAll = [&](const std::vector<Pair>& pairs, const std::string& setting) {
        for (const Pair& pair : pairs) {
            if (const auto use = table.map(pair, setting, plan.columns)) {
                plan.values.add(*use);
                plan.guardedFlag = use->column == plan.guardedFlag ? std::nullopt : plan.guardedFlag;
            }
        }
    };
    mapAll(mapping.keys, "keys");
    const std::vector<std::size_t> keys = plan.columns;
    mapAll(mapping.columns, "columns");
    if (mapping.keys.empty() && mapping.columns.empty()) {
        binder.fault("columns", "No column is written. Choose some, or leave the setting out for all.");
    }
    refuseRereadRows(binder);
    table.createKey(keys, binder.isOn("match_nulls"));
    plan.target = table.finish(keys, plan.columns, false);
    Schema out = pick(input, plan.passed);
    out.fields.push_back({flagColumnName, {Kind::Text}});
    binder.output(OutPort, out);
    binder.planned().start = Binder::factory<PlainLoad>(std::move(plan));
}

} // namespace mw
