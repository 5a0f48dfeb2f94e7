// What a node does to columns, read from the declarations of its settings.
#pragma once

#include "core/engine/check.h"
#include "core/job/job.h"
#include "core/job/node_type.h"

#include <functional>

namespace mw {

/// Gives an empty outline for a node that it does not know.
using OutlineOf = std::function<const NodeOutline&(const std::string& node)>;

/// Looks into `outline`, which must outlive it.
OutlineOf outlinesIn(const Outline& outline);

/// A place in a node's settings that names a column which the node makes.
struct MadeColumn {
    const SettingSpec* spec = nullptr;
    /// Which entry, in a list.
    std::size_t place = 0;
    /// Empty while the setting names none.
    std::string name;
    /// The column, constant or expression that an entry takes its value from.
    std::string source;
    bool isConstant = false;
    /// It is among the rows that the node passes on, as opposed to only in its table.
    bool isPassedOn = true;

    bool operator==(const MadeColumn&) const = default;
};

std::vector<MadeColumn> madeColumns(const Node& node, const NodeType& type);
/// Changes the name there, and nothing else.
void setColumnName(Node& node, const MadeColumn& column, const std::string& name);

/// Whether the input's column comes out as it went in, unless the node makes one of that name.
bool passesColumn(const Node& node, const NodeType& type, const std::string& name);
/// Whether the port gives rows as they came, as `rejected` and `no_match` do.
bool givesInput(const OutputSpec& port);
/// Whether the setting lists columns whose names become values, as those of an unpivot do.
bool unpivots(const NodeType& type, const SettingSpec& spec);
/// The pairs of a setting, or else those that were worked out for it.
std::vector<Pair> pairsOf(const Node& node, const SettingSpec& spec, const NodeOutline& outline);
/// The names in a setting of the kind Column, FlagColumn, TextList, Pair or Pairs; of pairs, their `from`.
std::vector<std::string> columnsNamedBy(const Node& node, const SettingSpec& spec, const NodeOutline& outline);
std::vector<Wire> wiresOn(const Node& node, const NodeType& type, Side side);

} // namespace mw
