// A job as plain data. The designer edits it and the command line reads it; neither knows how a node works.
#pragma once

#include "core/base/setting.h"

#include <optional>

namespace mw {

inline constexpr const char* defaultPort = "out";
inline constexpr const char* rejectedPort = "rejected";

/// The port that a wire starts from.
struct Wire {
    std::string node;
    std::string port = defaultPort;

    /// From "node" or "node.port".
    static Wire parse(std::string_view text);
    /// Leaves out the default port.
    std::string text() const;
    bool operator==(const Wire&) const = default;
};

/// One entry of a setting that maps columns.
struct Pair {
    std::string from;
    std::string to;
    /// Stands in for `from`.
    std::optional<Setting> constant;

    bool operator==(const Pair&) const = default;
};

/// Entries that are not pairs are passed over; `check` reports them.
std::vector<Pair> readPairs(const Setting& list);
/// Each pair in its shortest form.
Setting writePairs(const std::vector<Pair>& pairs);

struct Position {
    int x = 0;
    int y = 0;

    bool operator==(const Position&) const = default;
};

struct Node {
    std::string id;
    std::string type;
    /// Everything else in the file's entry, right or wrong. A wire is the setting named after its input.
    Setting settings = Setting::object();
    std::optional<Position> position;

    /// The wires into one input: none, one, or for a list input several.
    std::vector<Wire> wires(std::string_view input) const;
    /// The setting `label`, or else the id.
    std::string label() const;
    bool operator==(const Node&) const = default;
};

struct Job {
    std::string name;
    /// From name to default value, or to {"connection", "query"}.
    Setting parameters = Setting::object();
    /// From name to that connection's settings.
    Setting connections = Setting::object();
    std::vector<Node> nodes;

    const Node* find(std::string_view id) const;
    Node* find(std::string_view id);
    /// `wanted` made into a valid id that no node has yet.
    std::string freeId(std::string_view wanted) const;
    bool operator==(const Job&) const = default;
};

} // namespace mw
