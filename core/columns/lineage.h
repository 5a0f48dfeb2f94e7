// Where a column comes from: what it is called and how it is made at each node on its way.
#pragma once

#include "core/columns/made_columns.h"

#include <map>
#include <set>
#include <unordered_map>

namespace mw {

struct PortColumn {
    Wire port;
    std::string name;

    bool operator==(const PortColumn&) const = default;
};

struct LineageStep {
    enum class Kind { Read, Passed, Made, Written };

    PortColumn column;
    Kind kind = Kind::Made;
    /// In words, without a full stop.
    std::string how;
    /// The columns on the wires into the node that its value is made of.
    std::vector<PortColumn> from;
    /// What it is for in a target's table or file, such as "Key" or "History".
    std::string role;
};

/// Each step comes after those that it is made from, so the last is the column that was asked for.
using ColumnPath = std::vector<LineageStep>;

/// Keeps what it has worked out, for the next column. The job must outlive it, and not change.
class Lineage {
public:
    Lineage(const Job& job, const NodeTypes& types, OutlineOf outlineOf);

    ColumnPath trace(const PortColumn& column);
    /// Of a column in the table or file that a target writes.
    ColumnPath traceWritten(const Node& target, const std::string& name);
    /// The columns of that table or file. None if a fault hides them.
    std::vector<Field> written(const Node& target) const;

private:
    /// What a node's settings make and write, by the keys of the names.
    struct Index {
        std::vector<MadeColumn> made;
        std::vector<std::size_t> hashes;
        std::unordered_map<std::string, std::pair<const SettingSpec*, Pair>> written;
    };
    class NodeSteps;

    NodeSteps at(const Node& node);
    void follow(const LineageStep& step, ColumnPath& path, std::set<std::string>& seen);
    const LineageStep& stepOf(const PortColumn& column, const std::string& key);

    const Job& job_;
    const NodeTypes& types_;
    OutlineOf outlineOf_;
    std::map<std::string, Index> indexes_;
    std::unordered_map<std::string, LineageStep> steps_;
};

/// The file, table or query that a node reads or writes.
std::string placeOf(const Node& node);

} // namespace mw
