// What a node type's `bind` works with: the node's settings and inputs, and a place to say what it makes of them.
#pragma once

#include "core/db/table.h"
#include "core/engine/plan.h"
#include "core/engine/session.h"

namespace mw {

/// Unwinds out of a node that cannot be bound any further. The fault that causes it is reported already.
class Unbindable : public std::exception {};

/// What the nodes bound so far will write.
struct Destinations {
    struct TableWriter {
        std::string node;
        /// The whole table as that node leaves it.
        PortRef rows;
        Table table;
    };

    /// By connection and table; the last writer of each.
    std::map<std::string, TableWriter> tables;
    /// From path to node.
    std::map<std::string, std::string> files;
};

class Binder {
public:
    Binder(Session& session, Plan& plan, Destinations& destinations, const Node& node, const NodeType& type);

    /// Resolves the wires, calls the type's `bind`, and adds the node to the plan.
    void bind();

    const Node& node() const { return node_; }
    Session& session() { return session_; }
    Destinations& destinations() { return destinations_; }
    /// Whether this node's rows depend on that one's.
    bool follows(const std::string& id) const;

    /// Or else its default. One that has a fault counts as not given.
    const Setting& setting(std::string_view name) const;
    bool has(std::string_view name) const { return !setting(name).isNull(); }
    bool isOn(std::string_view name) const { return setting(name).isTrue(); }
    /// With each ${name} replaced. Stops if it is not given.
    std::string text(const std::string& name) const;
    std::filesystem::path path(const std::string& name) const;
    /// The node's `connection`.
    Connections::Entry& connection();

    /// Stops if its columns are not known.
    const Schema& side(Side side) const;
    /// Of the wires into a list. Stops unless all are known.
    const std::vector<Schema>& listedInputs() const;
    /// Reports a column that is not there, with the one that was probably meant.
    std::optional<std::size_t> column(Side side, const std::string& name, const std::string& setting);

    void fault(const std::string& setting, std::string message, std::optional<Fix> fix = {});
    void fault(Fault fault);
    /// Keeps the job from running, but not the designer from previewing this node.
    void faultOfRuns(const std::string& setting, std::string message);
    void warn(const std::string& setting, std::string message, std::optional<Fix> fix = {});
    void stopIfFaulty() const;
    /// Runs `step`, and names `setting` in a Failure that names none.
    template <typename Action>
    auto blaming(const std::string& setting, const Action& step) const {
        try {
            return step();
        } catch (const Failure& failure) {
            Fault fault = failure.fault();
            fault.setting = fault.setting.empty() ? setting : fault.setting;
            throw Failure(std::move(fault));
        }
    }

    NodeOutline& outline() { return outline_; }
    /// Of the nodes bound before this one.
    const Outline& earlier() const { return plan_.outline; }
    PlanNode& planned() { return planned_; }
    /// Ports are numbered as the type declares them.
    void output(std::size_t port, Schema schema);
    /// Takes the rows of a port before any other input.
    void readFirst(PortRef port) { planned_.inputs.insert(planned_.inputs.begin(), port); }
    /// Adds a source that works for this node alone.
    PortRef addHiddenSource(Schema schema, OperatorFactory start, std::optional<double> weight);
    /// Where this node's port will be, once no more hidden sources are added.
    PortRef ownPort(std::size_t port) const { return {plan_.nodes.size(), port}; }

    /// The operator is made from a NodeContext and the node's plan, which it shares with no one who changes it.
    template <typename NodeOperator, typename NodePlan>
    static OperatorFactory factory(NodePlan plan) {
        return [shared = std::make_shared<const NodePlan>(std::move(plan))](NodeContext& context) {
            return std::make_unique<NodeOperator>(context, *shared);
        };
    }

    /// Plans the node's operator and its SQL, which share the plan.
    template <typename NodeOperator, typename NodePlan, typename Translate>
    void plan(NodePlan plan, Translate translate) {
        const auto shared = std::make_shared<const NodePlan>(std::move(plan));
        planned_.start = [shared](NodeContext& context) { return std::make_unique<NodeOperator>(context, *shared); };
        planned_.translate = [shared, translate](Translation& node) { translate(node, *shared); };
    }

private:
    void checkSettings();
    void resolveWires();
    std::optional<PortRef> resolveWire(const std::string& input, const Setting& given);
    void takeColumns(const InputSpec& input, const std::optional<Schema>& schema);
    void add(Fault fault);

    Session& session_;
    Plan& plan_;
    Destinations& destinations_;
    const Node& node_;
    const NodeType& type_;
    std::vector<OutputSpec> outputs_;
    Setting settings_;
    NodeOutline outline_;
    PlanNode planned_;
    std::vector<Schema> listed_;
    /// A fault that leaves the node's columns in doubt.
    bool isFaulty_ = false;
    bool canRun_ = true;
};

} // namespace mw
