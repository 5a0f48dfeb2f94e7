// sort: orders the rows. Equal ones stay as they came, and nulls come last.
#include "core/base/text.h"
#include "core/engine/binder.h"
#include "core/engine/operator.h"
#include "core/engine/pushdown/translation.h"
#include "core/keyed/row_order.h"
#include "core/nodes/shared/pairs.h"
#include "core/store/packed.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw {
namespace {

enum Port { Out };

struct SortPlan {
    Schema input;
    std::vector<SortKey> keys;
    /// Rows from a table are renumbered under this name, so that later nodes can tell which of them are still tied.
    std::string place;
};

class Sort : public Operator {
public:
    Sort(NodeContext& context, const SortPlan& plan) : context_(context), plan_(plan), types_(plan.input.types()) {
        types_.resize(types_.size() + 2, {Kind::Integer});
    }

    std::vector<Step> steps(std::size_t /*input*/) override {
        return {Step::parallel([this](Work& work) {
                    const Batch& batch = *work.input;
                    Packed& packed = work.keep(Packed());
                    const Column none = packed.memory.filled(batch.rows, {});
                    Columns columns = batch.columns;
                    columns.push_back(batch.origins != nullptr ? batch.origins : none);
                    columns.push_back(batch.ranks != nullptr ? batch.ranks : none);
                    packed.rows = packRows(columns, types_, batch.rows, packed.memory);
                    packed.keys = sortKeysOf(batch, plan_.keys, packed.memory);
                }),
                Step::ordered([this](Work& work) {
                    const Packed& packed = work.kept<Packed>();
                    for (std::size_t row = 0; row < work.input->rows; ++row) {
                        rows_.add(packed.rows[row].text());
                        keys_.add(packed.keys[row].text());
                    }
                })};
    }

    void finish() override {
        order_ = orderOf(keys_, context_.mode().stop);
        if (!plan_.input.ordered) {
            numberTies();
        }
        keys_ = {};
        context_.emit([this, next = std::size_t{0}]() mutable -> Task {
            const std::size_t first = std::exchange(next, std::min(order_.size(), next + context_.mode().batchRows));
            if (first == next) {
                return {};
            }
            return [this, first, count = next - first](Outputs& outputs) { outputs[Out] = gather(first, count); };
        });
    }

private:
    struct Packed {
        Arena memory;
        Column rows = nullptr;
        Column keys = nullptr;
    };

    /// Rows that the sort leaves in no order get one origin.
    void numberTies() {
        const Place place(plan_.place, true);
        const auto originAt = [&](std::size_t at) {
            return Origin(packed::cell(rows_[order_[at]], plan_.input.size()));
        };
        for (std::size_t at = 0; at < order_.size(); ++at) {
            const bool isTied =
                at > 0 && keys_[order_[at]] == keys_[order_[at - 1]] && originAt(at).isTiedWith(originAt(at - 1));
            origins_.add(isTied ? origins_[at - 1] : place.origin(static_cast<std::int64_t>(at) + 1));
        }
    }

    Batch gather(std::size_t first, std::size_t count) const {
        const std::span numbers(&order_[first], count);
        Batch batch;
        batch.rows = count;
        Arena& arena = batch.newArena();
        batch.columns = rows_.gather(numbers, types_.size(), arena);
        batch.origins = plan_.input.ordered ? batch.columns[plan_.input.size()] : &origins_[first];
        if (plan_.input.ranks > 0) {
            batch.ranks = batch.columns.back();
        } else if (plan_.input.isFlaggedInOrder) {
            Value* ranks = arena.column(count);
            std::ranges::transform(numbers, ranks, [](RowNumber number) { return Value::number(number); });
            batch.ranks = ranks;
        }
        batch.columns.resize(plan_.input.size());
        return batch;
    }

    NodeContext& context_;
    const SortPlan& plan_;
    /// Of the columns, the origin and the rank.
    std::vector<Type> types_;
    RowStore rows_;
    RowStore keys_;
    LargeArray<RowNumber> order_;
    LargeArray<Value> origins_;
};

/// No step sorts: the order goes with the rows to where it matters.
void translateSort(Translation& node, const SortPlan& plan) {
    const SqlRows& input = node.ownInput();
    SqlRows rows = input.in(node.from(input.query));
    rows.order.clear();
    for (const SortKey& key : plan.keys) {
        const sql::Expr value = rows.query.add(plan.input[key.column].name, input.columns[key.column]);
        if (value->form == sql::ExprNode::Form::Column) {
            rows.order.push_back({value, key.isDescending, sql::SortKey::Nulls::Last});
            rows.ties.push_back(value);
        }
    }
    rows.isNumbered = input.isNumbered && rows.order.empty();
    rows.order = rows.order + input.order;
    rows.ranks = plan.input.ranks == 0 && plan.input.isFlaggedInOrder ? input.order : input.ranks;
    node.output(Out, rows);
}

const std::string& columnOf(const Setting& key) {
    return (key.isText() ? key : key["column"]).text();
}

void bindSort(Binder& binder) {
    SortPlan plan{.input = binder.side(Side::Input), .place = binder.node().id + " row"};
    for (const Setting& key : binder.setting("by").items()) {
        if (const auto column = binder.column(Side::Input, columnOf(key), "by")) {
            plan.keys.push_back({*column, plan.input[*column].type, key["descending"].isTrue()});
            refuseUnorderable(binder, columnOf(key), plan.keys.back().type, "by");
        }
    }
    if (binder.has("by") && binder.setting("by").items().empty()) {
        binder.fault("by", "There is nothing to sort by. Choose a column.");
    }
    binder.stopIfFaulty();
    Schema out = plan.input;
    out.ranks = out.ranks == 0 && out.isFlaggedInOrder ? noRow : out.ranks;
    binder.output(Out, out);
    binder.plan<Sort>(std::move(plan), translateSort);
}

std::string caption(const Node& node) {
    std::vector<std::string> keys;
    for (const Setting& key : node.settings["by"].items()) {
        keys.push_back(columnOf(key) + (key["descending"].isTrue() ? " ↓" : ""));
    }
    return keys.empty() ? "Sort" : "Sort by " + joined(keys);
}

} // namespace

NodeType sort() {
    return {
        .name = "sort",
        .title = "Sort",
        .summary = "Orders the rows",
        .icon = "sort-down",
        .aliases = {"Sorter", "order by"},
        .inputs = {{"input"}},
        .outputs = {{defaultPort}},
        .settings = {{.name = "by",
                      .label = "Sort by",
                      .kind = SettingKind::SortKeys,
                      .help = "Equal rows stay as they came, and nulls come last.",
                      .required = true,
                      .from = Side::Input}},
        .caption = caption,
        .bind = bindSort,
    };
}

} // namespace mw
