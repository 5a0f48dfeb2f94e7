// A small table of names and values that is edited in place.
#include "ui/inspector/field_grid.h"

#include "ui/theme/controls.h"
#include "ui/theme/icons.h"
#include "ui/theme/theme.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QStyledItemDelegate>

namespace mw {
namespace {

constexpr int rowPitch = 26;
constexpr int mostRowsInView = 12;

/// Reports an edit instead of storing it: the grid shows only what comes back from the job.
class FieldDelegate : public QStyledItemDelegate {
public:
    explicit FieldDelegate(FieldGrid* grid) : QStyledItemDelegate(grid), grid_(*grid) {}

    QWidget* createEditor(QWidget* parent, const QStyleOptionViewItem& /*option*/,
                          const QModelIndex& index) const override {
        const FieldGrid::Cell& cell = cellAt(index);
        if (cell.choices.isEmpty()) {
            return new QLineEdit(cell.text, parent);
        }
        auto* picker = new Picker(parent);
        picker->setEditable(!cell.isClosed);
        picker->addItems(cell.choices);
        picker->setCurrentIndex(picker->findText(cell.text.isEmpty() ? cell.hint : cell.text));
        picker->setEditText(cell.text);
        auto* self = const_cast<FieldDelegate*>(this);
        connect(picker, &QComboBox::activated, self, [self, picker] {
            Q_EMIT self->commitData(picker);
            Q_EMIT self->closeEditor(picker);
        });
        return picker;
    }

    void setEditorData(QWidget* editor, const QModelIndex& /*index*/) const override {
        if (QLineEdit* field = fieldOf(editor)) {
            field->selectAll();
        }
    }

    void setModelData(QWidget* editor, QAbstractItemModel* /*model*/, const QModelIndex& index) const override {
        const QLineEdit* field = fieldOf(editor);
        const QString text = field ? field->text() : static_cast<QComboBox*>(editor)->currentText();
        if (text != cellAt(index).text && (field || !text.isEmpty())) {
            Q_EMIT grid_.edited(index.row(), index.column(), text);
        }
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        QStyledItemDelegate::paint(painter, option, index);
        constexpr int arrowRoom = 17;
        const FieldGrid::Cell& shown = cellAt(index);
        const int textWidth = option.fontMetrics.horizontalAdvance(shown.text.isEmpty() ? shown.hint : shown.text);
        if (shown.isClosed && textWidth + arrowRoom <= option.rect.width()) {
            const QRectF cell = option.rect;
            paintIcon(*painter, {cell.right() - 13, cell.center().y() - 4, 9, 9}, "chevron-down", colors().muted);
        }
    }

protected:
    /// A visit to another window does not end the edit: half a parameter may be the name of another host.
    bool eventFilter(QObject* editor, QEvent* event) override {
        const bool isAway = event->type() == QEvent::FocusOut &&
                            static_cast<QFocusEvent*>(event)->reason() == Qt::ActiveWindowFocusReason;
        return !isAway && QStyledItemDelegate::eventFilter(editor, event);
    }

    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override {
        QStyledItemDelegate::initStyleOption(option, index);
        if (option->text.isEmpty()) {
            option->text = cellAt(index).hint;
            option->palette.setColor(QPalette::Text, colors().line);
        }
    }

private:
    const FieldGrid::Cell& cellAt(const QModelIndex& index) const { return grid_.cell(index.row(), index.column()); }

    /// Null for a closed list.
    static QLineEdit* fieldOf(QWidget* editor) {
        auto* picker = qobject_cast<QComboBox*>(editor);
        return picker ? picker->lineEdit() : static_cast<QLineEdit*>(editor);
    }

    FieldGrid& grid_;
};

} // namespace

FieldGrid::FieldGrid(const QStringList& headings) : QTableWidget(0, static_cast<int>(headings.size())) {
    setObjectName("grid");
    setItemDelegate(new FieldDelegate(this));
    setHorizontalHeaderLabels(headings);
    horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    horizontalHeader()->setFixedHeight(rowPitch);
    verticalHeader()->hide();
    verticalHeader()->setDefaultSectionSize(rowPitch);
    setSelectionMode(NoSelection);
    setEditTriggers(EditKeyPressed | AnyKeyPressed);
    setTabKeyNavigation(false);
    setWordWrap(false);
    setFixedHeight(rowPitch + 2);
    connect(this, &QTableWidget::cellClicked, this, [this](int row, int column) {
        if (cell(row, column).ticked) {
            Q_EMIT toggled(row);
        } else if (cell(row, column).editable) {
            editItem(item(row, column));
            if (auto* picker = qobject_cast<QComboBox*>(indexWidget(currentIndex()))) {
                picker->showPopup();
            }
        }
    });
}

void FieldGrid::setRows(Rows rows) {
    if (rows == rows_) {
        return;
    }
    const auto count = static_cast<int>(rows.size());
    setRowCount(std::min(count, rowCount()));
    rows_ = std::move(rows);
    setRowCount(count);
    // One repaint, instead of a signal for each part of each cell.
    const QSignalBlocker quiet(model());
    viewport()->update();
    for (int row = 0; row < count; ++row) {
        for (int column = 0; column < columnCount(); ++column) {
            const Cell& shown = cell(row, column);
            if (!item(row, column)) {
                setItem(row, column, new QTableWidgetItem);
            }
            QTableWidgetItem& target = *item(row, column);
            target.setText(shown.text);
            target.setToolTip(plainTip(shown.text));
            target.setFlags(shown.editable ? Qt::ItemIsEnabled | Qt::ItemIsEditable : Qt::ItemIsEnabled);
            target.setData(Qt::CheckStateRole,
                           shown.ticked ? QVariant(*shown.ticked ? Qt::Checked : Qt::Unchecked) : QVariant());
        }
    }
    setFixedHeight((std::min(count, mostRowsInView) + 1) * rowPitch + 2);
}

bool FieldGrid::isOpen(const QWidget* editor) const {
    return !editor->isHidden() || indexWidget(currentIndex()) == editor;
}

void FieldGrid::commitData(QWidget* editor) {
    if (isOpen(editor)) {
        QTableWidget::commitData(editor);
    }
}

void FieldGrid::closeEditor(QWidget* editor, QAbstractItemDelegate::EndEditHint hint) {
    if (isOpen(editor)) {
        QTableWidget::closeEditor(editor, hint);
    }
}

void FieldGrid::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Space && currentItem() && cell(currentRow(), currentColumn()).ticked) {
        Q_EMIT toggled(currentRow());
    } else {
        QTableWidget::keyPressEvent(event);
    }
}

} // namespace mw
