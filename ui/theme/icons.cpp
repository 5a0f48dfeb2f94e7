// Bootstrap icons, drawn as vectors in the colours of the theme.
#include "ui/theme/icons.h"

#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QSvgRenderer>

#include <functional>
#include <map>

namespace mw {
namespace {

class DrawnIcon : public QIconEngine {
public:
    using Draw = std::function<void(QPainter&, const QRectF&)>;
    explicit DrawnIcon(Draw draw) : draw_(std::move(draw)) {}

    void paint(QPainter* painter, const QRect& box, QIcon::Mode mode, QIcon::State /*state*/) override {
        painter->save();
        painter->setOpacity(mode == QIcon::Disabled ? 0.4 : 1);
        // A box that is wider than high leaves a gap before a button's text.
        draw_(*painter, QRect(box.topLeft(), QSize(box.height(), box.height())));
        painter->restore();
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        if (size.isEmpty()) {
            return {};
        }
        QPixmap picture(size);
        picture.fill(Qt::transparent);
        QPainter painter(&picture);
        paint(&painter, picture.rect(), mode, state);
        return picture;
    }

    QIconEngine* clone() const override { return new DrawnIcon(draw_); }

private:
    Draw draw_;
};

} // namespace

void paintIcon(QPainter& painter, const QRectF& box, const QString& name, const QColor& color) {
    static std::map<QString, QSvgRenderer> renderers;
    const auto [entry, isNew] = renderers.try_emplace(name + color.name());
    if (QFile file(":/icons/" + name + ".svg"); isNew && file.open(QIODevice::ReadOnly)) {
        entry->second.load(file.readAll().replace("currentColor", color.name().toLatin1()));
    }
    entry->second.render(&painter, box);
}

void paintTile(QPainter& painter, const QRectF& box, const QString& name, const QColor& color) {
    const double inset = box.width() * 0.2;
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    painter.drawRoundedRect(box, box.width() / 4, box.width() / 4);
    paintIcon(painter, box.adjusted(inset, inset, -inset, -inset), name, Qt::white);
    painter.restore();
}

QIcon themedIcon(const QString& name, QColor Colors::* color) {
    return QIcon(new DrawnIcon(
        [name, color](QPainter& painter, const QRectF& box) { paintIcon(painter, box, name, colors().*color); }));
}

QIcon tileIcon(const QString& name, const QColor& color) {
    return QIcon(
        new DrawnIcon([name, color](QPainter& painter, const QRectF& box) { paintTile(painter, box, name, color); }));
}

QIcon applicationIcon() {
    return tileIcon("diagram-3", categoryColor(Category::Target));
}

} // namespace mw
