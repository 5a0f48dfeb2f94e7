// select: keeps, renames and reorders columns, and adds constants.
#include "core/base/text.h"
#include "core/engine/operator.h"
#include "core/nodes/shared/pairs.h"
#include "core/nodes/shared/sql_values.h"

namespace mw {
namespace {

enum Port { Out };

class Select : public Operator {
public:
    Select(NodeContext& /*context*/, const Projection& columns) : columns_(columns) {}

    Demand demand(std::size_t /*input*/) const override { return {columnsReadBy({&columns_})}; }

    std::vector<Step> steps(std::size_t /*input*/) override {
        return {Step::parallel([this](Work& work) {
            Batch& out = work.outputs[Out] = work.input->pick({});
            Refusals none;
            out.columns = columns_.apply(*work.input, out.newArena(), none);
        })};
    }

private:
    const Projection& columns_;
};

void translateSelect(Translation& node, const Projection& uses) {
    const SqlRows& rows = node.ownInput();
    const Schema& out = node.outputSchema(Out);
    SqlRefusals none;
    sql::Exprs columns;
    for (const ColumnUse& use : uses.uses()) {
        columns.push_back(passedOn(node, rows, use, out[columns.size()].type, none));
    }
    node.output(Out, rows.in(node.from(rows.query), columns));
}

void bindSelect(Binder& binder) {
    Schema out = pick(binder.side(Side::Input), {});
    Projection columns;
    for (const Pair& pair : readPairs(binder.setting("columns"))) {
        if (const auto use = bindFrom(binder, Side::Input, pair, "columns")) {
            Field field = use->from;
            field.name = pair.to;
            addField(binder, out, std::move(field), "columns");
            columns.add(asItCame(*use));
        }
    }
    if (binder.has("columns") && binder.setting("columns").items().empty()) {
        binder.fault("columns", "No column is kept. Choose some.");
    }
    binder.stopIfFaulty();
    binder.output(Out, out);
    binder.plan<Select>(std::move(columns), translateSelect);
}

} // namespace

NodeType selectColumns() {
    return {
        .name = "select",
        .title = "Select",
        .summary = "Keeps and renames columns, and adds constants",
        .icon = "layout-three-columns",
        .aliases = {"rename", "Copy Column", "Select values", "project", "constant"},
        .inputs = {{"input"}},
        .outputs = {{defaultPort}},
        .settings = {{.name = "columns",
                      .label = "Columns",
                      .kind = SettingKind::Pairs,
                      .help = "The columns to pass on, and their names.",
                      .required = true,
                      .from = Side::Input}},
        .caption =
            [](const Node& node) {
                return counted(static_cast<std::int64_t>(node.settings["columns"].items().size()), "column");
            },
        .bind = bindSelect,
    };
}

} // namespace mw
