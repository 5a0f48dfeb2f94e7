// The declaration of a kind of node: its names, ports and settings.
#pragma once

#include "core/job/job.h"
#include "core/job/setting_spec.h"

namespace mw {

class Binder;

enum class Category { Source, Lookup, Transform, Target };

struct InputSpec {
    std::string name;
    Side side = Side::Input;
    bool isOptional = false;
    /// It takes any number of wires, in order.
    bool isList = false;
};

struct OutputSpec {
    std::string name;
    /// Otherwise the port carries no rows, and the canvas shows it only while it is wired.
    std::optional<Condition> onlyWhen;
    /// Without a wire, its rows are dropped on purpose, and counted as such.
    bool isSiding = false;
    /// Its rows are those of the node's table, and not those that came in.
    bool isOfTable = false;
};

/// A further entry in the palette: the same type, set up for another purpose.
struct Preset {
    std::string title;
    std::string summary;
    std::string icon;
    std::vector<std::string> aliases;
    Setting settings;
};

struct NodeType {
    std::string name;
    std::string title;
    std::string summary;
    Category category = Category::Transform;
    /// The name of a Bootstrap icon.
    std::string icon;
    /// What SSIS and Informatica call it, for the palette's search.
    std::vector<std::string> aliases;
    std::vector<InputSpec> inputs;
    std::vector<OutputSpec> outputs;
    SettingSpecs settings;
    std::vector<Preset> presets;
    /// Settings that the inspector shows together as one sentence, each as {name}. May be empty.
    std::string sentence;
    /// The inspector lists the input's columns, each with a choice among the node's settings of the kind Pairs.
    bool hasRoles = false;
    /// A few words on what this node is set up to do, for its card.
    std::string (*caption)(const Node&) = nullptr;
    void (*bind)(Binder&) = nullptr;
    /// Ports that a node's settings name. They come before `outputs`.
    std::vector<OutputSpec> (*namedOutputs)(const Node&) = nullptr;

    std::vector<OutputSpec> outputsOf(const Node& node) const;
    /// For a source whose `path` has just been set to `file`: reads it, and gives the settings that it calls for.
    /// A null value removes its setting. Any thread; may throw a Failure.
    std::vector<Setting::Member> (*propose)(const std::string& file, const Setting& settings,
                                            const std::stop_token& stop) = nullptr;
};

using NodeTypes = std::vector<NodeType>;

const NodeType* findType(const NodeTypes& types, std::string_view name);
bool holds(const Condition& condition, const SettingSpecs& specs, const Setting& settings);

/// Whether the wire starts at a port that is OutputSpec::isOfTable.
bool carriesTable(const Wire& wire, const Job& job, const NodeTypes& types);
bool writesTable(const Node& node, const NodeTypes& types);
/// Every wire into the node, whatever its input.
std::vector<Wire> wiresInto(const Node& node, const NodeTypes& types);
/// The ids of `id` and of every node that its rows depend on.
std::vector<std::string> upstreamOf(const Job& job, std::string_view id, const NodeTypes& types);

} // namespace mw
