// The whole canvas as a picture.
#include "ui/canvas/canvas_picture.h"

#include "core/files/pending_file.h"
#include "ui/canvas/canvas_scene.h"
#include "ui/document/strings.h"
#include "ui/theme/theme.h"

#include <QBuffer>
#include <QPainter>
#include <QSvgGenerator>

#include <cmath>

namespace mw {

QPicture recordCanvas(const CanvasScene& scene) {
    const QRect area = scene.itemsBoundingRect().toAlignedRect().adjusted(-16, -16, 16, 16);
    QPicture picture;
    QPainter painter(&picture);
    painter.translate(-area.topLeft());
    painter.fillRect(area, colors().canvas);
    for (const WireItem* wire : scene.wires()) {
        WireLook look = wire->look();
        look.highlighted = false;
        paintWire(painter, look);
    }
    for (const auto& [id, node] : scene.nodes()) {
        painter.save();
        painter.translate(node->pos());
        NodeCard card = node->card();
        card.isPointedAt = false;
        paintCard(painter, card, false);
        painter.restore();
    }
    painter.end();
    picture.setBoundingRect({{}, area.size()});
    return picture;
}

void savePicture(const QPicture& picture, const QString& file) {
    const QSize size = picture.boundingRect().size();
    QBuffer bytes;
    if (file.endsWith(".svg", Qt::CaseInsensitive)) {
        QSvgGenerator svg;
        svg.setOutputDevice(&bytes);
        svg.setResolution(picture.logicalDpiX());
        svg.setSize(size);
        svg.setViewBox(picture.boundingRect());
        QPainter(&svg).drawPicture(0, 0, picture);
    } else {
        // Twice the size for sharpness, as far as painting and memory allow.
        constexpr double mostPixels = 64e6;
        constexpr double longestSide = 30'000;
        const double scale = std::min({2.0, std::sqrt(mostPixels / size.width() / size.height()),
                                       longestSide / std::max(size.width(), size.height())});
        QImage image((size * scale).expandedTo({1, 1}), QImage::Format_ARGB32_Premultiplied);
        image.fill(Qt::transparent);
        QPainter painter(&image);
        painter.scale(scale, scale);
        painter.drawPicture(0, 0, picture);
        painter.end();
        image.save(&bytes, "PNG");
    }
    PendingFile pending(toPath(file), file.toStdString());
    pending.write(bytes.data().toStdString());
    pending.finish();
    pending.commit();
}

} // namespace mw
