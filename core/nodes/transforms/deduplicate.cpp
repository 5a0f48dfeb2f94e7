// deduplicate: keeps one row of each key.
#include "core/base/text.h"
#include "core/engine/binder.h"
#include "core/engine/inquiry.h"
#include "core/engine/operator.h"
#include "core/keyed/key_index.h"
#include "core/nodes/parts/partitioning.h"
#include "core/nodes/shared/pairs.h"
#include "core/nodes/shared/settings.h"
#include "core/nodes/shared/sql_values.h"
#include "core/store/packed.h"
#include "core/store/spool.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw {
namespace {

enum Port { Out, Duplicates, Rejected };

struct DeduplicatePlan {
    Schema input;
    Projection keys;
    KeyRules rules;
    /// Empty, or the one column that orders a key's rows.
    Projection time;
    bool keepsLast = true;

    std::string lacksTime() const {
        return printable(time.names()[0]) + " is null, so the row has no place in its key's order";
    }
    /// Follows "The key ...".
    std::string isInDoubt() const {
        return fmt::format(" has different rows{}, and they come from a table, which has no order. Set order_by to a "
                           "column that says which is the later.",
                           time.empty() ? "" : " with the same " + time.names()[0]);
    }
};

class Deduplicate : public Operator {
public:
    Deduplicate(NodeContext& context, const DeduplicatePlan& plan)
        : context_(context), plan_(plan), timeType_(plan.time.empty() ? Type{Kind::Integer} : plan.time[0].to),
          waiting_(plan.input.types()) {}

    std::vector<Step> steps(std::size_t /*input*/) override {
        return {Step::parallel([this](Work& work) { work.keep(prepare(*work.input, work.outputs)); }),
                Step::ordered([this](Work& work) { compete(work.kept<Contenders>()); })};
    }

    void finish() override {
        std::vector<bool> isKept(waiting_.rows());
        for (KeyId key = 0; key < keys_.size(); ++key) {
            if (!doubts_.empty() && doubts_[key].isOpen) {
                throw Failure("The key " + describeKey(plan_.keys, keys_.key(key)) + plan_.isInDoubt(), "order_by");
            }
            isKept[winners_[key].row] = true;
        }
        context_.emit([&, page = std::size_t{0}, next = std::size_t{0}]() mutable -> Task {
            if (page == waiting_.pages()) {
                return {};
            }
            const std::size_t first = std::exchange(next, next + waiting_.rowsOn(page));
            return [&, first, at = page++](Outputs& outputs) {
                const Batch batch = waiting_.read(at);
                std::array<Selection, 2> rows;
                for (std::uint32_t row = 0; row < batch.rows; ++row) {
                    rows[isKept[first + row] ? Out : Duplicates].push_back(row);
                }
                outputs[Out] = batch.take(rows[Out]);
                outputs[Duplicates] = batch.take(rows[Duplicates]);
                for (const Port port : {Out, Duplicates}) {
                    if (Inquiry* inquiry = context_.inquiry(port)) {
                        inquiry->testify(outputs[port], {[this, first, port, places = rows[port]](std::size_t row) {
                                             return reasonFor(trail_[first + places[row]].key, port);
                                         }});
                    }
                }
            };
        });
    }

private:
    struct Contenders {
        Batch batch;
        Keys keys;
        Column times = nullptr;
        /// Each whole row, where the input has no order.
        Column wholes = nullptr;
        Spool::Page page;
    };

    struct Winner {
        Value time;
        std::int64_t row;
    };

    struct Doubt {
        Origin origin;
        std::uint64_t identity;
        bool isOpen;
    };

    struct Trace {
        Origin origin;
        KeyId key;
    };

    Reason reasonFor(KeyId key, Port port) const {
        const std::string which = fmt::format("the {} row of the key {}{}", plan_.keepsLast ? "last" : "first",
                                              describeKey(plan_.keys, keys_.key(key)),
                                              plan_.time.empty() ? "" : " by " + printable(plan_.time.names()[0]));
        if (port == Out) {
            return {"Why kept?", {"It is " + which + '.'}};
        }
        return {"Why a duplicate?",
                {fmt::format("It yields to {}, which is {}.", trail_[winners_[key].row].origin.text(), which)}};
    }

    Contenders prepare(const Batch& input, Outputs& outputs) const {
        Contenders rows{input};
        Arena& arena = rows.batch.newArena();
        Refusals refusals;
        rows.keys = makeKeys(input, plan_.keys, plan_.rules, arena, refusals);
        if (!plan_.rules.matchNulls) {
            refuseNullKeys(plan_.keys, rows.keys.columns, input.rows, refusals);
        }
        rows.times = plan_.time.empty() ? arena.filled(input.rows, Value::number(0))
                                        : plan_.time.apply(input, arena, refusals)[0];
        for (std::size_t row = 0; row < input.rows; ++row) {
            if (rows.times[row].isNull()) {
                refusals.add(row, plan_.lacksTime());
            }
        }
        if (!refusals.empty()) {
            outputs[Rejected] = refusals.rejected(input);
            return prepare(input.take(refusals.others(input.rows)), outputs);
        }
        rows.wholes = plan_.input.ordered ? nullptr : packRows(input.columns, waiting_.types(), input.rows, arena);
        rows.page = waiting_.pack(input);
        return rows;
    }

    void compete(Contenders& rows) {
        const Ordering order(timeType_);
        std::size_t known = keys_.size();
        const KeyIds ids = keys_.add(rows.keys);
        winners_.growTo(keys_.size());
        doubts_.growTo(rows.wholes != nullptr ? keys_.size() : 0);
        for (std::size_t row = 0; row < ids.size(); ++row) {
            winners_.prefetch(ids[std::min(row + prefetchDistance, ids.size() - 1)]);
            Winner& winner = winners_[ids[row]];
            if (isAsked_) {
                trail_.add({rows.batch.origin(row), ids[row]});
            }
            const Value time = rows.times[row];
            const bool isNew = ids[row] == known;
            known += isNew ? 1 : 0;
            const bool isTie = !isNew && order.equal(time, winner.time);
            const bool wins = isNew || (isTie ? plan_.keepsLast : order.less(winner.time, time) == plan_.keepsLast);
            if (rows.wholes != nullptr) {
                weigh(doubts_[ids[row]], {rows.batch.origin(row), hashBytes(rows.wholes[row].text()), false}, isTie,
                      wins);
            }
            if (wins) {
                winner = {isTie ? winner.time : times_.copy(time, timeType_),
                          waiting_.rows() + static_cast<std::int64_t>(row)};
            }
        }
        waiting_.add(std::move(rows.page));
    }

    static void weigh(Doubt& doubt, const Doubt& row, bool isTie, bool wins) {
        if (isTie && row.origin.isTiedWith(doubt.origin)) {
            doubt.isOpen = doubt.isOpen || row.identity != doubt.identity;
        } else if (wins) {
            doubt = row;
        }
    }

    NodeContext& context_;
    const DeduplicatePlan& plan_;
    Type timeType_;
    Spool waiting_;
    KeyIndex keys_;
    /// By key.
    LargeArray<Winner> winners_;
    LargeArray<Doubt> doubts_;
    Arena times_;
    const bool isAsked_ = context_.inquiry(Out) != nullptr || context_.inquiry(Duplicates) != nullptr;
    /// By row, if someone asks why.
    LargeArray<Trace> trail_;
};

std::unique_ptr<Operator> startDeduplicate(NodeContext& context, const DeduplicatePlan& plan) {
    return startKeyed(context,
                      {.keys = {&plan.keys}, .rules = plan.rules, .start = [&plan](NodeContext& own, Part& /*part*/) {
                           return std::make_unique<Deduplicate>(own, plan);
                       }});
}

void translateDeduplicate(Translation& node, const DeduplicatePlan& plan) {
    using namespace sql;
    SqlRows rows = node.ownInput();
    SqlRefusals refusals;
    const Exprs keys = sqlOf(node, rows, plan.keys, refusals);
    if (!plan.rules.matchNulls) {
        refuseNullKeys(plan.keys, keys, refusals);
    }
    const Exprs time = sqlOf(node, rows, plan.time, refusals);
    if (!time.empty()) {
        refusals.add(isNull(time[0]), plan.lacksTime());
    }
    Query ranked = node.from(node.accept(rows, refusals, Rejected), "ranked");
    const sql::SortKeys order = ascending(time) + rows.order;
    const Window window{loosened(keys, plan.rules), plan.keepsLast ? reversed(order) : order};
    const bool isUnique = hasUniqueKeys(rows, plan.keys, plan.rules);
    const Expr place = ranked.add("mw_place", isUnique ? 1 : rowNumber(window));
    if (!plan.input.ordered && !isUnique) {
        node.failWhere(ranked, ranked.add("mw_in_doubt", rivalsTheFirst(window, rows.ties + time, rows.columns)),
                       concat({"The key ", describeValues(plan.keys.names(), keys), plan.isInDoubt()}), "order_by");
    }
    node.output(Duplicates, rows.in(node.from(ranked, "duplicates").where(place != 1)));
    std::ranges::transform(plan.keys.uses(), std::back_inserter(rows.uniqueBy.emplace_back()),
                           [](const ColumnUse& use) { return *use.column; });
    node.output(Out, rows.in(node.from(ranked).where(place == 1)));
}

void bindDeduplicate(Binder& binder) {
    DeduplicatePlan plan{.input = binder.side(Side::Input),
                         .rules = bindKeyRules(binder),
                         .keepsLast = binder.setting("keep") == "last"};
    for (const std::size_t column : bindColumnList(binder, "keys", true)) {
        plan.keys.add(ColumnUse::of(plan.input, column, plan.input[column].type));
    }
    if (const auto time = bindOrder(binder, "order_by", {})) {
        plan.time.add(*time);
    }
    binder.stopIfFaulty();
    binder.output(Out, plan.input);
    binder.output(Duplicates, plan.input);
    binder.output(Rejected, rejectedSchema(plan.input));
    planKeyed(binder, std::move(plan), startDeduplicate, translateDeduplicate);
}

} // namespace

NodeType deduplicate() {
    return {
        .name = "deduplicate",
        .title = "Deduplicate",
        .summary = "Keeps the last or the first row of each key",
        .icon = "files",
        .aliases = {"Remove duplicates", "Rank", "Sorter distinct", "Unique rows", "distinct", "latest"},
        .inputs = {{"input"}},
        .outputs = {{defaultPort}, {.name = "duplicates", .isSiding = true}, {rejectedPort}},
        .settings = SettingSpecs{{.name = "keys",
                                  .label = "Key",
                                  .kind = SettingKind::TextList,
                                  .help = "Rows that agree in these columns are duplicates.",
                                  .required = true,
                                  .from = Side::Input},
                                 orderBySetting(),
                                 {.name = "keep",
                                  .label = "Keep",
                                  .kind = SettingKind::Choice,
                                  .help = "The others go to the port duplicates.",
                                  .fallback = "last",
                                  .choices = {{"last", "Each key's last row"}, {"first", "Each key's first row"}}}} +
                    keyRuleSettings(),
        .caption = [](const Node& node) { return captionOnKeys("Deduplicate", node); },
        .bind = bindDeduplicate,
    };
}

} // namespace mw
