// Two lists of columns, joined by lines that are drawn with the mouse or the keys.
#include "ui/inspector/column_mapper.h"

#include "ui/document/strings.h"
#include "ui/theme/controls.h"
#include "ui/theme/drawing.h"
#include "ui/theme/theme.h"

#include <QKeyEvent>
#include <QLineEdit>
#include <QMenu>
#include <QScrollArea>
#include <QShortcut>
#include <QToolTip>

namespace mw {

ColumnMapper::ColumnMapper() {
    setFocusPolicy(Qt::StrongFocus);
    setContextMenuPolicy(Qt::PreventContextMenu);
    setAccessibleDescription(
        tr("Arrow keys move. Space on a column of each side joins them. Enter opens a line's menu."));
}

void ColumnMapper::setMapping(Mapping mapping) {
    if (mapping == sheet_.mapping()) {
        return;
    }
    // An open menu or field is about a line that may be gone.
    for (QWidget* child : findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
        if (child->hasFocus()) {
            setFocus();
        }
        child->close();
    }
    sheet_ = MapperSheet(std::move(mapping));
    sheet_.setWidth(width());
    picked_ = pressed_ = std::nullopt;
    looseEnd_.reset();
    cursor_.row = std::max(0, std::min(cursor_.row, sheet_.rowCount(cursor_.end) - 1));
    setFixedHeight(sheet_.height());
    update();
}

void ColumnMapper::change(const std::function<void(Mapping&)>& edit) {
    Mapping mapping = sheet_.mapping();
    edit(mapping);
    if (mapping != sheet_.mapping()) {
        Q_EMIT edited(mapping);
    }
}

void ColumnMapper::matchByName() {
    change(&Mapping::matchByName);
}

void ColumnMapper::pick(MapperSlot slot) {
    const auto first = std::exchange(picked_, std::nullopt);
    if (first && first->end != slot.end) {
        join(*first, slot);
    } else if (first != slot) {
        picked_ = slot;
    }
}

void ColumnMapper::join(MapperSlot one, MapperSlot other) {
    const auto [left, right] = one.end == MapperSlot::Left ? std::pair(one, other) : std::pair(other, one);
    if (!sheet_.isColumn(left) || !sheet_.isColumn(right)) {
        return;
    }
    Pair pair{sheet_.name(left), sheet_.name(sheet_.isNewColumn(right) ? left : right)};
    const auto& lines = sheet_.mapping().lines;
    while (sheet_.isNewColumn(right) && std::ranges::any_of(lines, [&](const MappingLine& line) {
               return findName({line.pair.to}, pair.to).has_value();
           })) {
        pair.to += "_2";
    }
    change([&](Mapping& mapping) { mapping.connect(pair); });
}

void ColumnMapper::removeLine(std::size_t line) {
    change(
        [line](Mapping& mapping) { mapping.lines.erase(mapping.lines.begin() + static_cast<std::ptrdiff_t>(line)); });
}

void ColumnMapper::showMenu(std::optional<std::size_t> line, std::optional<MapperSlot> slot, QPointF point) {
    const bool onTarget = slot && slot->end == MapperSlot::Right;
    if (!line && !onTarget) {
        return;
    }
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    const Mapping& shown = sheet_.mapping();
    for (std::size_t role = 0; line && role < shown.roles.size(); ++role) {
        QAction* action = menu->addAction(withoutMnemonic(toQt(shown.roles[role].label)), this, [this, line, role] {
            change([&](Mapping& mapping) { mapping.lines[*line].role = role; });
        });
        action->setCheckable(true);
        action->setChecked(shown.lines[*line].role == role);
    }
    menu->addSeparator();
    if (onTarget && line && shown.namesTargets) {
        menu->addAction(tr("Rename"), this, [this, slot, line] { askForName(*slot, *line); });
    }
    if (onTarget) {
        menu->addAction(tr("Set to a constant"), this, [this, slot] { askForConstant(*slot); });
    }
    if (line) {
        menu->addAction(tr("Remove the line"), this, [this, line] { removeLine(*line); });
    }
    menu->popup(mapToGlobal(point.toPoint()));
}

void ColumnMapper::askForText(MapperSlot slot, const QString& text, const QString& hint,
                              const std::function<void(const QString&)>& onText) {
    auto* field = new QLineEdit(text, this);
    field->setAttribute(Qt::WA_DeleteOnClose);
    field->setPlaceholderText(hint);
    field->setGeometry(sheet_.box(slot).toAlignedRect());
    field->selectAll();
    field->show();
    field->setFocus();
    const auto dismiss = [this, field] {
        field->disconnect(this);
        setFocus();
        field->close();
    };
    new QShortcut(Qt::Key_Escape, field, dismiss, Qt::WidgetShortcut);
    connect(field, &QLineEdit::editingFinished, this, [field, dismiss, onText] {
        dismiss();
        if (!field->text().isEmpty()) {
            onText(field->text());
        }
    });
}

void ColumnMapper::askForConstant(MapperSlot target) {
    const std::string column =
        sheet_.isNewColumn(target) ? "column" + std::to_string(target.row + 1) : sheet_.name(target);
    askForText(target, {}, tr("Constant"), [this, column](const QString& text) {
        change([&](Mapping& mapping) { mapping.connect({.to = column, .constant = readConstant(text)}); });
    });
}

void ColumnMapper::askForName(MapperSlot target, std::size_t line) {
    askForText(target, toQt(sheet_.name(target)), tr("Name"), [this, line](const QString& text) {
        change([&](Mapping& mapping) { mapping.lines.at(line).pair.to = text.toStdString(); });
    });
}

void ColumnMapper::scrollTo(QPointF point) {
    for (QWidget* ancestor = parentWidget(); ancestor; ancestor = ancestor->parentWidget()) {
        if (auto* area = qobject_cast<QScrollArea*>(ancestor)) {
            area->ensureVisible(0, mapTo(area->widget(), point.toPoint()).y(), 0, 24);
        }
    }
}

bool ColumnMapper::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) {
        return QWidget::event(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    QString tip = tr("Drag from a column to one on the other side. Right-click a column for more.");
    if (const auto slot = sheet_.slotAt(help->pos()); slot && !sheet_.isNewColumn(*slot)) {
        tip = toQt(sheet_.name(*slot));
    } else if (const auto line = sheet_.lineAt(help->pos())) {
        tip = tr("%1. Click to change.").arg(toQt(sheet_.mapping().roles[sheet_.mapping().lines[*line].role].label));
    }
    QToolTip::showText(help->globalPos(), plainTip(tip), this);
    return true;
}

void ColumnMapper::paintEvent(QPaintEvent* event) {
    QPainter painter(this);
    std::vector<MapperSlot> marked;
    for (const auto& slot : {picked_, pressed_, hasFocus() ? std::optional(cursor_) : std::nullopt}) {
        if (slot) {
            marked.push_back(*slot);
        }
    }
    sheet_.paint(painter, event->rect(), marked);
    if (const auto anchor = looseEnd_ ? pressed_ : picked_; anchor && (looseEnd_ || cursor_.end != anchor->end)) {
        const QPointF fixed = sheet_.socket(*anchor);
        const QPointF loose = cursor_.end != anchor->end ? sheet_.socket(cursor_) : *looseEnd_;
        painter.setPen(QPen(colors().accent, 2, Qt::DashLine));
        painter.drawLine(fixed, loose);
    }
}

void ColumnMapper::resizeEvent(QResizeEvent* /*event*/) {
    sheet_.setWidth(width());
}

void ColumnMapper::mousePressEvent(QMouseEvent* event) {
    const auto slot = sheet_.slotAt(event->position());
    const auto line = slot ? sheet_.lineOf(*slot) : sheet_.lineAt(event->position());
    cursor_ = slot.value_or(cursor_);
    if (!slot || event->button() == Qt::RightButton) {
        picked_.reset();
        showMenu(line, slot, event->position());
    } else if (event->type() == QEvent::MouseButtonDblClick && line && slot->end == MapperSlot::Right &&
               sheet_.mapping().namesTargets) {
        picked_.reset();
        askForName(*slot, *line);
    } else {
        pressed_ = slot;
    }
    update();
}

void ColumnMapper::mouseMoveEvent(QMouseEvent* event) {
    if (pressed_) {
        const auto over = sheet_.slotAt(event->position());
        looseEnd_ = event->position();
        cursor_ = over && over->end != pressed_->end ? *over : *pressed_;
        scrollTo(event->position());
        update();
    }
}

void ColumnMapper::mouseReleaseEvent(QMouseEvent* event) {
    const auto from = std::exchange(pressed_, std::nullopt);
    const auto to = sheet_.slotAt(event->position());
    looseEnd_.reset();
    if (from && from == to) {
        pick(*from);
    } else if (from && to && from->end != to->end) {
        join(*from, *to);
    }
    update();
}

void ColumnMapper::keyPressEvent(QKeyEvent* event) {
    const bool onBox = cursor_.row < sheet_.rowCount(cursor_.end);
    const auto line = sheet_.lineOf(cursor_);
    const int key = event->key();
    if (key == Qt::Key_Up || key == Qt::Key_Down) {
        cursor_.row += key == Qt::Key_Up ? -1 : 1;
    } else if (key == Qt::Key_Left || key == Qt::Key_Right) {
        cursor_.end = key == Qt::Key_Left ? MapperSlot::Left : MapperSlot::Right;
    } else if (key == Qt::Key_Space && onBox) {
        pick(cursor_);
    } else if ((key == Qt::Key_Return || key == Qt::Key_Enter || key == Qt::Key_Menu) && onBox) {
        showMenu(line, cursor_, sheet_.box(cursor_).bottomLeft());
    } else if (key == Qt::Key_Delete && line) {
        removeLine(*line);
    } else if (key == Qt::Key_Escape && picked_) {
        picked_.reset();
    } else {
        QWidget::keyPressEvent(event);
        return;
    }
    cursor_.row = std::max(0, std::min(cursor_.row, sheet_.rowCount(cursor_.end) - 1));
    scrollTo(sheet_.socket(cursor_));
    update();
}

} // namespace mw
