#include "core/engine/bind.h"

#include "core/base/text.h"
#include "core/engine/binder.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace mw {
namespace {

class JobBinder {
public:
    explicit JobBinder(Session& session)
        : session_(session), job_(session.request().job), types_(*session.request().types) {
        plan_.outline.faults = session.faults();
        std::ranges::copy(session.connections().faults(), std::back_inserter(plan_.outline.faults));
    }

    /// After the nodes that it depends on.
    void visit(const Node& node) {
        if (const auto start = std::ranges::find(path_, node.id); start != path_.end()) {
            reportLoop({start, path_.end()});
        }
        if (!visited_.insert(node.id).second) {
            return;
        }
        path_.push_back(node.id);
        for (const Wire& wire : wiresInto(node, types_)) {
            if (const Node* source = job_.find(wire.node)) {
                visit(*source);
            }
        }
        path_.pop_back();
        throwIfStopped(session_.request().stop);
        if (const NodeType* type = findType(types_, node.type)) {
            Binder(session_, plan_, destinations_, node, *type).bind();
        } else {
            std::vector<std::string> names(types_.size());
            std::ranges::transform(types_, names.begin(), &NodeType::name);
            plan_.outline.faults.push_back(
                {Fault::Kind::Job,
                 fmt::format("There is no node type {}. {}", quote(node.type), suggestion(node.type, names)), node.id,
                 "type"});
        }
    }

    Plan finish() {
        for (const Node& node : job_.nodes) {
            for (const Wire& wire : wiresInto(node, types_)) {
                if (const auto port = plan_.find(wire)) {
                    plan_.nodes[port->node].ports[port->port].isWired = true;
                }
            }
        }
        return std::move(plan_);
    }

private:
    void reportLoop(std::vector<std::string> ids) {
        ids.push_back(ids.front());
        std::ranges::reverse(ids);
        plan_.outline.faults.push_back(
            {Fault::Kind::Job, fmt::format("The wires make a loop: {}. Remove one of them.", joined(ids, " → ")),
             ids.front()});
    }

    Session& session_;
    const Job& job_;
    const NodeTypes& types_;
    Plan plan_;
    Destinations destinations_;
    std::set<std::string> visited_;
    std::vector<std::string> path_;
};

} // namespace

Plan bindJob(Session& session, const std::optional<std::string>& only) {
    JobBinder binder(session);
    for (const Node& node : session.request().job.nodes) {
        if (!only || node.id == only) {
            binder.visit(node);
        }
    }
    return binder.finish();
}

} // namespace mw
