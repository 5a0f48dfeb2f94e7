// The scheduler runs another plan: the sources outside the database feed one worker, which stages their rows and runs
// the SQL. Each pushed node then reports what that has shown, and fetches its rows if a file or a preview takes them.
#include "core/engine/pushdown/pushdown.h"

#include "core/engine/pushdown/sql_run.h"
#include "core/engine/session.h"

#include <algorithm>

namespace mw {
namespace {

struct Pushdown {
    Pushdown(const Plan& whole, Session& own, TranslationMode how)
        : plan(whole), session(own), mode(std::move(how)), workshop(*mode.home->workshop()),
          draft(translate(plan, session, mode)),
          printer(draft.printer(workshop.dialect(),
                                {[this](const std::string& name) { return workshop.workTable(name); }})) {
        checkPrintable(draft, printer);
        for (const SqlProgram::Stage& stage : draft.stages) {
            if (printer.isStored(*stage.table.relation())) {
                stages.push_back(&stage);
            }
        }
        std::ranges::sort(stages, {}, [](const auto* stage) { return std::pair(stage->port.node, stage->port.port); });
    }

    const Plan& plan;
    Session& session;
    TranslationMode mode;
    Workshop& workshop;
    /// Says what to stage. The SQL that runs is made afresh, from what is known of the staged rows.
    SqlProgram draft;
    sql::Printer printer;
    std::vector<const SqlProgram::Stage*> stages;
    RowNumbers numbers;
    std::optional<SqlRun> run;
};

class Worker : public Operator {
public:
    Worker(Pushdown& pushdown, Reporter& reporter) : pushdown_(pushdown), reporter_(reporter) {
        for (const SqlProgram::Stage* stage : pushdown.stages) {
            stagers_.emplace_back(pushdown.workshop, pushdown.printer, *stage, pushdown.numbers);
        }
    }

    Demand demand(std::size_t input) const override { return {stagers_[input].columnsRead()}; }
    std::vector<Step> steps(std::size_t input) override { return stagers_[input].steps(); }

    void finishInput(std::size_t input) override {
        const PortRef port = pushdown_.stages[input]->port;
        pushdown_.mode.filled[{port.node, port.port}] = stagers_[input].finish();
    }

    void finish() override {
        pushdown_.mode.isDue = true;
        pushdown_.run.emplace(pushdown_.plan, *pushdown_.mode.home,
                              translate(pushdown_.plan, pushdown_.session, pushdown_.mode), pushdown_.numbers);
        pushdown_.run->runSteps([this](double share) { reporter_.progress(share); });
    }

private:
    Pushdown& pushdown_;
    Reporter& reporter_;
    std::deque<Stager> stagers_;
};

class PushedNode : public Operator {
public:
    PushedNode(NodeContext& context, Pushdown& pushdown, std::size_t node)
        : context_(context), pushdown_(pushdown), node_(node) {}

    void finish() override {
        SqlRun& run = *pushdown_.run;
        const PlanNode& planned = pushdown_.plan.nodes[node_];
        for (std::size_t port = 0; port < planned.ports.size(); ++port) {
            if (context_.wants(port)) {
                run.emit({node_, port}, context_);
            }
        }
        const SqlOutcome& outcome = run.outcomeOf(node_);
        if (pushdown_.mode.counts) {
            context_.report([&](NodeReport& report) { settle(planned, outcome.report, report); });
        }
        context_.deliver(run.changeOf(node_));
        context_.deliver(outcome.marks);
    }

private:
    static void settle(const PlanNode& planned, const NodeReport& counted, NodeReport& report) {
        for (const PlanPort& port : planned.ports) {
            if (const auto known = counted.ports.find(port.name); known != counted.ports.end()) {
                report.ports[port.name] = known->second;
            } else if (planned.change && !port.isWired && port.name != defaultPort && port.name != rejectedPort) {
                report.ports.erase(port.name);
            }
        }
        report.unmatched = counted.unmatched;
        report.rejected = counted.rejected;
        report.dropped = counted.dropped;
        report.written = planned.change ? counted.written.value_or(Written()) : counted.written;
    }

    NodeContext& context_;
    Pushdown& pushdown_;
    std::size_t node_;
};

/// `places` gets each node's place in it.
Plan clientPlan(Pushdown& pushdown, Reporter& reporter, std::map<std::size_t, std::size_t>& places) {
    const Plan& plan = pushdown.plan;
    Plan client;
    const auto add = [&](std::size_t node) -> PlanNode& {
        places[node] = client.nodes.size();
        PlanNode& added = client.nodes.emplace_back(plan.nodes[node]);
        for (PortRef& input : added.inputs) {
            input.node = places.contains(input.node) ? places[input.node] : 0;
        }
        return added;
    };
    for (std::size_t node = 0; node < plan.nodes.size(); ++node) {
        if (isOutside(plan, node, pushdown.mode.home)) {
            add(node);
        }
    }
    PlanNode worker{.isHidden = true, .ports = {{{}, Schema()}}};
    worker.start = [&](NodeContext& /*context*/) { return std::make_unique<Worker>(pushdown, reporter); };
    for (const SqlProgram::Stage* stage : pushdown.stages) {
        worker.inputs.push_back({places.at(stage->port.node), stage->port.port});
    }
    const PortRef afterWork{client.nodes.size(), 0};
    client.nodes.push_back(std::move(worker));
    for (std::size_t node = 0; node < plan.nodes.size(); ++node) {
        if (places.contains(node) || plan.nodes[node].isHidden) {
            continue;
        }
        PlanNode& pushed = add(node);
        if (pushed.translate || pushdown.mode.watched) {
            pushed.inputs = {afterWork};
            pushed.ownInputs = 0;
            // The SQL has held it to its limit.
            pushed.maxRejects = *Limit::read(Setting::integer(std::numeric_limits<std::int64_t>::max()));
            pushed.start = [&pushdown, node](NodeContext& context) {
                return std::make_unique<PushedNode>(context, pushdown, node);
            };
        }
    }
    return client;
}

} // namespace

std::vector<Delivery> pushDown(const Plan& plan, Session& session, const Schedule& schedule, Reporter& reporter) {
    Pushdown pushdown(plan, session,
                      {.home = homeOf(session, true),
                       .writes = schedule.mode.writes,
                       .counts = schedule.runsEverything,
                       .watched = schedule.watched});
    std::map<std::size_t, std::size_t> places;
    const Plan client = clientPlan(pushdown, reporter, places);
    Schedule own{{schedule.mode.batchRows, schedule.mode.writes, nullptr, schedule.mode.stop}, schedule.threads};
    own.watched = schedule.watched ? std::optional(PortRef{places.at(schedule.watched->node), schedule.watched->port})
                                   : std::nullopt;
    own.runsEverything = schedule.runsEverything;
    own.onRows = schedule.onRows;
    std::vector<Delivery> deliveries = execute(client, own, reporter);
    for (Delivery& delivery : deliveries) {
        delivery.node = &plan.nodes[*plan.find(delivery.node->id)];
    }
    std::ranges::sort(deliveries, {}, &Delivery::node);
    reporter.with([&](Report& report) {
        std::ranges::sort(report.nodes, {}, [&](const NodeReport& node) { return plan.find(node.id); });
    });
    return deliveries;
}

} // namespace mw
