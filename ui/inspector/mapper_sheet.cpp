// Where the columns and lines of a mapping lie, and how they are drawn.
#include "ui/inspector/mapper_sheet.h"

#include "ui/document/strings.h"
#include "ui/theme/drawing.h"
#include "ui/theme/icons.h"

#include <QObject>

namespace mw {
namespace {

constexpr int rowPitch = 28;
constexpr int gapWidth = 88;

QColor keyColor() {
    return categoryColor(Category::Lookup).lighter(isDarkTheme() ? 115 : 100);
}

} // namespace

MapperSheet::MapperSheet(Mapping mapping) : mapping_(std::move(mapping)), names_{mapping_.sources, mapping_.targets} {
    for (const MappingLine& line : mapping_.lines) {
        rows_.push_back({static_cast<int>(addName(names_[MapperSlot::Left], sourceText(line.pair).toStdString())),
                         static_cast<int>(addName(names_[MapperSlot::Right], line.pair.to))});
    }
}

int MapperSheet::height() const {
    return std::max(rowCount(MapperSlot::Left), rowCount(MapperSlot::Right)) * rowPitch;
}

int MapperSheet::rowCount(MapperSlot::End end) const {
    return static_cast<int>(names_[end].size()) + (end == MapperSlot::Right && mapping_.namesTargets ? 1 : 0);
}

bool MapperSheet::isColumn(MapperSlot slot) const {
    return slot.end == MapperSlot::Left ? slot.row < std::ssize(mapping_.sources)
                                        : slot.row < std::ssize(mapping_.targets) || mapping_.namesTargets;
}

QRectF MapperSheet::box(MapperSlot slot) const {
    const int boxWidth = (width_ - gapWidth) / 2;
    return {(slot.end == MapperSlot::Left ? 0 : width_ - boxWidth - 1) + 0.5, slot.row * rowPitch + 1.5,
            static_cast<double>(boxWidth), rowPitch - 4};
}

QPointF MapperSheet::socket(MapperSlot slot) const {
    return {slot.end == MapperSlot::Left ? box(slot).right() : box(slot).left(), box(slot).center().y()};
}

QPainterPath MapperSheet::path(std::size_t line) const {
    // The curve is over before the role's pill begins, so that a pill never seems to be on another line.
    const QPointF end = socket({MapperSlot::Right, rows_[line][MapperSlot::Right]});
    QPainterPath curve = curveBetween(socket({MapperSlot::Left, rows_[line][MapperSlot::Left]}), end - QPointF(34, 0));
    curve.lineTo(end);
    return curve;
}

QString MapperSheet::roleText(std::size_t line) const {
    const std::size_t role = mapping_.lines[line].role;
    return role == mapping_.usualRole() && !mapping_.roles[role].isKey() ? QString() : mapping_.roles[role].word();
}

QRectF MapperSheet::roleBox(std::size_t line) const {
    const QSizeF size(roleText(line).isEmpty() ? 16 : pillSize(roleText(line)).width() - 4, 16);
    return centredOn(socket({MapperSlot::Right, rows_[line][MapperSlot::Right]}) - QPointF(size.width() / 2 + 7, 0),
                     size);
}

std::optional<MapperSlot> MapperSheet::slotAt(QPointF point) const {
    const MapperSlot slot{point.x() < width_ / 2.0 ? MapperSlot::Left : MapperSlot::Right,
                          static_cast<int>(point.y()) / rowPitch};
    const bool hit = slot.row >= 0 && slot.row < rowCount(slot.end) && box(slot).adjusted(-6, -2, 6, 2).contains(point);
    return hit ? std::optional(slot) : std::nullopt;
}

std::optional<std::size_t> MapperSheet::lineAt(QPointF point) const {
    std::optional<std::size_t> found;
    for (std::size_t line = 0; line < rows_.size(); ++line) {
        if (roleBox(line).contains(point)) {
            return line;
        }
        if (const QPainterPath curve = path(line);
            curve.controlPointRect().adjusted(0, -5, 0, 5).contains(point) &&
            QPainterPathStroker(QPen(Qt::black, 10)).createStroke(curve).contains(point)) {
            found = line;
        }
    }
    return found;
}

std::optional<std::size_t> MapperSheet::lineOf(MapperSlot slot) const {
    const auto found = std::ranges::find(rows_, slot.row, [&](const auto& ends) { return ends[slot.end]; });
    return found == rows_.end() ? std::nullopt : std::optional<std::size_t>(found - rows_.begin());
}

void MapperSheet::paint(QPainter& painter, const QRectF& area, const std::vector<MapperSlot>& marked) const {
    for (const auto end : {MapperSlot::Left, MapperSlot::Right}) {
        for (MapperSlot slot{end, 0}; slot.row < rowCount(end); ++slot.row) {
            if (area.intersects(box(slot).adjusted(-6, -2, 6, 2))) {
                paintSlot(painter, slot, std::ranges::count(marked, slot) > 0);
            }
        }
    }
    for (const auto paintPart : {&MapperSheet::paintLine, &MapperSheet::paintRole}) {
        for (std::size_t line = 0; line < rows_.size(); ++line) {
            if (area.intersects(path(line).controlPointRect().adjusted(-4, -10, 4, 10))) {
                (this->*paintPart)(painter, line);
            }
        }
    }
}

void MapperSheet::paintSlot(QPainter& painter, MapperSlot slot, bool marked) const {
    const Colors& c = colors();
    const QRectF text = box(slot).adjusted(8, 0, -6, 0);
    if (isNewColumn(slot)) {
        paintBox(painter, box(slot), 5, c.surface, QPen(marked ? c.accent : c.line, 1, Qt::DashLine));
        paintText(painter, text, QObject::tr("New column"), uiFont(12), c.muted);
        return;
    }
    const auto line = lineOf(slot);
    const bool isConstant = slot.end == MapperSlot::Left && line && mapping_.lines[*line].pair.constant;
    const bool sideIsKnown = !(slot.end == MapperSlot::Left ? mapping_.sources : mapping_.targets).empty();
    const bool missing = sideIsKnown && !isColumn(slot) && !isConstant;
    paintBox(painter, box(slot), 5, missing ? c.errorSoft : c.canvas, marked ? QPen(c.accent, 1.5) : QPen(c.border));
    paintText(painter, text, toQt(name(slot)), uiFont(12), missing ? c.error : c.text);
    paintBox(painter, centredOn(socket(slot), {6, 6}), 3, c.surface, c.line);
}

void MapperSheet::paintLine(QPainter& painter, std::size_t line) const {
    const QColor color = mapping_.roles[mapping_.lines[line].role].isKey() ? keyColor() : colors().line;
    painter.strokePath(path(line), QPen(color, 1.6));
    for (const auto end : {MapperSlot::Left, MapperSlot::Right}) {
        paintBox(painter, centredOn(socket({end, rows_[line][end]}), {7, 7}), 3.5, color);
    }
}

void MapperSheet::paintRole(QPainter& painter, std::size_t line) const {
    const Colors& c = colors();
    if (mapping_.roles[mapping_.lines[line].role].isKey()) {
        paintPill(painter, roleBox(line), roleText(line), Qt::white, categoryColor(Category::Lookup));
        return;
    }
    paintPill(painter, roleBox(line), roleText(line), c.muted, c.surface, c.line);
    if (roleText(line).isEmpty()) {
        paintIcon(painter, roleBox(line).adjusted(4, 4, -4, -4), "chevron-down", c.muted);
    }
}

} // namespace mw
