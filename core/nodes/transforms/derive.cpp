// derive: adds or replaces columns, each the value of an expression.
#include "core/base/text.h"
#include "core/engine/operator.h"
#include "core/nodes/shared/expressions.h"
#include "core/nodes/shared/pairs.h"

#include <algorithm>

namespace mw {
namespace {

enum Port { Out, Rejected };

class Derive : public Operator {
public:
    Derive(NodeContext& /*context*/, const std::vector<Formula>& formulas) : formulas_(formulas) {}

    std::vector<Step> steps(std::size_t /*input*/) override {
        return {Step::parallel([this](Work& work) {
            Batch& out = work.outputs[Out] = work.input->slice(0, work.input->rows);
            Refusals refusals;
            for (const Formula& formula : formulas_) {
                formula.apply(out, refusals);
            }
            if (!refusals.empty()) {
                work.outputs[Rejected] = refusals.rejected(*work.input);
                out = out.take(refusals.others(out.rows));
            }
        })};
    }

private:
    const std::vector<Formula>& formulas_;
};

void translateDerive(Translation& node, const std::vector<Formula>& formulas) {
    const SqlRows& input = node.ownInput();
    TermSql terms(node, input.query);
    SqlRows rows = input;
    for (const Formula& formula : formulas) {
        formula.apply(terms, rows, node.outputSchema(Out));
    }
    node.output(Out, rows.in(node.accept(input.in(terms.query()), terms.refusals(), Rejected)));
}

void bindDerive(Binder& binder) {
    Schema out = binder.side(Side::Input);
    std::vector<Formula> formulas = bindFormulas(binder, out);
    binder.stopIfFaulty();
    binder.output(Out, out);
    binder.output(Rejected, rejectedSchema(binder.side(Side::Input)));
    binder.plan<Derive>(std::move(formulas), translateDerive);
}

std::string caption(const Node& node) {
    std::vector<std::string> names;
    std::ranges::transform(entriesOf(node, formulasSetting({})), std::back_inserter(names), &Entry::name);
    return names.empty() ? "No columns yet" : "Derive " + joined(names);
}

} // namespace

NodeType derive() {
    SettingSpec columns =
        formulasSetting("Add a column for each value. It sees the ones before it, and replaces any of its name.");
    columns.required = true;
    return {
        .name = "derive",
        .title = "Derive",
        .summary = "Adds or replaces columns, by expressions",
        .icon = "calculator",
        .aliases = {"Derived Column", "Expression", "Data Conversion", "Update Strategy", "Character Map", "formula",
                    "calculate"},
        .inputs = {{"input"}},
        .outputs = {{defaultPort}, {rejectedPort}},
        .settings = {columns},
        .caption = caption,
        .bind = bindDerive,
    };
}

} // namespace mw
