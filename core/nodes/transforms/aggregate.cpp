// aggregate: one row for each group, in the order in which the groups first appear.
#include "core/base/text.h"
#include "core/engine/operator.h"
#include "core/nodes/parts/partitioning.h"
#include "core/nodes/shared/expressions.h"
#include "core/nodes/shared/pairs.h"
#include "core/nodes/shared/sql_values.h"
#include "core/nodes/transforms/accumulator.h"
#include "core/store/packed.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <ranges>

namespace mw {
namespace {

enum Port { Out, Rejected };

constexpr const char* wayOut = "Guard the expression with CASE or NULLIF, or use a derive after this node.";

struct AggregatePlan {
    Projection groupBy;
    std::vector<Formula> formulas;
    Place place;
};

class Aggregate : public Operator {
public:
    Aggregate(NodeContext& context, const AggregatePlan& plan) : context_(context), plan_(plan) {
        for (const Formula& formula : plan.formulas) {
            for (const Total& total : formula.value.totals()) {
                accumulators_.emplace_back(total);
            }
        }
    }

    std::vector<Step> steps(std::size_t /*input*/) override {
        return {Step::parallel([this](Work& work) { work.keep(prepare(*work.input, work.outputs)); }),
                Step::ordered([this](Work& work) {
                    const Addends& rows = work.kept<Addends>();
                    const KeyIds groups = plan_.groupBy.empty() ? KeyIds(rows.batch.rows) : groups_.add(rows.keys);
                    for (std::size_t at = 0; at < accumulators_.size(); ++at) {
                        accumulators_[at].add(groups, groupCount(), rows.values[at]);
                    }
                })};
    }

    void finish() override {
        context_.emit([this, next = std::size_t{0}]() mutable -> Task {
            const std::size_t first = std::exchange(next, std::min(groupCount(), next + context_.mode().batchRows));
            if (first == next) {
                return {};
            }
            return [this, first, count = next - first](Outputs& outputs) { outputs[Out] = rowsOf(first, count); };
        });
    }

private:
    struct Addends {
        Batch batch;
        Keys keys;
        /// By accumulator.
        Columns values;
    };

    /// With nothing to group by there is one group, even of no rows.
    std::size_t groupCount() const { return plan_.groupBy.empty() ? 1 : groups_.size(); }

    Addends prepare(const Batch& input, Outputs& outputs) const {
        Addends rows{input};
        Refusals refusals;
        for (const Formula& formula : plan_.formulas) {
            for (const Total& total : formula.value.totals()) {
                rows.values.push_back(formula.value.evaluate(total, rows.batch, refusals));
            }
        }
        if (!refusals.empty()) {
            outputs[Rejected] = refusals.rejected(input);
            return prepare(input.take(refusals.others(input.rows)), outputs);
        }
        if (!plan_.groupBy.empty()) {
            rows.keys = makeKeys(input, plan_.groupBy, {.matchNulls = true}, rows.batch.newArena(), refusals);
        }
        return rows;
    }

    Batch rowsOf(std::size_t first, std::size_t count) const {
        Batch batch;
        batch.rows = count;
        Arena& arena = batch.newArena();
        Value* keys = arena.filled(count, {});
        Value* origins = arena.column(count);
        for (std::size_t row = 0; row < count; ++row) {
            keys[row] = plan_.groupBy.empty() ? Value() : Value::text(groups_.key(static_cast<KeyId>(first + row)));
            origins[row] = plan_.place.origin(static_cast<std::int64_t>(first + row) + 1);
        }
        const Columns groups = batch.columns = unpackRows(keys, count, plan_.groupBy.size(), arena);
        batch.origins = origins;
        batch.ordinals = groups_.ordinalsOf(static_cast<KeyId>(first), count, arena);
        Refusals refusals;
        auto accumulator = accumulators_.begin();
        for (const Formula& formula : plan_.formulas) {
            Columns totals;
            while (totals.size() < formula.value.totals().size()) {
                totals.push_back((accumulator++)->results(first, count, arena, refusals));
            }
            formula.apply(batch, refusals, totals);
        }
        if (!refusals.empty()) {
            Batch failed = batch.pick({});
            failed.columns = groups;
            failed = refusals.rejected(failed);
            throw Failure(fmt::format("For {}, {}. {}",
                                      groups.empty()
                                          ? "all the rows"
                                          : "the group " + plan_.groupBy.describe(
                                                               {failed.columns.begin(), failed.columns.end() - 1}, 0),
                                      failed.columns.back()[0].text(), wayOut),
                          "columns");
        }
        return batch;
    }

    NodeContext& context_;
    const AggregatePlan& plan_;
    KeyIndex groups_;
    std::deque<Accumulator> accumulators_;
};

std::unique_ptr<Operator> startAggregate(NodeContext& context, const AggregatePlan& plan) {
    return startKeyed(context, {.keys = {&plan.groupBy},
                                .rules = {.matchNulls = true},
                                .place = &plan.place,
                                .start = [&plan](NodeContext& own, Part& /*part*/) {
                                    return std::make_unique<Aggregate>(own, plan);
                                }});
}

/// Where equal values could give different results, only the first of them counts.
bool countsFirstsOnly(const Total& total, bool isOrdered) {
    return total.kind == Total::Kind::Sum ? total.isDistinct
                                          : total.kind != Total::Kind::Count && isOrdered && total.type.isFreeDecimal();
}

sql::Expr totalSql(const Total& total, const sql::Expr& value, const sql::Expr& row) {
    using namespace sql;
    if (total.kind == Total::Kind::Count) {
        return value.isNeverNull() && !total.isDistinct
                   ? countRows()
                   : neverNull(call(total.isDistinct ? "count distinct" : "count({0})", integerType, {value}));
    }
    // A sum of floats depends on their order.
    return total.kind == Total::Kind::Sum
               ? call("sum", total.type, Exprs{value} + (total.type.kind == Kind::Float ? Exprs{row} : Exprs()))
           : total.kind == Total::Kind::Least ? minOf(value)
                                              : maxOf(value);
}

/// The groups, with their keys and then each total as columns.
SqlRows groupsSql(Translation& node, const AggregatePlan& plan) {
    using namespace sql;
    const SqlRows input = node.numbered(node.ownInput());
    const Expr row = input.order[0].value;
    TermSql terms(node, input.query, "addends");
    SqlRefusals none;
    Exprs keys = sqlOf(node, input, plan.groupBy, none);
    std::ranges::transform(keys, keys.begin(), [&](const Expr& key) { return terms.named(nameOf(key), key); });
    std::vector<std::pair<const Total*, Expr>> addends;
    for (const Formula& formula : plan.formulas) {
        for (const Total& total : formula.value.totals()) {
            addends.emplace_back(&total, terms.named("mw_addend", terms.valueOf(formula.value, total, input.columns)));
        }
    }
    const Query accepted = node.accept(input.in(terms.query()), terms.refusals(), Rejected);
    Query firsts = accepted;
    for (auto& [total, value] : addends) {
        if (countsFirstsOnly(*total, node.inputSchema(0).ordered)) {
            firsts = firsts.relation() == accepted.relation() ? node.from(accepted, "firsts") : firsts;
            value = firsts.add("mw_first", iif(rowNumber({keys + Exprs{value}, input.order}) == 1, value));
        }
    }
    SqlRows groups{node.from(firsts, "groups")};
    const auto varies = [](const Expr& key) { return key->form == ExprNode::Form::Column; };
    Exprs varying;
    std::ranges::copy_if(keys, std::back_inserter(varying), varies);
    const Exprs grouped = groups.query.groupBy(varying);
    for (auto next = grouped.begin(); const Expr& key : keys) {
        groups.columns.push_back(varies(key) ? *next++ : key);
    }
    for (const auto& [total, value] : addends) {
        groups.columns.push_back(groups.query.add("mw_total", totalSql(*total, value, row)));
    }
    const Expr first = groups.query.add("mw_row", call("min", integerType, {row}));
    groups.order = {{first}};
    groups.isNumbered = true;
    if (varying.empty() && !keys.empty()) {
        groups.query = node.from(groups.query, "met").where(isKnown(first));
    }
    return groups;
}

void translateAggregate(Translation& node, const AggregatePlan& plan) {
    SqlRows rows = groupsSql(node, plan);
    const sql::Exprs all = rows.columns;
    rows.columns.resize(plan.groupBy.size());
    const sql::Exprs keys = rows.columns;
    std::ranges::copy(std::views::iota(std::size_t{0}, keys.size()), std::back_inserter(rows.uniqueBy.emplace_back()));
    TermSql terms(node, rows.query);
    auto next = all.begin() + std::ssize(keys);
    for (const Formula& formula : plan.formulas) {
        const auto first = std::exchange(next, next + std::ssize(formula.value.totals()));
        formula.apply(terms, rows, node.outputSchema(Out), {first, next});
    }
    const sql::Expr which =
        keys.empty() ? "all the rows" : sql::concat({"the group ", describeValues(plan.groupBy.names(), keys)});
    node.failWhere(rows, terms.refusals().any(),
                   sql::concat({"For ", which, ", ", terms.refusals().reason(), ". ", wayOut}), "columns");
    node.output(Out, rows);
}

void bindAggregate(Binder& binder) {
    const Schema& input = binder.side(Side::Input);
    const std::vector<std::size_t> grouped = bindColumnList(binder, "group_by", false);
    AggregatePlan plan{.place = {binder.node().id + " group", input.ordered}};
    for (const std::size_t column : grouped) {
        plan.groupBy.add(ColumnUse::of(input, column, input[column].type));
    }
    Schema out{pick(input, grouped).fields, input.ordered};
    plan.formulas = bindFormulas(binder, out, &input);
    if (binder.setting("group_by").items().empty() && binder.setting("columns").items().empty()) {
        binder.fault("columns", "There would be no column. Choose some to group by, or add one such as count(*).");
    }
    if (input.incremental) {
        binder.fault("input", "These rows come from an incremental source, so the totals would be of only some rows, "
                              "and of some twice. Aggregate the loaded table instead.");
    }
    binder.stopIfFaulty();
    binder.output(Out, out);
    binder.output(Rejected, rejectedSchema(input));
    planKeyed(binder, std::move(plan), startAggregate, translateAggregate);
}

std::string caption(const Node& node) {
    std::vector<std::string> names;
    std::ranges::transform(node.settings["group_by"].items(), std::back_inserter(names), &Setting::text);
    return names.empty() ? "Totals of all rows" : "Totals by " + joined(names);
}

} // namespace

NodeType aggregate() {
    return {
        .name = "aggregate",
        .title = "Aggregate",
        .summary = "Gives one row of totals for each group",
        .icon = "collection",
        .aliases = {"Aggregator", "group by", "sum", "count", "totals"},
        .inputs = {{"input"}},
        .outputs = {{defaultPort}, {rejectedPort}},
        .settings = {{.name = "group_by",
                      .label = "Group by",
                      .kind = SettingKind::TextList,
                      .help = "Rows that agree in these columns are one group. Without any, all rows are.",
                      .from = Side::Input},
                     formulasSetting("Expressions with count, sum, avg, min and max. Each sees the ones before it.")},
        .caption = caption,
        .bind = bindAggregate,
    };
}

} // namespace mw
