// What the card of a node shows, and where on it each part lies.
#pragma once

#include "core/job/node_type.h"
#include "core/values/flag.h"

#include <QRectF>
#include <QString>

namespace mw {

struct Link;

enum class PortEnd { Input, Output };

struct NodeCard {
    static constexpr int width = 210;
    static constexpr int portRadius = 5;

    QString title;
    QString caption;
    QString icon;
    Category category = Category::Transform;
    std::vector<std::string> inputs;
    std::vector<std::string> outputs;
    /// The inputs that have no wire and need none.
    std::vector<std::string> spare;
    /// Whether its `rejected` port has a wire or rows.
    bool hasRejects = false;
    bool isPointedAt = false;
    std::optional<FlagCounts> flags;
    int errors = 0;
    int warnings = 0;

    /// Without flags or faults, which take no room of their own.
    static NodeCard of(const std::vector<Link>& links, const Node& node);

    const std::vector<std::string>& ports(PortEnd end) const { return end == PortEnd::Input ? inputs : outputs; }
    /// An idle `rejected` port keeps its place, and shows only on the card that is being worked on.
    bool showsPort(const std::string& name, bool isSelected) const {
        return name != rejectedPort || hasRejects || isPointedAt || isSelected;
    }
    QRectF box() const;
    QPointF portCentre(PortEnd end, const std::string& name) const;
    QRectF flagBar() const;
    bool operator==(const NodeCard&) const = default;
};

} // namespace mw
