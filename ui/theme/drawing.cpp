// Shapes that the canvas, the mapper and the grid all draw.
#include "ui/theme/drawing.h"

#include "ui/theme/theme.h"

namespace mw {
namespace {

QFont pillFont() {
    return uiFont(11, QFont::DemiBold);
}

} // namespace

void paintText(QPainter& painter, const QRectF& box, const QString& text, const QFont& font, const QColor& color,
               Qt::Alignment alignment) {
    painter.setFont(font);
    painter.setPen(color);
    painter.drawText(box, static_cast<int>(alignment | Qt::AlignVCenter) | Qt::TextSingleLine,
                     QFontMetricsF(font).elidedText(text, Qt::ElideRight, box.width()));
}

void paintBox(QPainter& painter, const QRectF& box, double radius, const QColor& fill, const QPen& edge) {
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(edge);
    painter.setBrush(fill);
    painter.drawRoundedRect(box, radius, radius);
}

void paintPill(QPainter& painter, const QRectF& box, const QString& text, const QColor& ink, const QColor& paper,
               const QPen& edge) {
    paintBox(painter, box, box.height() / 2, paper, edge);
    paintText(painter, box, text, pillFont(), ink, Qt::AlignHCenter);
}

QSizeF pillSize(const QString& text) {
    return {QFontMetricsF(pillFont()).horizontalAdvance(text) + 16, 20};
}

QRectF centredOn(QPointF centre, QSizeF size) {
    return {centre - QPointF(size.width(), size.height()) / 2, size};
}

QPainterPath curveBetween(QPointF from, QPointF to) {
    const double across = to.x() - from.x();
    QPainterPath path(from);
    if (constexpr double leastDrop = 120; across < 0 && std::abs(to.y() - from.y()) >= leastDrop) {
        // Back to the start of another line of cards: between the lines, not behind them.
        constexpr QPointF bend(36, 0);
        const QPointF leaving(from.x(), (from.y() + to.y()) / 2);
        const QPointF arriving(to.x(), leaving.y());
        path.cubicTo(from + bend, leaving + bend, leaving);
        path.lineTo(arriving);
        path.cubicTo(arriving - bend, to - bend, to);
        return path;
    }
    const QPointF reach(across >= 0 ? std::max(across / 2, 24.0) : std::min(60 - across / 2, 180.0), 0);
    path.cubicTo(from + reach, to - reach, to);
    return path;
}

} // namespace mw
