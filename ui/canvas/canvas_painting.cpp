// Draws the cards, wires and ground of the canvas.
#include "ui/canvas/canvas_painting.h"

#include "ui/document/strings.h"
#include "ui/theme/drawing.h"
#include "ui/theme/icons.h"

#include <cmath>
#include <numeric>

namespace mw {
namespace {

/// Zoomed out further than this, small text cannot be read, and hundreds of cards may be in view.
bool showsDetail(const QPainter& painter) {
    return painter.transform().m11() >= 0.4;
}

void paintPorts(QPainter& painter, const NodeCard& card, PortEnd end, bool selected) {
    for (const std::string& name : card.ports(end)) {
        if (!card.showsPort(name, selected)) {
            continue;
        }
        const QPointF centre = card.portCentre(end, name);
        const bool isSpare = end == PortEnd::Input && std::ranges::count(card.spare, name) > 0;
        const QColor ink = isSpare ? colors().line : colors().muted;
        painter.setPen(QPen(name == rejectedPort ? colors().error : ink, 1.3));
        painter.setBrush(colors().surface);
        painter.drawEllipse(centre, NodeCard::portRadius, NodeCard::portRadius);
        paintText(painter, {13, centre.y() - 10, NodeCard::width - 26, 20}, toQt(name), uiFont(12), ink,
                  end == PortEnd::Input ? Qt::AlignLeft : Qt::AlignRight);
    }
}

void paintFlagBar(QPainter& painter, const QRectF& bar, const FlagCounts& counts) {
    // However rare a flag is, it gets enough of the bar to be seen.
    constexpr double least = 6;
    constexpr double gap = 2;
    const auto total = static_cast<double>(std::reduce(counts.begin(), counts.end()));
    const auto parts = static_cast<double>(std::ranges::count_if(counts, [](auto count) { return count > 0; }));
    const double shared = bar.width() + gap - parts * (least + gap);
    double left = bar.left();
    for (const Flag flag : allFlags) {
        if (const auto count = static_cast<double>(counts[static_cast<std::size_t>(flag)]); count > 0) {
            const double width = least + shared * count / total;
            paintBox(painter, {left, bar.top(), width, bar.height()}, bar.height() / 2, flagColors(flag).bar);
            left += width + gap;
        }
    }
}

void paintDistantCard(QPainter& painter, const NodeCard& card, bool selected) {
    const Colors& c = colors();
    const double pixel = 1 / painter.transform().m11();
    const double edge = selected ? 2 * pixel : pixel;
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.fillRect(card.box(), selected            ? c.accent
                                 : card.errors > 0   ? c.error
                                 : card.warnings > 0 ? c.warning
                                                     : c.line);
    painter.fillRect(card.box().adjusted(edge, edge, -edge, -edge), card.errors > 0 ? c.errorSoft : c.surface);
    painter.fillRect(QRectF(14, 14, 30, 30), categoryColor(card.category));
    paintText(painter, {52, 10, NodeCard::width - 60, 38}, card.title, uiFont(26, QFont::Medium), c.text);
}

} // namespace

void paintCard(QPainter& painter, const NodeCard& card, bool selected) {
    const Colors& c = colors();
    if (!showsDetail(painter)) {
        paintDistantCard(painter, card, selected);
        return;
    }
    paintBox(painter, card.box().translated(0, 2), 10, QColor(0, 0, 0, 14));
    paintBox(painter, card.box(), 10, c.surface, selected ? QPen(c.accent, 2) : QPen(c.border, 1.2));
    paintTile(painter, {12, 13, 26, 26}, card.icon, categoryColor(card.category));
    paintText(painter, {46, 9, NodeCard::width - 54, 18}, card.title, uiFont(13, QFont::DemiBold), c.text);
    paintText(painter, {46, 27, NodeCard::width - 54, 16}, card.caption, uiFont(11), c.muted);
    paintPorts(painter, card, PortEnd::Input, selected);
    paintPorts(painter, card, PortEnd::Output, selected);
    if (card.flags) {
        paintFlagBar(painter, card.flagBar(), *card.flags);
    }
    if (const int faults = card.errors + card.warnings; faults > 0) {
        paintPill(painter, centredOn(card.box().topRight() + QPointF(-4, 2), {20, 20}),
                  faults == 1 ? "!" : QString::number(faults), c.onAccent, card.errors > 0 ? c.error : c.warning,
                  QPen(c.canvas, 2));
    }
}

QRectF countBox(const WireLook& wire) {
    // Nearer to the input, where wires that share a port have parted and wires that cross have crossed.
    return wire.count.isEmpty() ? QRectF() : centredOn(wire.path.pointAtPercent(0.64), pillSize(wire.count));
}

void paintWire(QPainter& painter, const WireLook& wire) {
    const Colors& c = colors();
    const QColor resting = wire.carriesRejects ? c.error : c.line;
    painter.setRenderHint(QPainter::Antialiasing);
    if (!showsDetail(painter) && !wire.highlighted) {
        painter.strokePath(wire.path, QPen(resting, 0));
        return;
    }
    painter.strokePath(wire.path, QPen(wire.highlighted ? c.accent : resting, wire.highlighted ? 2.4 : 1.6,
                                       wire.carriesRejects ? Qt::DashLine : Qt::SolidLine));
    if (!wire.count.isEmpty()) {
        paintPill(painter, countBox(wire), wire.count, c.muted, c.surface, wire.highlighted ? c.accent : c.border);
    }
}

void paintGround(QPainter& painter, const QRectF& area, double zoom) {
    constexpr int pitch = 20;
    painter.fillRect(area, colors().canvas);
    if (zoom < 0.6) {
        return;
    }
    QPolygonF dots;
    const QRect whole = area.toAlignedRect();
    for (int x = whole.left() / pitch * pitch; x <= whole.right(); x += pitch) {
        for (int y = whole.top() / pitch * pitch; y <= whole.bottom(); y += pitch) {
            dots.append(QPointF(x, y));
        }
    }
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.setPen(QPen(colors().border, 1.5));
    painter.drawPoints(dots);
}

} // namespace mw
