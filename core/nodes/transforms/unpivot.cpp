// unpivot: turns several columns into a row each.
#include "core/base/text.h"
#include "core/engine/binder.h"
#include "core/engine/operator.h"
#include "core/nodes/shared/pairs.h"
#include "core/nodes/shared/sql_values.h"
#include "core/values/spelling.h"

#include <algorithm>

namespace mw {
namespace {

enum Port { Out, Rejected };

struct UnpivotPlan {
    /// The listed columns, in the type that they have in common.
    Projection values;
    std::vector<std::size_t> passed;
    /// Where among those the name and the value go.
    std::size_t place = 0;
};

class Unpivot : public Operator {
public:
    Unpivot(NodeContext& context, const UnpivotPlan& plan) : context_(context), plan_(plan) {}

    std::vector<Step> steps(std::size_t /*input*/) override {
        return {Step::parallel([this](Work& work) { work.keep(prepare(*work.input, work.outputs)); }),
                Step::ordered([this](Work& work) { spread(work.kept<Wide>()); })};
    }

private:
    struct Wide {
        Batch passed;
        Columns values;
        std::vector<Value> names;
        Selection rows;
    };

    Wide prepare(const Batch& input, Outputs& outputs) const {
        Wide wide{input.pick(plan_.passed)};
        Arena& arena = wide.passed.newArena();
        Refusals refusals;
        wide.values = plan_.values.apply(input, arena, refusals);
        for (const std::string& name : plan_.values.names()) {
            wide.names.push_back(arena.text(name));
        }
        wide.rows = refusals.others(input.rows);
        outputs[Rejected] = refusals.rejected(input);
        return wide;
    }

    /// A wide batch becomes many, so that memory does not grow with the number of columns squared.
    void spread(const Wide& wide) {
        const std::size_t total = wide.rows.size() * wide.names.size();
        context_.emit([&, next = std::size_t{0}]() mutable -> Task {
            const std::size_t first = std::exchange(next, std::min(total, next + context_.mode().batchRows));
            if (first == total) {
                return {};
            }
            return [&, first, count = next - first](Outputs& outputs) { outputs[Out] = narrow(wide, first, count); };
        });
    }

    Batch narrow(const Wide& wide, std::size_t first, std::size_t count) const {
        const std::size_t width = wide.names.size();
        Selection rows(count);
        for (std::size_t at = 0; at < count; ++at) {
            rows[at] = wide.rows[(first + at) / width];
        }
        Batch out = wide.passed.take(rows);
        Arena& arena = out.newArena();
        Value* names = arena.column(count);
        Value* values = arena.column(count);
        for (std::size_t at = 0, column = first % width; at < count;
             ++at, column = column + 1 == width ? 0 : column + 1) {
            names[at] = wide.names[column];
            values[at] = wide.values[column][rows[at]];
        }
        out.columns.insert(out.columns.begin() + static_cast<std::ptrdiff_t>(plan_.place), {names, values});
        return out;
    }

    NodeContext& context_;
    const UnpivotPlan& plan_;
};

void translateUnpivot(Translation& node, const UnpivotPlan& plan) {
    using namespace sql;
    const SqlRows& input = node.ownInput();
    const Schema& out = node.outputSchema(Out);
    Exprs numbers;
    Exprs names;
    for (const std::string& name : plan.values.names()) {
        numbers.push_back(number(std::ssize(numbers)));
        names.emplace_back(name);
    }
    Query columns = node.unionOf(std::vector(names.size(), node.oneRow("one")), "columns");
    const Expr which = columns.unite("mw_column", numbers);
    SqlRefusals refusals;
    Exprs branches;
    for (const ColumnUse& use : plan.values.uses()) {
        branches.push_back(which == numbers[branches.size() / 2]);
        branches.push_back(passedOn(node, input, use, out[plan.place + 1].type, refusals));
    }
    SqlRows rows = input.in(node.from(node.accept(input, refusals, Rejected)).join(Join::Inner, columns),
                            pick(input.columns, plan.passed));
    rows.columns.insert(
        rows.columns.begin() + static_cast<std::ptrdiff_t>(plan.place),
        {columns.unite(out[plan.place].name, names), rows.query.add(out[plan.place + 1].name, cases(branches))});
    rows.order.push_back({which});
    rows.isNumbered = false;
    node.output(Out, rows);
}

/// Text, where the columns have no other type in common.
Field valueField(const Schema& listed) {
    std::optional<Type> type = listed[0].type;
    std::vector<std::shared_ptr<const Spelling>> spellings;
    for (const Field& field : listed.fields) {
        type = type ? commonType(*type, field.type) : type;
        spellings.push_back(field.spelling);
    }
    Field value{{}, type.value_or(Type{Kind::Text})};
    value.spelling = value.type.isTextual() ? Spelling::ofAll(spellings) : nullptr;
    return value;
}

void bindUnpivot(Binder& binder) {
    const Schema& input = binder.side(Side::Input);
    const std::vector<std::size_t> listed = bindColumnList(binder, "columns", true);
    binder.stopIfFaulty();
    Field value = valueField(pick(input, listed));
    value.name = binder.setting("value_to").text();
    UnpivotPlan plan{.place = std::ranges::min(listed)};
    for (const std::size_t column : listed) {
        plan.values.add(asItCame(ColumnUse::of(input, column, value.type)));
    }
    for (std::size_t column = 0; column < input.size(); ++column) {
        if (std::ranges::count(listed, column) == 0) {
            plan.passed.push_back(column);
        }
    }
    Schema out = pick(input, plan.passed);
    addField(binder, out, {binder.setting("name_to").text(), {Kind::Text}}, "name_to");
    addField(binder, out, value, "value_to");
    std::rotate(out.fields.begin() + static_cast<std::ptrdiff_t>(plan.place), out.fields.end() - 2, out.fields.end());
    binder.stopIfFaulty();
    binder.output(Out, out);
    binder.output(Rejected, rejectedSchema(input));
    binder.plan<Unpivot>(std::move(plan), translateUnpivot);
}

} // namespace

NodeType unpivot() {
    return {
        .name = "unpivot",
        .title = "Unpivot",
        .summary = "Turns several columns into a row each",
        .icon = "arrow-down-right-square",
        .aliases = {"Normalizer", "Row Normaliser", "melt", "transpose"},
        .inputs = {{"input"}},
        .outputs = {{defaultPort}, {rejectedPort}},
        .settings = {{.name = "columns",
                      .label = "Columns",
                      .kind = SettingKind::TextList,
                      .help = "Each gives a row, in this order.",
                      .required = true,
                      .from = Side::Input},
                     {.name = "name_to", .label = "Their names go to", .help = "A new column.", .fallback = "name"},
                     {.name = "value_to", .label = "Their values go to", .help = "A new column.", .fallback = "value"}},
        .caption =
            [](const Node& node) {
                return "Unpivot " + counted(std::ssize(node.settings["columns"].items()), "column");
            },
        .bind = bindUnpivot,
    };
}

} // namespace mw
