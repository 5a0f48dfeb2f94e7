// A table_target that inserts every row, into the table as it is or after emptying it.
#include "core/base/text.h"
#include "core/engine/inquiry.h"
#include "core/nodes/shared/pairs.h"
#include "core/nodes/targets/table_loads.h"
#include "core/nodes/targets/target_output.h"
#include "core/nodes/targets/target_sql.h"
#include "core/nodes/targets/unique_check.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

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
    std::vector<UniquePlan> uniques;
};

constexpr const char* insertedAllTheSame =
    ", and this mode would insert it all the same. Use the mode flags, or list row_flag in columns to store it.";

/// The database would put a number of its own in place of a null.
bool isRequired(const TableColumn& column) {
    return column.notNull || column.fill == TableColumn::Fill::Counter;
}

std::string nullRefusal(const std::string& name) {
    return printable(name) + " is null, which the table does not allow";
}

class PlainLoad : public Operator {
public:
    PlainLoad(NodeContext& context, const PlainLoadPlan& plan)
        : context_(context), plan_(plan), output_(context, plan.target) {
        output_.change().inserts = {output_.rowSet(plan.columns, 0)};
        for (std::size_t at = 0; context.mode().foresees && at < plan.uniques.size(); ++at) {
            checks_.emplace_back(plan.uniques[at]);
        }
    }

    Demand demand(std::size_t input) const override {
        if (!output_.isStoredInput(input)) {
            return {};
        }
        Demand own{std::vector<std::size_t>(), !checksStored()};
        for (std::size_t at = 0; checksStored() && at < checks_.size(); ++at) {
            std::ranges::copy(columnsReadBy({&plan_.uniques[at].keys.reference}), std::back_inserter(*own.columns));
            own.keys = checks_.size() == 1 ? &plan_.uniques[at].keys : nullptr;
        }
        return output_.demand(own);
    }

    std::vector<Step> steps(std::size_t input) override {
        if (output_.isStoredInput(input)) {
            return output_.storedSteps({Step::ordered([this](Work& work) {
                for (std::size_t at = 0; checksStored() && at < checks_.size(); ++at) {
                    checks_[at].load(*work.input);
                }
            })});
        }
        Spool* inserts = output_.change().inserts[0].rows.get();
        return {Step::parallel([this, inserts](Work& work) {
                    const Batch stored = take(*work.input, work.outputs);
                    work.keep(InFlight{inserts->pack(stored), checks_.empty() ? Batch() : stored});
                }),
                Step::ordered([this, inserts](Work& work) {
                    auto& flight = work.kept<InFlight>();
                    inserts->add(std::move(flight.page));
                    for (UniqueCheck& check : checks_) {
                        check.add(flight.stored);
                    }
                })};
    }

    void finish() override {
        for (const UniqueCheck& check : checks_) {
            check.report(context_);
        }
        output_.finish();
    }

private:
    struct InFlight {
        Spool::Page page;
        Batch stored;
    };

    /// The job's own SQL may delete the rows that would be in the way.
    bool checksStored() const {
        return !checks_.empty() && !plan_.target.change.empties && plan_.target.change.before.empty();
    }

    void failOnOtherFlags(const Batch& input) const {
        for (std::size_t row = 0; plan_.guardedFlag && row < input.rows; ++row) {
            if (const Value flag = input.columns[*plan_.guardedFlag][row];
                !flag.isNull() && readFlag(flag) != Flag::Insert) {
                throw Failure(fmt::format("{}The row is flagged {}{}", input.origin(row).prefix(), quote(flag.text()),
                                          insertedAllTheSame),
                              "mode");
            }
        }
    }

    void refuseNulls(const Batch& stored, Refusals& refusals) const {
        for (std::size_t at = 0; at < plan_.columns.size(); ++at) {
            const TableColumn& column = plan_.target.change.table.columns[plan_.columns[at]];
            for (std::size_t row = 0; isRequired(column) && row < stored.rows; ++row) {
                if (stored.columns[at][row].isNull()) {
                    refusals.add(row, nullRefusal(plan_.values.names()[at]));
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
        if (Inquiry* inquiry = context_.inquiry(OutPort)) {
            const char* why = plan_.target.change.empties
                                  ? "The mode replace empties the table, and then inserts every row."
                                  : "The mode append inserts every row, and compares with nothing.";
            inquiry->testify(out, {[why](std::size_t /*row*/) { return Reason{"Why insert?", {why}}; }});
        }
        return stored;
    }

    NodeContext& context_;
    const PlainLoadPlan& plan_;
    TargetOutput output_;
    /// Only where the run foresees.
    std::deque<UniqueCheck> checks_;
};

void translatePlainLoad(Translation& node, const PlainLoadPlan& plan) {
    using namespace sql;
    SqlRows rows = node.ownInput();
    if (plan.guardedFlag) {
        const Expr& flag = rows.columns[*plan.guardedFlag];
        node.failWhere(rows, node.flagIn(flag) != "insert",
                       concat({"The row is flagged ", quotedValue(flag), insertedAllTheSame}), "mode");
    }
    SqlRefusals refusals;
    const Exprs values = sqlOf(node, rows, plan.values, refusals);
    for (std::size_t at = 0; at < values.size(); ++at) {
        refusals.add(isRequired(plan.target.change.table.columns[plan.columns[at]]) && isNull(values[at]),
                     nullRefusal(plan.values.names()[at]));
    }
    rows.query = node.accept(rows, refusals, RejectedPort);
    node.output(OutPort, rows.in(rows.query, pick(rows.columns, plan.passed) + Exprs{node.asFlag("insert", false)}));
    finishTarget(node, plan.target, storedRows(node, plan.target),
                 {.rows = rows.query, .order = rows.order, .inserts = {{true, SqlChange::of(plan.columns, values)}}});
}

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
    plan.uniques = planUniqueChecks(binder, table, plan.values, plan.columns);
    Schema out = pick(input, plan.passed);
    out.fields.push_back({flagColumnName, {Kind::Text}});
    binder.output(OutPort, out);
    binder.plan<PlainLoad>(std::move(plan), translatePlainLoad);
}

} // namespace mw
