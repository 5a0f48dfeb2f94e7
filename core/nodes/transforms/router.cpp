#include "core/nodes/transforms/router.h"

#include "core/base/text.h"
#include "core/engine/inquiry.h"
#include "core/engine/operator.h"
#include "core/nodes/shared/pairs.h"
#include "core/values/print.h"

#include <fmt/core.h>

#include <set>

namespace mw {
namespace {

void gatherColumns(const Term& term, std::set<std::size_t>& columns) {
    if (term.form == Term::Form::Column) {
        columns.insert(term.place);
    }
    for (const TermPtr& argument : term.arguments) {
        gatherColumns(*argument, columns);
    }
}

struct RouterPlan {
    Schema input;
    std::vector<Expression> conditions;
};

class Router : public Operator {
public:
    Router(NodeContext& context, const RouterPlan& plan)
        : context_(context), input_(plan.input), conditions_(plan.conditions) {}

    std::vector<Step> steps(std::size_t /*input*/) override {
        return {Step::parallel([this](Work& work) {
            const Batch& batch = *work.input;
            Refusals refusals;
            Selection left = refusals.others(batch.rows);
            for (std::size_t port = 0; port < conditions_.size(); ++port) {
                work.outputs[port] = batch.take(conditions_[port].takeTrue(batch, left, refusals));
            }
            work.outputs[conditions_.size()] = batch.take(left);
            work.outputs.back() = refusals.rejected(batch);
            for (std::size_t port = 0; port <= conditions_.size(); ++port) {
                if (Inquiry* inquiry = context_.inquiry(port)) {
                    inquiry->testify(work.outputs[port], witness(inquiry->node, port, work.outputs[port]));
                }
            }
        })};
    }

private:
    Witness witness(const Node& node, std::size_t port, const Batch& rows) const {
        const auto& routes = node.settings["routes"].items();
        const bool isTaken = port < conditions_.size();
        std::string verdict = "No route's condition is true";
        if (const bool isFilter = node.settings.has("condition"); isFilter || isTaken) {
            verdict = fmt::format("The condition {} is {}",
                                  quote((isFilter ? node.settings : routes[port])["condition"].text()),
                                  isTaken ? "true" : "false or null");
        }
        std::set<std::size_t> columns;
        for (std::size_t at = 0; at < std::min(port + 1, conditions_.size()); ++at) {
            gatherColumns(conditions_[at].term(), columns);
        }
        return {[this, verdict, columns, rows](std::size_t row) {
            std::vector<std::string> values;
            for (const std::size_t place : columns) {
                values.push_back(
                    describeValues({&input_[place].name, 1}, {&input_[place].type, 1}, {&rows.columns[place][row], 1}));
            }
            return Reason{"Why this way?", {verdict + (values.empty() ? "" : " for ") + joined(values) + '.'}};
        }};
    }

    NodeContext& context_;
    const Schema& input_;
    const std::vector<Expression>& conditions_;
};

void translateRouter(Translation& node, const RouterPlan& plan) {
    const SqlRows& rows = node.ownInput();
    const std::size_t otherwise = plan.conditions.size();
    TermSql terms(node, rows.query, "tested");
    sql::Exprs branches;
    for (std::size_t port = 0; port < otherwise; ++port) {
        branches.push_back(terms.setAside(terms.valueOf(plan.conditions[port], rows.columns)));
        branches.emplace_back(static_cast<int>(port));
    }
    branches.emplace_back(static_cast<int>(otherwise));
    // One condition stays as it is, so that an index can serve it.
    sql::Query tested = otherwise == 1 ? terms.query() : node.from(terms.query(), "routed");
    const sql::Expr way = otherwise == 1 ? sql::Expr() : tested.add("mw_route", sql::cases(branches));
    const sql::Query accepted = node.accept(rows.in(tested), terms.refusals(), otherwise + 1);
    for (std::size_t port = 0; port <= otherwise; ++port) {
        const std::string& name = node.node().ports[port].name;
        const sql::Expr takes = way.isGiven() ? way == static_cast<int>(port)
                                : port == 0   ? branches[0]
                                              : !sql::isTrue(branches[0]);
        node.output(port, rows.in(node.from(accepted, name == defaultPort ? "" : name).where(takes)));
    }
}

} // namespace

void planRouter(Binder& binder, std::vector<Expression> conditions) {
    const Schema& input = binder.side(Side::Input);
    binder.stopIfFaulty();
    for (std::size_t port = 0; port <= conditions.size(); ++port) {
        binder.output(port, input);
    }
    binder.output(conditions.size() + 1, rejectedSchema(input));
    binder.plan<Router>(RouterPlan{input, std::move(conditions)}, translateRouter);
}

} // namespace mw
