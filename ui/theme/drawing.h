// Shapes that the canvas, the mapper and the grid all draw.
#pragma once

#include <QPainter>
#include <QPainterPath>

namespace mw {

/// One line of plain text, shortened to fit.
void paintText(QPainter& painter, const QRectF& box, const QString& text, const QFont& font, const QColor& color,
               Qt::Alignment alignment = Qt::AlignLeft);
void paintBox(QPainter& painter, const QRectF& box, double radius, const QColor& fill, const QPen& edge = Qt::NoPen);
void paintPill(QPainter& painter, const QRectF& box, const QString& text, const QColor& ink, const QColor& paper,
               const QPen& edge = Qt::NoPen);
QSizeF pillSize(const QString& text);
QRectF centredOn(QPointF centre, QSizeF size);
/// Leaves `from` to the right and reaches `to` from the left.
QPainterPath curveBetween(QPointF from, QPointF to);

} // namespace mw
