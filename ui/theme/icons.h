// Bootstrap icons, drawn as vectors in the colours of the theme.
#pragma once

#include "ui/theme/theme.h"

#include <QIcon>

namespace mw {

void paintIcon(QPainter& painter, const QRectF& box, const QString& name, const QColor& color);
/// A white icon on a rounded square.
void paintTile(QPainter& painter, const QRectF& box, const QString& name, const QColor& color);

/// Follows the theme when it changes.
QIcon themedIcon(const QString& name, QColor Colors::* color = &Colors::muted);
QIcon tileIcon(const QString& name, const QColor& color);
QIcon applicationIcon();

} // namespace mw
