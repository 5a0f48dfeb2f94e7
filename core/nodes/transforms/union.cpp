// union: the rows of several inputs, one after another, with their columns matched by name.
#include "core/base/text.h"
#include "core/engine/operator.h"
#include "core/nodes/shared/pairs.h"
#include "core/nodes/shared/sql_values.h"
#include "core/values/spelling.h"

#include <fmt/core.h>

namespace mw {
namespace {

enum Port { Out, Rejected };

struct UnionPlan {
    /// For each input, the output's columns; and the same as text, for a rejected row.
    std::vector<Projection> columns;
    std::vector<Projection> texts;
    /// For each input, what is added to its ranks; empty where no input has any.
    std::vector<Int128> firstRanks;
};

class Union : public Operator {
public:
    Union(NodeContext& /*context*/, const UnionPlan& plan) : plan_(plan) {}

    std::vector<Step> steps(std::size_t input) override {
        return {Step::parallel([this, input](Work& work) { pass(input, *work.input, work.outputs); })};
    }

private:
    void pass(std::size_t input, const Batch& batch, Outputs& outputs) const {
        Batch out = batch.pick({});
        Arena& arena = out.newArena();
        Refusals refusals;
        out.columns = plan_.columns[input].apply(batch, arena, refusals);
        out.ranks = plan_.firstRanks.empty() ? nullptr : ranksOf(input, batch, arena);
        if (refusals.empty()) {
            outputs[Out] = std::move(out);
            return;
        }
        outputs[Out] = out.take(refusals.others(out.rows));
        out.columns = plan_.texts[input].apply(batch, arena, refusals);
        outputs[Rejected] = refusals.rejected(out);
    }

    /// All of one input's rows apply before the next's. Rows of equal rank apply as they come.
    Column ranksOf(std::size_t input, const Batch& batch, Arena& arena) const {
        Value* ranks = arena.column(batch.rows);
        for (std::size_t row = 0; row < batch.rows; ++row) {
            ranks[row] =
                Value::number(plan_.firstRanks[input] + (batch.ranks != nullptr ? batch.ranks[row].number() : 0));
        }
        return ranks;
    }

    const UnionPlan& plan_;
};

void translateUnion(Translation& node, const UnionPlan& plan) {
    using namespace sql;
    const Schema& out = node.outputSchema(Out);
    std::vector<SqlRows> parts;
    std::vector<const Schema*> schemas;
    for (std::size_t at = 0; at < node.inputCount(); ++at) {
        const SqlRows& rows = node.input(at);
        SqlRefusals refusals;
        Exprs columns;
        for (const ColumnUse& use : plan.columns[at].uses()) {
            columns.push_back(passedOn(node, rows, use, out[columns.size()].type, refusals));
        }
        columns = columns + sqlOf(node, rows, plan.texts[at], refusals);
        columns.push_back(refusals.reason());
        parts.push_back(rows.in(rows.query, columns));
        schemas.push_back(&node.inputSchema(at));
    }
    const SqlRows all = node.appended(parts, schemas, out.names() + node.outputSchema(Rejected).names());
    const auto texts = all.columns.begin() + static_cast<std::ptrdiff_t>(out.size());
    SqlRefusals refusals;
    refusals.add(isKnown(all.columns.back()), all.columns.back());
    const Query accepted = node.accept(all.in(all.query, {texts, all.columns.end() - 1}), refusals, Rejected);
    node.output(Out, all.in(accepted, {all.columns.begin(), texts}));
}

Schema mergedSchema(Binder& binder, const std::vector<Schema>& inputs) {
    Schema out{.rejects = true};
    std::vector<std::vector<std::shared_ptr<const Spelling>>> spellings;
    for (const Schema& input : inputs) {
        out.ordered = out.ordered && input.ordered;
        out.ranks += input.ranks;
        out.isFlaggedInOrder = out.isFlaggedInOrder || input.isFlaggedInOrder;
        out.incremental = out.incremental || input.incremental;
        out.rejects = out.rejects && (input.rejects || !input.incremental);
        for (const Field& field : input.fields) {
            const std::size_t column = out.find(field.name).value_or(out.size());
            if (column == out.size()) {
                out.fields.push_back(field);
                spellings.emplace_back();
            }
            Field& merged = out.fields[column];
            const auto type = commonType(merged.type, field.type);
            if (!type) {
                binder.fault(
                    "input",
                    fmt::format("{} is {} in one input and {} in another. Give it one type in their sources' types.",
                                quote(field.name), merged.type.name(), field.type.name()));
            }
            merged.type = type.value_or(merged.type);
            merged.native = merged.native == field.native ? merged.native : "";
            spellings[column].push_back(field.spelling);
        }
    }
    for (std::size_t column = 0; column < out.size(); ++column) {
        out.fields[column].spelling = out[column].type.isTextual() ? Spelling::ofAll(spellings[column]) : nullptr;
    }
    out.ranks += out.ranks > 0 ? static_cast<std::int64_t>(inputs.size()) : 0;
    out.rejects = out.rejects && out.incremental;
    return out;
}

void bindUnion(Binder& binder) {
    const std::vector<Schema>& inputs = binder.listedInputs();
    const Schema out = binder.outline().sides[Side::Input] = mergedSchema(binder, inputs);
    binder.stopIfFaulty();
    UnionPlan plan;
    Int128 ranks = 0;
    Schema texts = out;
    for (const Schema& input : inputs) {
        if (out.ranks > 0) {
            plan.firstRanks.push_back(std::exchange(ranks, ranks + std::max<Int128>(input.ranks, 1)));
        }
        Projection& columns = plan.columns.emplace_back();
        Projection& asText = plan.texts.emplace_back();
        for (const Field& field : out.fields) {
            const auto column = input.find(field.name);
            ColumnUse use =
                column ? ColumnUse::of(input, *column, field.type) : ColumnUse{.from = field, .to = field.type};
            columns.add(asItCame(use));
            use.to = {Kind::Text};
            asText.add(use);
        }
    }
    for (Field& field : texts.fields) {
        field.type = {};
    }
    binder.output(Out, out);
    binder.output(Rejected, rejectedSchema(texts));
    binder.plan<Union>(std::move(plan), translateUnion);
}

} // namespace

NodeType unionOfInputs() {
    return {
        .name = "union",
        .title = "Union",
        .summary = "Passes on the rows of several inputs, one after another",
        .icon = "union",
        .aliases = {"Union All", "Union Transformation", "Merge", "append streams"},
        .inputs = {{.name = "input", .isList = true}},
        .outputs = {{defaultPort}, {rejectedPort}},
        .caption =
            [](const Node& node) {
                return "Union of " + counted(static_cast<std::int64_t>(node.wires("input").size()), "input");
            },
        .bind = bindUnion,
    };
}

} // namespace mw
