// Draws the cards, wires and ground of the canvas.
#pragma once

#include "ui/canvas/node_card.h"

#include <QPainterPath>

namespace mw {

struct WireLook {
    QPainterPath path;
    QString count;
    bool carriesRejects = false;
    bool highlighted = false;
};

void paintCard(QPainter& painter, const NodeCard& card, bool selected);
void paintWire(QPainter& painter, const WireLook& wire);
QRectF countBox(const WireLook& wire);
void paintGround(QPainter& painter, const QRectF& area, double zoom);

} // namespace mw
