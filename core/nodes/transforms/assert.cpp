// assert: passes its rows on, or fails the run.
#include "core/base/text.h"
#include "core/engine/operator.h"
#include "core/nodes/shared/expressions.h"
#include "core/nodes/shared/pairs.h"

#include <fmt/core.h>

namespace mw {
namespace {

enum Port { Out, Rejected };

struct AssertPlan {
    std::optional<Expression> condition;
    std::optional<Expression> message;
    std::string conditionText;
    std::int64_t fewestRows = 0;

    std::string untrue() const { return quote(conditionText) + " is not true. Correct the row."; }
    /// What stands around the number of rows, where they are too few.
    std::pair<std::string, std::string> shortfall() const {
        const auto constant = message ? message->term().constant.value_or(Value()) : Value();
        return {(constant.isNull() || condition ? "" : printable(constant.text()) + ": ") + "The input has ",
                fmt::format(", and min_rows asks for {}. Check that the feed is complete.", grouped(fewestRows))};
    }
};

class Assert : public Operator {
public:
    Assert(NodeContext& /*context*/, const AssertPlan& plan) : plan_(plan) {}

    std::vector<Step> steps(std::size_t /*input*/) override {
        return {Step::parallel([this](Work& work) {
            const Batch& batch = *work.input;
            Refusals refusals;
            Selection failing = refusals.others(batch.rows);
            const Selection passing =
                plan_.condition ? plan_.condition->takeTrue(batch, failing, refusals) : std::exchange(failing, {});
            if (!failing.empty()) {
                failOn(batch.slice(failing[0], 1));
            }
            rows_ += std::ssize(passing);
            work.outputs[Out] = batch.take(passing);
            work.outputs[Rejected] = refusals.rejected(batch);
        })};
    }

    void finish() override {
        if (rows_ >= plan_.fewestRows) {
            return;
        }
        const auto [before, after] = plan_.shortfall();
        throw Failure(before + counted(rows_, "row") + after, "min_rows");
    }

private:
    [[noreturn]] void failOn(Batch row) const {
        Refusals ignored;
        const Value message = plan_.message ? plan_.message->evaluate(row, ignored)[0] : Value();
        throw Failure(row.origin(0).prefix() + (message.isNull() ? plan_.untrue() : printable(message.text())),
                      "condition");
    }

    const AssertPlan& plan_;
    std::atomic<std::int64_t> rows_ = 0;
};

void translateAssert(Translation& node, const AssertPlan& plan) {
    SqlRows rows = node.ownInput();
    TermSql terms(node, rows.query);
    const sql::Expr holds = plan.condition ? terms.valueOf(*plan.condition, rows.columns) : true;
    rows.query = node.accept(rows.in(terms.query()), terms.refusals(), Rejected);
    node.output(Out, rows);

    TermSql failing(node, node.from(rows.query, "untrue").where(!sql::isTrue(holds)), "message");
    const sql::Expr message = plan.message ? failing.valueOf(*plan.message, rows.columns) : sql::null(sql::textType);
    node.failWhere(rows.in(failing.query()), true, sql::coalesce({message, plan.untrue()}), "condition");
    if (plan.fewestRows > 0) {
        sql::Query total = node.oneRow("total");
        const sql::Expr count = total.add("mw_rows", node.countOf(rows.query));
        const auto [before, after] = plan.shortfall();
        node.failWhere(total, count < sql::number(plan.fewestRows),
                       sql::concat({before, sql::asText(count), sql::iif(count == 1, " row", " rows"), after}),
                       "min_rows");
    }
}

void bindAssert(Binder& binder) {
    const Schema& input = binder.side(Side::Input);
    AssertPlan plan{bindExpression(binder, "condition", Expression::Purpose::Condition),
                    bindExpression(binder, "message", Expression::Purpose::Message), binder.setting("condition").text(),
                    binder.has("min_rows") ? std::stoll(binder.setting("min_rows").text()) : 0};
    if (plan.conditionText.empty() && !binder.has("min_rows")) {
        binder.fault("condition", "Nothing is asserted. Give a condition, or min_rows.");
    }
    binder.stopIfFaulty();
    binder.output(Out, input);
    binder.output(Rejected, rejectedSchema(input));
    binder.plan<Assert>(std::move(plan), translateAssert);
}

std::string caption(const Node& node) {
    const std::string& fewest = node.settings["min_rows"].text();
    return captionOfExpression(node.settings["condition"],
                               fewest.empty() ? "No condition yet" : "At least " + fewest + " rows");
}

} // namespace

NodeType assertion() {
    return {
        .name = "assert",
        .title = "Assert",
        .summary = "Fails the run unless every row meets a condition",
        .icon = "shield-check",
        .aliases = {"ABORT", "Row Count", "check", "validate", "data quality"},
        .inputs = {{"input"}},
        .outputs = {{defaultPort}, {rejectedPort}},
        .settings = {{.name = "condition",
                      .label = "Every row must meet",
                      .kind = SettingKind::Expression,
                      .help = "A row for which it is false or null fails the run.",
                      .from = Side::Input},
                     {.name = "message",
                      .label = "Or else say",
                      .kind = SettingKind::Expression,
                      .help = "An expression on that row, such as 'No price for ' || id.",
                      .from = Side::Input},
                     {.name = "min_rows",
                      .label = "Fewest rows",
                      .kind = SettingKind::Count,
                      .help = "The run fails if fewer rows pass."}},
        .caption = caption,
        .bind = bindAssert,
    };
}

} // namespace mw
