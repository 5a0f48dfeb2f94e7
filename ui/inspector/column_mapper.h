// Two lists of columns, joined by lines that are drawn with the mouse or the keys.
#pragma once

#include "ui/inspector/mapper_sheet.h"

#include <QWidget>

#include <functional>

namespace mw {

class ColumnMapper : public QWidget {
    Q_OBJECT
public:
    ColumnMapper();

    void setMapping(Mapping mapping);
    const MapperSheet& sheet() const { return sheet_; }
    void matchByName();

Q_SIGNALS:
    /// The mapper shows the change only when it comes back through `setMapping`.
    void edited(const mw::Mapping& mapping);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void change(const std::function<void(Mapping&)>& edit);
    /// The first box picked waits for a second on the other side.
    void pick(MapperSlot slot);
    void join(MapperSlot one, MapperSlot other);
    void removeLine(std::size_t line);
    void showMenu(std::optional<std::size_t> line, std::optional<MapperSlot> slot, QPointF point);
    void askForText(MapperSlot slot, const QString& text, const QString& hint,
                    const std::function<void(const QString&)>& onText);
    void askForConstant(MapperSlot target);
    void askForName(MapperSlot target, std::size_t line);
    void scrollTo(QPointF point);

    MapperSheet sheet_;
    MapperSlot cursor_;
    std::optional<MapperSlot> picked_;
    std::optional<MapperSlot> pressed_;
    std::optional<QPointF> looseEnd_;
};

} // namespace mw
