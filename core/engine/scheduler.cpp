// A node that makes rows drives a pipeline through every node downstream that is ready for them. Rows for a node
// that is still busy with an earlier input wait in a spool, so that branches can rejoin.
#include "core/engine/scheduler.h"

#include "core/engine/pipeline.h"
#include "core/engine/reuse.h"
#include "core/engine/tally.h"
#include "core/engine/threads.h"
#include "core/store/memory.h"
#include "core/store/spool.h"

#include <algorithm>
#include <atomic>
#include <deque>

namespace mw {
namespace {

/// Whoever watches has seen enough.
class Enough : public Stopped {};

/// The nodes are about to hold more than the memory allows.
class Outgrown : public Stopped {};

struct InputRef {
    std::size_t node;
    std::size_t input;
};

class Scheduler {
public:
    Scheduler(const Plan& plan, const Schedule& schedule, Reporter& reporter)
        : plan_(plan), schedule_(schedule), reporter_(reporter), isActive_(plan.nodes.size()) {
        const std::vector<std::size_t> wanted = wantedNodes();
        reuse_.emplace(plan, schedule, isActive_, reporter);
        tally_.emplace(plan, isActive_, schedule.watched, reporter);
        for (const std::size_t node : wanted) {
            if (const NodeReport* known = reuse_->knownReport(node)) {
                tally_->settle(node, *known);
            }
            isActive_[node] = reuse_->roleOf(node) != Reuse::Role::Idle;
            if (isActive_[node] && inputsOf(node).empty()) {
                sources_.push_back(node);
            }
        }
        for (std::size_t node = 0; node < plan.nodes.size(); ++node) {
            nodes_.emplace_back(*this, node);
            for (std::size_t input = 0; input < inputsOf(node).size(); ++input) {
                const PortRef from = plan.nodes[node].inputs[input];
                nodes_[from.node].consumers[from.port].push_back({node, input});
            }
        }
    }

    std::vector<Delivery> run() {
        for (RunningNode& node : nodes_) {
            if (isActive_[node.index]) {
                guarded(node.index, [&] {
                    node.op = reuse_->roleOf(node.index) == Reuse::Role::Replays ? reuse_->replayer(node.index, node)
                                                                                 : plan_.nodes[node.index].start(node);
                });
            }
        }
        // A source that awaits keys has its turn after all that its one consumer depends on.
        const auto turnOf = [&](std::size_t source) {
            const RunningNode& node = nodes_[source];
            return node.op && node.op->awaitsKeys() ? node.consumers[0][0].node : 0;
        };
        std::vector<std::size_t> order = sources_;
        std::ranges::stable_sort(order, {}, turnOf);
        for (const std::size_t source : order) {
            advance(source);
        }
        std::vector<Delivery> deliveries;
        for (const RunningNode& node : nodes_) {
            if (node.delivery.change || node.delivery.file || !node.delivery.marks.empty()) {
                deliveries.push_back(node.delivery);
            }
        }
        return deliveries;
    }

private:
    struct RunningNode : NodeContext, NodeHealth {
        struct Input {
            std::unique_ptr<Spool> waiting;
            bool hasEnded = false;
        };

        RunningNode(Scheduler& owner, std::size_t place)
            : scheduler(owner), index(place), inputs(owner.inputsOf(place).size()),
              consumers(owner.plan_.nodes[place].ports.size()), delivery{&owner.plan_.nodes[place]} {}

        const RunMode& mode() const override { return scheduler.schedule_.mode; }
        const Schema& inputSchema(std::size_t input) const override {
            const PortRef from = scheduler.plan_.nodes[index].inputs[input];
            return *scheduler.plan_.nodes[from.node].ports[from.port].schema;
        }
        std::vector<const Schema*> outputSchemas() const override {
            std::vector<const Schema*> schemas;
            for (const PlanPort& port : scheduler.plan_.nodes[index].ports) {
                schemas.push_back(port.schema ? &*port.schema : nullptr);
            }
            return schemas;
        }
        bool wants(std::size_t port) const override { return !consumers[port].empty() || isWatched(port); }
        bool wantsOldValues(std::size_t port) const override {
            return scheduler.schedule_.oldValues && isWatched(port);
        }
        Inquiry* inquiry(std::size_t port) const override { return isWatched(port) ? mode().inquiry : nullptr; }
        void foresee(Fault fault) override {
            fault.node = scheduler.plan_.nodes[index].id;
            scheduler.reporter_.add(std::move(fault));
        }
        Demand demand(std::size_t port) const override {
            return isWatched(port) ? Demand() : scheduler.demandOf(consumers[port]);
        }
        std::optional<std::string> rejecter() const override { return scheduler.rejecterOf(index); }
        void emit(const Feed& feed) override { scheduler.emit(index, feed); }
        void report(const std::function<void(NodeReport&)>& change) override {
            scheduler.tally_->change(index, change);
        }
        void setProgress(double share) override { progress = std::min(share, 1.0); }
        void deliver(std::shared_ptr<TableChange> change) override { delivery.change = std::move(change); }
        void deliver(std::shared_ptr<PendingFile> file) override { delivery.file = std::move(file); }
        void deliver(std::vector<Mark> marks) override { delivery.marks = std::move(marks); }
        const Spool* waitingRows(std::size_t port) const override {
            return scheduler.nodes_[consumers[port][0].node].inputs.back().waiting.get();
        }
        bool canReadAgain() const override {
            const std::size_t from = scheduler.plan_.nodes[index].inputs.back().node;
            const PlanNode& source = scheduler.plan_.nodes[from];
            return source.isQuickToReread && !source.files.empty() &&
                   scheduler.reuse_->roleOf(from) == Reuse::Role::Runs;
        }
        bool isWatched(std::size_t port) const { return scheduler.schedule_.watched == PortRef{index, port}; }

        Scheduler& scheduler;
        std::size_t index;
        std::vector<Input> inputs;
        /// By port.
        std::vector<std::vector<InputRef>> consumers;
        Delivery delivery;
        std::unique_ptr<Operator> op;
        /// The input that it takes now.
        std::size_t open = 0;
        bool isFinished = false;
        std::atomic<double> progress = 0;
    };

    /// A source that runs a second time, for one node alone. It has been counted already, and fails if its file has
    /// changed.
    struct Rereading : RunningNode {
        Rereading(Scheduler& owner, PortRef from, InputRef to)
            : RunningNode(owner, from.node), port(from.port), reader(to) {
            consumers = owner.nodes_[from.node].consumers;
        }

        void emit(const Feed& feed) override { scheduler.replay(feed, {index, port}, reader); }
        void report(const std::function<void(NodeReport&)>& /*change*/) override {}
        void foresee(Fault /*fault*/) override {}

        std::size_t port;
        InputRef reader;
    };

    /// They are listed as their rows are first needed, so that references come before the rows that meet them.
    std::vector<std::size_t> wantedNodes() {
        std::vector<std::size_t> wanted;
        if (schedule_.watched) {
            activate(schedule_.watched->node, wanted);
        }
        for (std::size_t node = plan_.nodes.size(); schedule_.runsEverything && node-- > 0;) {
            if (!plan_.nodes[node].isHidden) {
                activate(node, wanted);
            }
        }
        return wanted;
    }

    void activate(std::size_t node, std::vector<std::size_t>& wanted) {
        if (isActive_[node] || !plan_.nodes[node].start) {
            return;
        }
        isActive_[node] = true;
        for (const PortRef input : plan_.nodes[node].inputs) {
            activate(input.node, wanted);
        }
        wanted.push_back(node);
    }

    std::span<const PortRef> inputsOf(std::size_t node) const {
        return reuse_->roleOf(node) == Reuse::Role::Runs ? plan_.nodes[node].inputs : std::span<const PortRef>();
    }

    /// Takes the node as far as its inputs allow.
    void advance(std::size_t index) {
        RunningNode& node = nodes_[index];
        if (node.isFinished || node.hasFailed) {
            return;
        }
        guarded(index, [&] {
            for (; node.open < node.inputs.size(); ++node.open) {
                if (const auto waiting = std::move(node.inputs[node.open].waiting)) {
                    replay(feedOf(*waiting, 0), {index, 0}, {index, node.open});
                }
                if (!node.inputs[node.open].hasEnded || node.hasFailed) {
                    return;
                }
                node.op->finishInput(node.open);
                if (node.op->wantsInputAgain()) {
                    readAgain({index, node.open});
                }
            }
            node.op->finish();
            node.isFinished = !node.hasFailed;
        });
        if (node.isFinished) {
            close(node);
        }
    }

    void close(RunningNode& node) {
        node.op.reset();
        node.progress = 1;
        complain(node.index, tally_->finish(node.index));
        reuse_->keep(node.index);
        for (const auto& port : node.consumers) {
            for (const InputRef consumer : port) {
                nodes_[consumer.node].inputs[consumer.input].hasEnded = true;
            }
        }
        for (const auto& port : node.consumers) {
            for (const InputRef consumer : port) {
                advance(consumer.node);
            }
        }
    }

    void emit(std::size_t node, const Feed& feed) {
        std::vector<Leg> legs{legOf(node, {}, {}, true)};
        attachConsumers(legs);
        pump(feed, legs);
    }

    void replay(const Feed& feed, PortRef from, InputRef consumer) {
        std::vector<Leg> legs{legOf(from.node, {}, {}, false)};
        attach(legs, {0, from.port}, consumer);
        pump(feed, legs);
    }

    void readAgain(InputRef reader) {
        const PortRef from = plan_.nodes[reader.node].inputs[reader.input];
        Rereading again(*this, from, reader);
        plan_.nodes[from.node].start(again)->finish();
    }

    /// Of the last leg.
    void attachConsumers(std::vector<Leg>& legs) {
        const std::size_t leg = legs.size() - 1;
        const RunningNode& node = nodes_[legs[leg].node];
        for (std::size_t port = 0; port < node.consumers.size(); ++port) {
            if (auto steps = reuse_->recording({node.index, port}); !steps.empty()) {
                legs.push_back(legOf(node.index, {leg, port}, std::move(steps), false));
            }
            for (const InputRef consumer : node.consumers[port]) {
                attach(legs, {leg, port}, consumer);
            }
        }
    }

    void attach(std::vector<Leg>& legs, PortRef from, InputRef consumer) {
        RunningNode& node = nodes_[consumer.node];
        if (node.hasFailed) {
            return;
        }
        if (consumer.input == node.open) {
            legs.push_back(legOf(consumer.node, from, node.op->steps(consumer.input), true));
            attachConsumers(legs);
            return;
        }
        auto& waiting = node.inputs[consumer.input].waiting;
        if (!waiting) {
            waiting = std::make_unique<Spool>(node.inputSchema(consumer.input).types());
        }
        Spool* spool = waiting.get();
        legs.push_back(legOf(consumer.node, from,
                             {Step::parallel([spool](Work& work) { work.keep(spool->pack(*work.input)); }),
                              Step::ordered([spool](Work& work) { spool->add(std::move(work.kept<Spool::Page>())); })},
                             false));
    }

    Leg legOf(std::size_t node, PortRef from, std::vector<Step> steps, bool isCounted) {
        return {node, nodes_[node].consumers.size(), &nodes_[node], from, std::move(steps), isCounted};
    }

    void pump(const Feed& feed, const std::vector<Leg>& legs) {
        Pipeline{legs, schedule_.mode.stop,
                 [this](std::size_t node, const Outputs& outputs) { return tally_->count(node, outputs); },
                 [&](std::span<const LegResult> results) { settle(legs, results); }}
            .pump(feed);
    }

    void settle(const std::vector<Leg>& legs, std::span<const LegResult> results) {
        const Batch* watched = nullptr;
        for (std::size_t leg = 0; leg < legs.size(); ++leg) {
            const std::size_t node = legs[leg].node;
            const LegResult& part = results[leg];
            if (part.error && !nodes_[node].hasFailed) {
                fail(node, part.error);
            }
            if (legs[leg].isCounted && !nodes_[node].hasFailed) {
                complain(node, tally_->add(node, part.work.outputs, part.counts));
                if (schedule_.watched && schedule_.watched->node == node) {
                    watched = &part.work.outputs[schedule_.watched->port];
                }
            }
        }
        if (watched != nullptr && watched->rows > 0 && schedule_.onRows) {
            mayStartAgain_ = false;
            if (!reporter_.with([&](const Report& /*locked*/) { return schedule_.onRows(*watched); })) {
                throw Enough();
            }
        }
        const auto holdsMore = [&](const Leg& leg) {
            return leg.isCounted && &leg != legs.data() && plan_.nodes[leg.node].canSpill;
        };
        if (mayStartAgain_ && std::ranges::any_of(legs, holdsMore) && !memory::staysWithin(memory::tightShare)) {
            throw Outgrown();
        }
        reporter_.progress(progress());
    }

    template <typename Action>
    void guarded(std::size_t node, const Action& action) {
        try {
            action();
        } catch (...) {
            fail(node, std::current_exception());
        }
    }

    void fail(std::size_t node, const std::exception_ptr& error) {
        complain(node, faultFrom(error));
        abandon(node);
    }

    void complain(std::size_t node, std::optional<Fault> fault) {
        if (!fault) {
            return;
        }
        fault->node = fault->node.empty() ? plan_.nodes[node].id : fault->node;
        if (!schedule_.keepsGoing) {
            throw Failure(std::move(*fault));
        }
        reporter_.add(std::move(*fault));
    }

    void abandon(std::size_t node) {
        if (!nodes_[node].hasFailed.exchange(true)) {
            for (const auto& port : nodes_[node].consumers) {
                for (const InputRef consumer : port) {
                    abandon(consumer.node);
                }
            }
        }
    }

    Demand demandOf(const std::vector<InputRef>& consumers) const {
        Demand all{std::vector<std::size_t>(), true};
        for (const InputRef consumer : consumers) {
            const auto& op = nodes_[consumer.node].op;
            Demand demand = op ? op->demand(consumer.input) : Demand();
            if (consumers.size() == 1) {
                demand.inputWeight = plan_.weightBehind(plan_.nodes[consumer.node].inputs.back().node);
                return demand;
            }
            if (!demand.columns) {
                return {};
            }
            all.columns->insert(all.columns->end(), demand.columns->begin(), demand.columns->end());
            all.needsNoRows = all.needsNoRows && demand.needsNoRows;
        }
        return consumers.empty() ? Demand() : all;
    }

    std::optional<std::string> rejecterOf(std::size_t last) {
        std::vector<std::size_t> suspects = plan_.behind(plan_.nodes[last].inputs.back().node);
        suspects.push_back(last);
        const auto found = std::ranges::find_if(suspects, [&](std::size_t node) { return tally_->rejected(node) > 0; });
        return found == suspects.end() ? std::nullopt : std::optional(plan_.nodes[*found].id);
    }

    std::optional<double> progress() const {
        double done = 0;
        double all = 0;
        for (const std::size_t source : sources_) {
            const auto weight = plan_.nodes[source].weight;
            if (!weight && nodes_[source].progress < 1) {
                return std::nullopt;
            }
            done += weight.value_or(0) * nodes_[source].progress;
            all += weight.value_or(0);
        }
        return all > 0 ? std::optional(done / all) : std::nullopt;
    }

    const Plan& plan_;
    const Schedule& schedule_;
    Reporter& reporter_;
    std::vector<bool> isActive_;
    std::vector<std::size_t> sources_;
    std::optional<Reuse> reuse_;
    std::optional<Tally> tally_;
    std::deque<RunningNode> nodes_;
    /// Rows that a watcher has seen cannot be taken back.
    std::atomic<bool> mayStartAgain_ = !schedule_.mode.spills;
};

/// Holding everything in memory is much the faster way, so it is tried first. Nothing has been written when it fails.
std::vector<Delivery> runWithinMemory(const Plan& plan, const Schedule& schedule, Reporter& reporter) {
    const Report before = reporter.snapshot();
    try {
        return Scheduler(plan, schedule, reporter).run();
    } catch (const Outgrown&) {
        memory::trim();
    }
    reporter.with([&](Report& report) {
        report.nodes = before.nodes;
        report.faults = before.faults;
    });
    Schedule spilling = schedule;
    spilling.mode.spills = true;
    return Scheduler(plan, spilling, reporter).run();
}

} // namespace

Feed feedOf(const Spool& spool, std::size_t port) {
    return [&spool, port, page = std::size_t{0}]() mutable {
        return page == spool.pages() ? Task() : [&spool, port, at = page++](Outputs& outputs) {
            outputs[port] = spool.read(at);
        };
    };
}

std::vector<Delivery> execute(const Plan& plan, const Schedule& schedule, Reporter& reporter) {
    std::vector<Delivery> deliveries;
    withThreads(schedule.threads, [&] {
        try {
            deliveries = runWithinMemory(plan, schedule, reporter);
        } catch (const Enough&) {
            deliveries.clear();
        }
    });
    return deliveries;
}

} // namespace mw
