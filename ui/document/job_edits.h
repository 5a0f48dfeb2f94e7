// The changes that the designer makes to a job, as plain functions of plain data.
#pragma once

#include "core/job/node_type.h"

#include <set>

namespace mw {

using NodeIds = std::set<std::string>;

inline constexpr const char* tablePort = "table";
inline constexpr const char* changesPort = "changes";
inline constexpr const char* comparedPort = "compared";

/// Where one wire can end. An input that takes a list has one for each of its wires, and a spare: "input 1", "input 2".
struct Socket {
    std::string name;
    const InputSpec* input = nullptr;
    std::size_t place = 0;
    std::optional<Wire> wire;
};

/// A wire with both its ends.
struct Link {
    Wire from;
    std::string node;
    /// The name of a socket.
    std::string input;

    bool operator==(const Link&) const = default;
};

/// For a type that this version does not know, one with no ports or settings.
const NodeType& typeOf(const Node& node);
/// The ports that carry rows as the node is set up, and any others that are wired.
std::vector<std::string> portsOf(const Job& job, const Node& node);
/// The same, for many nodes of one job, given its `linksOf`.
std::vector<std::string> portsOf(const std::vector<Link>& links, const Node& node);
std::vector<Socket> socketsOf(const Node& node);
/// Leaves out wires from nodes that are not there.
std::vector<Link> linksOf(const Job& job);
/// The node, and every node that depends on its rows.
NodeIds downstreamOf(const Job& job, const std::string& id);
NodeIds downstreamOfAll(const Job& job, NodeIds ids);

bool holdsExpressions(const SettingSpec& spec);
/// A null value removes its setting. Settings that the edits leave without meaning go too.
void changeSettings(Setting& settings, const SettingSpecs& specs, const std::vector<Setting::Member>& edits);

/// Gives the node a free id, made from the one that it has, and returns that.
std::string addNode(Job& job, Node node);
void removeNodes(Job& job, const NodeIds& ids);

bool makesLoop(const Job& job, const Link& link);
/// Takes the place of any wire in that socket.
void addLink(Job& job, const Link& link);
/// The later wires of a list move up.
void removeLinks(Job& job, const std::vector<Link>& links);
/// Takes a wire to another socket. Within one list, that changes the order and replaces nothing.
void moveLink(Job& job, const Link& from, const Link& to);
bool hasPort(const Node& node, const std::string& port);
/// If an edit has taken away a port that a setting named, its wires go to `renamed`, or without one are removed.
void followPort(Job& job, const Wire& port, const std::optional<std::string>& renamed);
bool canSplice(const NodeType& type);
void splice(Job& job, const std::string& id, const Link& link);

/// `wanted`, with a number after it if `object` has a member of that name.
std::string freeName(const Setting& object, const std::string& wanted);
/// The connections that a node or a parameter names.
std::set<std::string> connectionsInUse(const Job& job);
/// Returns the name of a connection with these settings, which is added if the job has none.
std::string ensureConnection(Job& job, const std::string& wantedName, const Setting& settings);
/// Returns its name, which is `wantedName` if that is free.
std::string addConnection(Job& job, const std::string& wantedName, const Setting& settings);
void renameConnection(Job& job, const std::string& from, const std::string& to);
Setting sqliteConnection(const std::string& file = {});

/// The nodes, with the connections and parameters that they use, as a job of their own.
Job excerpt(const Job& job, const NodeIds& ids);
/// Adds an excerpt with its top left corner at `corner`, and returns the ids that its nodes got.
NodeIds insertExcerpt(Job& job, Job part, Position corner);

} // namespace mw
