// sort: orders the rows. Equal ones stay as they came, and nulls come last.
#include "core/base/text.h"
#include "core/engine/binder.h"
#include "core/engine/operator.h"
#include "core/engine/pushdown/translation.h"
#include "core/keyed/row_order.h"
#include "core/keyed/sorter.h"
#include "core/nodes/shared/pairs.h"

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
    Sort(NodeContext& context, const SortPlan& plan)
        : context_(context), plan_(plan), sorter_(context.mode().batchRows, context.mode().stop) {}

    std::vector<Step> steps(std::size_t /*input*/) override {
        std::vector steps{Step::parallel([this](Work& work) {
                              const Batch batch = work.state ? work.kept<Batch>() : *work.input;
                              Packed& packed = work.keep(Packed());
                              packed.rows = packWhole(batch, plan_.input.types(), packed.memory);
                              packed.keys = sortKeysOf(batch, plan_.keys, packed.memory);
                          }),
                          Step::ordered([this](Work& work) {
                              const Packed& packed = work.kept<Packed>();
                              sorter_.add(packed.keys, packed.rows, work.input->rows);
                          })};
        if (plan_.input.ranks == 0 && plan_.input.isFlaggedInOrder) {
            steps.insert(steps.begin(), Step::ordered([this](Work& work) { rankAsTheyCome(work.keep(*work.input)); }));
        }
        return steps;
    }

    void finish() override {
        context_.emit([this]() -> Task {
            Piece piece = sorter_.next();
            if (!piece) {
                return {};
            }
            if (plan_.input.ordered) {
                return [this, piece = std::move(piece)](Outputs& outputs) { outputs[Out] = batchOf(piece()); };
            }
            return [batch = withTiesNumbered(piece())](Outputs& outputs) { outputs[Out] = batch; };
        });
    }

private:
    struct Packed {
        Arena memory;
        Column rows = nullptr;
        Column keys = nullptr;
    };

    void rankAsTheyCome(Batch& batch) {
        Value* ranks = batch.newArena().column(batch.rows);
        std::generate_n(ranks, batch.rows, [this] { return Value::number(ranked_++); });
        batch.ranks = ranks;
    }

    Batch batchOf(const Records& records) const {
        return unpackWhole(records, 0, records.list.size(), plan_.input.size());
    }

    /// Rows that the sort leaves in no order get one origin.
    Batch withTiesNumbered(const Records& records) {
        Batch batch = batchOf(records);
        Value* origins = batch.newArena().column(batch.rows);
        for (std::size_t row = 0; row < batch.rows; ++row) {
            const std::string_view before = row == 0 ? last_.key : records.list[row - 1].key;
            ++last_.number;
            if (records.list[row].key != before || !batch.origin(row).isTiedWith(last_.given)) {
                last_.own = place_.origin(last_.number);
            }
            last_.given = batch.origin(row);
            origins[row] = last_.own;
        }
        last_.key = records.list.back().key;
        batch.origins = origins;
        return batch;
    }

    NodeContext& context_;
    const SortPlan& plan_;
    const Place place_{plan_.place, true};
    Sorter sorter_;
    std::int64_t ranked_ = 0;
    /// The row that left last, with the origin that it came with and its new one.
    struct {
        std::int64_t number = 0;
        std::string key;
        Origin given;
        Value own;
    } last_;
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
    out.ranks = out.ranks == 0 && out.isFlaggedInOrder ? pastAllRanks : out.ranks;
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
