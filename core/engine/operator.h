// What a node does to rows during a run, and what the engine offers it.
#pragma once

#include "core/engine/report.h"
#include "core/values/batch.h"

#include <functional>
#include <stop_token>

namespace mw {

class Inquiry;
class PendingFile;
class SourceCache;
class Spool;
struct KeyPlan;
struct Mark;
struct Schema;
struct TableChange;

/// A batch for each of the node's ports. One without rows is passed over.
using Outputs = std::vector<Batch>;

/// One batch on its way through one node.
struct Work {
    const Batch* input = nullptr;
    Outputs outputs;
    /// What one step leaves for the next.
    std::shared_ptr<void> state;

    template <typename State>
    State& keep(State value) {
        const auto kept = std::make_shared<State>(std::move(value));
        state = kept;
        return *kept;
    }
    template <typename State>
    State& kept() const {
        return *static_cast<State*>(state.get());
    }
};

struct Step {
    /// It meets the batches one at a time and in order. Otherwise any thread runs it, beside other batches.
    bool isOrdered = false;
    std::function<void(Work&)> run;

    static Step parallel(std::function<void(Work&)> run) { return {false, std::move(run)}; }
    static Step ordered(std::function<void(Work&)> run) { return {true, std::move(run)}; }
};

/// Makes one batch of output, on any thread.
using Task = std::function<void(Outputs&)>;
/// Hands out tasks one at a time and in order, and then an empty one.
using Feed = std::function<Task()>;

/// What a node needs of one of its inputs, so that a source can leave out the rest.
struct Demand {
    /// The others may be null. Absent for all.
    std::optional<std::vector<std::size_t>> columns;
    /// Not even how many there are.
    bool needsNoRows = false;
    /// If given, only the rows matter that have one of the keys in the node's last input.
    const KeyPlan* keys = nullptr;
    /// But any key that is there twice is a fault.
    bool needsUniqueKeys = false;
    /// And the greatest value of this column matters, whichever row has it.
    std::optional<std::size_t> greatestOf;
    /// The engine fills this in: PlanNode::weight of the source behind that last input, where it is known.
    std::optional<double> inputWeight;
    /// The node is being asked why, and may then need other keys too, to find near misses.
    Inquiry* inquiry = nullptr;
};

/// The inputs come one after another, each to its end: references first, the node's own rows last.
class Operator {
public:
    virtual ~Operator() = default;

    virtual Demand demand(std::size_t /*input*/) const { return {}; }
    /// A source that wants to start only once NodeContext::waitingRows are complete.
    virtual bool awaitsKeys() const { return false; }
    virtual std::vector<Step> steps(std::size_t /*input*/) { return {}; }
    virtual void finishInput(std::size_t /*input*/) {}
    /// Asked after the last input is finished, and only where NodeContext::canReadAgain. It then gets the same rows
    /// through its steps once more.
    virtual bool wantsInputAgain() const { return false; }
    /// After the last input. A source does all its work here.
    virtual void finish() {}
};

struct RunMode {
    std::size_t batchRows = 0;
    /// False in a preview and a dry run.
    bool writes = false;
    SourceCache* cache = nullptr;
    std::stop_token stop;
    /// Nodes also look for what only the writer would otherwise find, and gather troubles rather than stop at the
    /// first.
    bool foresees = false;
    /// About the rows of the watched port.
    Inquiry* inquiry = nullptr;
    /// Memory has run short, so keyed nodes keep their rows on disk, and work on a part of the keys at a time.
    bool spills = false;
};

class NodeContext {
public:
    virtual ~NodeContext() = default;

    virtual const RunMode& mode() const = 0;
    virtual const Schema& inputSchema(std::size_t input) const = 0;
    /// By port.
    virtual std::vector<const Schema*> outputSchemas() const = 0;
    /// Whether anything takes or watches the port's rows.
    virtual bool wants(std::size_t port) const = 0;
    /// Whether rows at the port should carry Batch::oldValues.
    virtual bool wantsOldValues(std::size_t port) const = 0;
    /// Null unless someone asks why the port's rows are as they are.
    virtual Inquiry* inquiry(std::size_t port) const = 0;
    /// What the nodes that take the port's rows need of them.
    virtual Demand demand(std::size_t port) const = 0;
    /// The last input of the one node that takes the port's rows; null if it has none.
    virtual const Spool* waitingRows(std::size_t port) const = 0;
    /// Whether its last input comes straight from a file, which is quicker to read again than a copy would be.
    virtual bool canReadAgain() const = 0;
    /// A node that has rejected rows: this one, or one on the way to its own rows.
    virtual std::optional<std::string> rejecter() const = 0;

    /// Sends rows downstream, and returns when they have all passed. From `finish` or an ordered step.
    virtual void emit(const Feed& feed) = 0;
    /// Changes the node's report, under the lock that guards it.
    virtual void report(const std::function<void(NodeReport&)>& change) = 0;
    /// Reports a fault that does not keep the node from going on. Only where RunMode::foresees.
    virtual void foresee(Fault fault) = 0;
    /// How much of a source has been read, from 0 to 1.
    virtual void setProgress(double share) = 0;

    virtual void deliver(std::shared_ptr<TableChange> change) = 0;
    virtual void deliver(std::shared_ptr<PendingFile> file) = 0;
    virtual void deliver(std::vector<Mark> marks) = 0;
};

} // namespace mw
