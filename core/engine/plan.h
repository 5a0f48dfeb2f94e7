// A job with its columns and types resolved: what `bind` makes and the scheduler runs.
#pragma once

#include "core/engine/check.h"
#include "core/job/limit.h"

namespace mw {

class Database;
class NodeContext;
class Operator;
class Translation;
struct Increment;
struct Table;
struct TableChange;

using OperatorFactory = std::function<std::unique_ptr<Operator>(NodeContext&)>;

struct PortRef {
    std::size_t node = 0;
    std::size_t port = 0;

    bool operator==(const PortRef&) const = default;
};

struct PlanPort {
    /// Empty for one that only other nodes know of.
    std::string name;
    std::optional<Schema> schema;
    bool isWired = false;
    /// Without a wire, its rows are dropped on purpose.
    bool isSiding = false;
};

struct PlanNode {
    std::string id;
    /// It works for the node of the same id, as the reader of a target's stored rows does.
    bool isHidden = false;
    /// In the order in which they are consumed.
    std::vector<PortRef> inputs;
    /// So many of the last bring the node's own rows.
    std::size_t ownInputs = 0;
    std::vector<PlanPort> ports;
    /// Empty if the node, or one that it depends on, has a fault.
    OperatorFactory start;
    /// Writes the node as SQL. A source without it is read here, and its rows are staged.
    std::function<void(Translation&)> translate;
    /// It holds less where RunMode::spills.
    bool canSpill = false;
    Limit maxRejects;
    /// For a source, about how many bytes it will read.
    std::optional<double> weight;
    std::string destination;
    /// What a table source reads, or a table target writes.
    Database* database = nullptr;
    /// A table target's change, without its rows.
    std::shared_ptr<const TableChange> change;
    /// Writing the same rows again would do no harm.
    bool isRepeatable = true;
    /// For a source: differs if it is set to read something else, or its files have changed.
    std::function<std::string()> stamp;
    /// What a source reads: files, or a table or query. A table target has its table as it finds it.
    std::vector<std::filesystem::path> files;
    std::shared_ptr<const Table> table;
    /// For an incremental source, the mark that it starts from.
    std::optional<std::string> mark;
    /// A copy of this source's rows would be no quicker to read.
    bool isQuickToReread = false;
    std::shared_ptr<const Increment> increment;
};

struct Plan {
    /// Each node comes after those that it depends on.
    std::vector<PlanNode> nodes;
    Outline outline;

    std::optional<std::size_t> find(std::string_view id) const;
    std::optional<PortRef> find(const Wire& wire) const;
    /// That node and all that it depends on.
    std::vector<std::size_t> behind(std::size_t last) const;
    /// Of the source that the node's own rows come from.
    std::optional<double> weightBehind(std::size_t last) const;
};

} // namespace mw
