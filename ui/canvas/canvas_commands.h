// What the analyst can do to the nodes on a canvas, each as one undo step.
#pragma once

#include "ui/canvas/canvas_scene.h"
#include "ui/canvas/palette_entries.h"

#include <variant>

namespace mw {

class JobDocument;

/// What a new node is wired to: nothing, one port, or both ends of the wire that it is spliced into.
using Attachment = std::variant<std::monostate, PortRef, Link>;

bool canAttach(const NodeType& type, const Attachment& attachment);
/// The wire between an input and an output, given in either order.
Link linkBetween(const PortRef& one, const PortRef& other);

class CanvasCommands {
public:
    CanvasCommands(JobDocument& document, CanvasScene& scene) : document_(document), scene_(scene) {}

    void add(const PaletteEntry& entry, QPointF corner, const Attachment& attachment = {});
    void addSource(const std::filesystem::path& file, QPointF corner);
    /// Either may be absent.
    void rewire(const std::optional<Link>& removed, const std::optional<Link>& added);
    /// Records where the cards have been dragged to, and splices the selected one into a wire if one is given.
    void settle(const std::optional<Link>& spliceInto);
    void nudgeSelection(QPoint step);
    void selectNeighbour(QPoint direction);
    void selectAll();
    void removeSelection();
    void copy() const;
    void paste(QPointF corner);
    void tidy();

private:
    JobDocument& document_;
    CanvasScene& scene_;
};

} // namespace mw
