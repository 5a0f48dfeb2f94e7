// Where the columns and lines of a mapping lie, and how they are drawn.
#pragma once

#include "ui/inspector/mapping.h"

#include <QPainterPath>

#include <array>

namespace mw {

/// One box of the mapper.
struct MapperSlot {
    enum End { Left, Right };

    End end = Left;
    int row = 0;

    bool operator==(const MapperSlot&) const = default;
};

class MapperSheet {
public:
    MapperSheet() = default;
    explicit MapperSheet(Mapping mapping);

    const Mapping& mapping() const { return mapping_; }
    void setWidth(int width) { width_ = width; }
    int height() const;

    int rowCount(MapperSlot::End end) const;
    const std::string& name(MapperSlot slot) const { return names_[slot.end][slot.row]; }
    /// The box under the others of a new table, which stands for its next column.
    bool isNewColumn(MapperSlot slot) const { return slot.row == std::ssize(names_[slot.end]); }
    /// Otherwise it is a constant, or a name that the side lacks.
    bool isColumn(MapperSlot slot) const;

    QRectF box(MapperSlot slot) const;
    QPointF socket(MapperSlot slot) const;
    QRectF roleBox(std::size_t line) const;
    std::optional<MapperSlot> slotAt(QPointF point) const;
    std::optional<std::size_t> lineAt(QPointF point) const;
    std::optional<std::size_t> lineOf(MapperSlot slot) const;

    void paint(QPainter& painter, const QRectF& area, const std::vector<MapperSlot>& marked) const;

private:
    QPainterPath path(std::size_t line) const;
    QString roleText(std::size_t line) const;
    void paintSlot(QPainter& painter, MapperSlot slot, bool marked) const;
    void paintLine(QPainter& painter, std::size_t line) const;
    void paintRole(QPainter& painter, std::size_t line) const;

    Mapping mapping_;
    std::array<std::vector<std::string>, 2> names_;
    /// For each line, its row at either end.
    std::vector<std::array<int, 2>> rows_;
    int width_ = 0;
};

} // namespace mw
