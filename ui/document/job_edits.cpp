// The changes that the designer makes to a job.
#include "ui/document/job_edits.h"

#include "core/nodes/node_types.h"

#include <algorithm>
#include <climits>
#include <map>

namespace mw {
namespace {

using Renames = std::map<std::string, std::string>;

void renameConnectionUses(Node& node, const Renames& renames) {
    for (const SettingSpec& spec : typeOf(node).settings) {
        const auto rename = renames.find(node.settings[spec.name].text());
        if (spec.kind == SettingKind::Connection && rename != renames.end()) {
            node.settings.set(spec.name, rename->second);
        }
    }
}

Setting withConnectionRenamed(Setting parameter, const Renames& renames) {
    if (const auto rename = renames.find(parameter["connection"].text()); rename != renames.end()) {
        parameter.set("connection", rename->second);
    }
    return parameter;
}

bool mentions(const Setting& setting, const std::string& text) {
    return setting.text().find(text) != std::string::npos ||
           std::ranges::any_of(setting.items(), [&](const Setting& item) { return mentions(item, text); }) ||
           std::ranges::any_of(setting.members(), [&](const auto& member) { return mentions(member.second, text); });
}

bool usesParameter(const Job& job, const std::string& name) {
    const auto uses = [&](const Setting& settings) {
        return mentions(settings, "${" + name + "}") || mentions(settings, ":" + name);
    };
    return uses(job.connections) || uses(job.parameters) || std::ranges::any_of(job.nodes, uses, &Node::settings);
}

std::optional<Socket> socketOf(const Job& job, const Link& link) {
    const Node* node = job.find(link.node);
    for (const Socket& socket : node ? socketsOf(*node) : std::vector<Socket>()) {
        if (socket.name == link.input) {
            return socket;
        }
    }
    return {};
}

/// Takes out the input's wire at `place`, or puts one there, or both.
void spliceWires(Node& node, const InputSpec& input, std::size_t place, bool removes,
                 const std::optional<Wire>& added) {
    std::vector<Setting> wires;
    for (const Wire& wire : node.wires(input.name)) {
        wires.emplace_back(wire.text());
    }
    auto at = wires.begin() + static_cast<std::ptrdiff_t>(std::min(place, wires.size()));
    at = removes && at != wires.end() ? wires.erase(at) : at;
    if (added) {
        wires.insert(at, added->text());
    }
    if (wires.empty()) {
        node.settings.remove(input.name);
    } else {
        node.settings.set(input.name, input.isList ? Setting::list(wires) : wires.front());
    }
}

} // namespace

const NodeType& typeOf(const Node& node) {
    static const NodeType unknown{.title = "Unknown node",
                                  .summary = "This version of Mapwright has no such type of node.",
                                  .icon = "question-lg"};
    const NodeType* type = findType(nodeTypes(), node.type);
    return type ? *type : unknown;
}

std::vector<std::string> portsOf(const Job& job, const Node& node) {
    return portsOf(linksOf(job), node);
}

std::vector<std::string> portsOf(const std::vector<Link>& links, const Node& node) {
    const NodeType& type = typeOf(node);
    std::vector<std::string> ports;
    for (const OutputSpec& output : type.outputsOf(node)) {
        if (!output.onlyWhen || holds(*output.onlyWhen, type.settings, node.settings)) {
            ports.push_back(output.name);
        }
    }
    for (const Link& link : links) {
        if (link.from.node == node.id && std::ranges::count(ports, link.from.port) == 0) {
            ports.push_back(link.from.port);
        }
    }
    return ports;
}

std::vector<Socket> socketsOf(const Node& node) {
    std::vector<Socket> sockets;
    for (const InputSpec& input : typeOf(node).inputs) {
        const std::vector<Wire> wires = node.wires(input.name);
        for (std::size_t place = 0; place <= (input.isList ? wires.size() : 0); ++place) {
            sockets.push_back({input.isList ? input.name + ' ' + std::to_string(place + 1) : input.name, &input, place,
                               place < wires.size() ? std::optional(wires[place]) : std::nullopt});
        }
    }
    return sockets;
}

std::vector<Link> linksOf(const Job& job) {
    std::vector<Link> links;
    for (const Node& node : job.nodes) {
        for (const Socket& socket : socketsOf(node)) {
            if (socket.wire && job.find(socket.wire->node)) {
                links.push_back({*socket.wire, node.id, socket.name});
            }
        }
    }
    return links;
}

NodeIds downstreamOf(const Job& job, const std::string& id) {
    return downstreamOfAll(job, {id});
}

NodeIds downstreamOfAll(const Job& job, NodeIds ids) {
    const std::vector<Link> links = ids.empty() ? std::vector<Link>() : linksOf(job);
    for (std::size_t known = 0; std::exchange(known, ids.size()) < ids.size();) {
        for (const Link& link : links) {
            if (ids.contains(link.from.node)) {
                ids.insert(link.node);
            }
        }
    }
    return ids;
}

bool holdsExpressions(const SettingSpec& spec) {
    return spec.kind == SettingKind::Expression || spec.kind == SettingKind::Expressions;
}

void changeSettings(Setting& settings, const SettingSpecs& specs, const std::vector<Setting::Member>& edits) {
    const Setting before = settings;
    for (const auto& [name, value] : edits) {
        if (value.isNull()) {
            settings.remove(name);
        } else {
            settings.set(name, value);
        }
    }
    for (const SettingSpec& spec : specs) {
        if (applies(spec, specs, before) && !applies(spec, specs, settings)) {
            settings.remove(spec.name);
        }
    }
}

std::string addNode(Job& job, Node node) {
    node.id = job.freeId(node.id);
    return job.nodes.emplace_back(std::move(node)).id;
}

void removeNodes(Job& job, const NodeIds& ids) {
    std::vector<Link> links = linksOf(job);
    std::erase_if(links, [&](const Link& link) { return !ids.contains(link.from.node); });
    removeLinks(job, links);
    std::erase_if(job.nodes, [&](const Node& node) { return ids.contains(node.id); });
}

bool makesLoop(const Job& job, const Link& link) {
    return downstreamOf(job, link.node).contains(link.from.node);
}

void addLink(Job& job, const Link& link) {
    if (const auto socket = socketOf(job, link)) {
        spliceWires(*job.find(link.node), *socket->input, socket->place, true, link.from);
    }
}

void removeLinks(Job& job, const std::vector<Link>& links) {
    for (Node& node : job.nodes) {
        // From the last, so that the places of those still to go do not shift.
        for (auto sockets = socketsOf(node); !sockets.empty(); sockets.pop_back()) {
            const Socket& last = sockets.back();
            if (last.wire && std::ranges::count(links, Link{*last.wire, node.id, last.name}) > 0) {
                spliceWires(node, *last.input, last.place, true, {});
            }
        }
    }
}

void moveLink(Job& job, const Link& from, const Link& to) {
    const auto source = socketOf(job, from);
    const auto target = socketOf(job, to);
    removeLinks(job, {from});
    if (source && target) {
        const bool reorders = from.node == to.node && source->input == target->input;
        spliceWires(*job.find(to.node), *target->input, target->place, !reorders, to.from);
    }
}

bool hasPort(const Node& node, const std::string& port) {
    return std::ranges::count(typeOf(node).outputsOf(node), port, &OutputSpec::name) > 0;
}

void followPort(Job& job, const Wire& port, const std::optional<std::string>& renamed) {
    const Node* node = job.find(port.node);
    if (node == nullptr || typeOf(*node).namedOutputs == nullptr || hasPort(*node, port.port)) {
        return;
    }
    std::vector<Link> links = linksOf(job);
    std::erase_if(links, [&](const Link& link) { return link.from != port; });
    if (!renamed) {
        removeLinks(job, links);
        return;
    }
    for (const Link& link : links) {
        addLink(job, {{port.node, *renamed}, link.node, link.input});
    }
}

bool canSplice(const NodeType& type) {
    return !type.inputs.empty() && !type.outputs.empty();
}

void splice(Job& job, const std::string& id, const Link& link) {
    const Node& node = *job.find(id);
    addLink(job, {link.from, id, socketsOf(node).front().name});
    addLink(job, {{id, typeOf(node).outputsOf(node).front().name}, link.node, link.input});
}

std::string freeName(const Setting& object, const std::string& wanted) {
    std::string name = wanted;
    for (int number = 2; object.has(name); ++number) {
        name = wanted + std::to_string(number);
    }
    return name;
}

std::set<std::string> connectionsInUse(const Job& job) {
    std::set<std::string> names;
    for (const auto& [name, value] : job.parameters.members()) {
        names.insert(value["connection"].text());
    }
    for (const Node& node : job.nodes) {
        for (const SettingSpec& spec : typeOf(node).settings) {
            if (spec.kind == SettingKind::Connection) {
                names.insert(node.settings[spec.name].text());
            }
        }
    }
    std::erase_if(names, [&](const std::string& name) { return !job.connections.has(name); });
    return names;
}

std::string ensureConnection(Job& job, const std::string& wantedName, const Setting& settings) {
    const auto& connections = job.connections.members();
    const auto same = std::ranges::find(connections, settings, &Setting::Member::second);
    return same != connections.end() ? same->first : addConnection(job, wantedName, settings);
}

std::string addConnection(Job& job, const std::string& wantedName, const Setting& settings) {
    std::string name = freeName(job.connections, wantedName);
    job.connections.set(name, settings);
    return name;
}

void renameConnection(Job& job, const std::string& from, const std::string& to) {
    std::vector<Setting::Member> connections = job.connections.members();
    for (auto& connection : connections) {
        if (connection.first == from) {
            connection.first = to;
        }
    }
    job.connections = Setting::object(connections);
    for (Node& node : job.nodes) {
        renameConnectionUses(node, {{from, to}});
    }
    for (const auto& [name, value] : std::vector(job.parameters.members())) {
        job.parameters.set(name, withConnectionRenamed(value, {{from, to}}));
    }
}

Setting sqliteConnection(const std::string& file) {
    Setting settings = Setting::object({{"driver", "sqlite"}});
    if (!file.empty()) {
        settings.set("database", file);
    }
    return settings;
}

Job excerpt(const Job& job, const NodeIds& ids) {
    Job part = job;
    NodeIds others;
    for (const Node& node : job.nodes) {
        if (!ids.contains(node.id)) {
            others.insert(node.id);
        }
    }
    removeNodes(part, others);
    // A connection may need a parameter, and that another connection.
    Job kept{.nodes = part.nodes};
    for (Job before; std::exchange(before, kept) != kept;) {
        part.parameters = kept.parameters;
        for (const std::string& name : connectionsInUse(part)) {
            kept.connections.set(name, job.connections[name]);
        }
        for (const auto& [name, value] : job.parameters.members()) {
            if (usesParameter(kept, name)) {
                kept.parameters.set(name, value);
            }
        }
    }
    return kept;
}

NodeIds insertExcerpt(Job& job, Job part, Position corner) {
    Renames connections;
    for (const auto& [name, settings] : part.connections.members()) {
        connections[name] = job.connections[name] == settings ? name : ensureConnection(job, name, settings);
    }
    for (const auto& [name, value] : part.parameters.members()) {
        if (!job.parameters.has(name)) {
            job.parameters.set(name, withConnectionRenamed(value, connections));
        }
    }
    Position origin{INT_MAX, INT_MAX};
    for (Node& node : part.nodes) {
        node.position = node.position.value_or(Position{});
        origin = {std::min(origin.x, node.position->x), std::min(origin.y, node.position->y)};
    }
    Renames newIds;
    NodeIds added;
    for (Node node : part.nodes) {
        node.position = {node.position->x - origin.x + corner.x, node.position->y - origin.y + corner.y};
        renameConnectionUses(node, connections);
        added.insert(newIds[node.id] = addNode(job, node));
    }
    for (const Link& link : linksOf(part)) {
        addLink(job, {{newIds[link.from.node], link.from.port}, newIds[link.node], link.input});
    }
    return added;
}

} // namespace mw
