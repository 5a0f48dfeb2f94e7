// The grid of previewed rows.
#include "ui/preview/rows_grid.h"

#include "core/base/text.h"
#include "ui/document/strings.h"
#include "ui/theme/drawing.h"
#include "ui/theme/theme.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QStyledItemDelegate>

namespace mw {
namespace {

constexpr int padding = 8;
constexpr int rowPitch = 28;
constexpr int flagWidth = 82;
constexpr int widestColumn = 320;

/// A stretch of a cell in one style.
struct Span {
    QString text;
    QFont font;
    QColor color;

    int width() const { return QFontMetrics(font).horizontalAdvance(text) + 2; }
};

Span spanOf(const std::optional<std::string>& value, QFont font, const QColor& color) {
    constexpr std::size_t mostBytes = 400;
    font.setItalic(!value);
    return {value ? toQt(printable(std::string_view(*value).substr(0, mostBytes))) : "null", font, color};
}

std::vector<Span> spansOf(const PreviewRows::Cell& cell) {
    if (!cell.changed) {
        return {spanOf(cell.text, uiFont(), cell.text ? colors().text : colors().line)};
    }
    QFont struck = uiFont();
    struck.setStrikeOut(true);
    return {spanOf(cell.old, struck, colors().muted), spanOf(cell.text, uiFont(13, QFont::DemiBold), colors().warning)};
}

int widthOf(const std::vector<Span>& spans) {
    return spans.front().width() + (spans.size() > 1 ? padding + spans.back().width() : 0);
}

class CellDelegate : public QStyledItemDelegate {
public:
    explicit CellDelegate(RowsModel* model) : QStyledItemDelegate(model), model_(*model) {}

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& index) const override {
        return {(model_.flag(index) ? flagWidth : widthOf(spansOf(model_.cell(index)))) + 2 * padding, rowPitch};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        if (option.state.testFlag(QStyle::State_Selected)) {
            painter->fillRect(option.rect, colors().accentSoft);
        }
        painter->fillRect(option.rect.adjusted(0, option.rect.height() - 1, 0, 0), colors().canvas);
        QRectF box = option.rect.adjusted(padding, 0, -padding, 0);
        if (const auto flag = model_.flag(index)) {
            paintPill(*painter, {box.left(), box.center().y() - 10, flagWidth, 20}, toQt(flagName(*flag)),
                      flagColors(*flag).ink, flagColors(*flag).paper);
            return;
        }
        const std::vector<Span> spans = spansOf(model_.cell(index));
        if (model_.field(index.column()).type.isNumber()) {
            box.setLeft(std::max(box.left(), box.right() - widthOf(spans)));
        }
        for (const Span& span : spans) {
            // Where both do not fit, the old value must leave room for the new.
            const double room = &span == &spans.back()
                                    ? box.width()
                                    : std::max(box.width() / 3, box.width() - spans.back().width() - padding);
            const double width = std::min<double>(span.width(), room);
            paintText(*painter, {box.topLeft(), QSizeF(width, box.height())}, span.text, span.font, span.color);
            box.setLeft(box.left() + width + padding);
        }
    }

private:
    const RowsModel& model_;
};

QString spreadsheetField(QString text) {
    const bool plain = !text.contains('\t') && !text.contains('\n') && !text.contains('"');
    return plain ? text : '"' + text.replace('"', "\"\"") + '"';
}

} // namespace

RowsGrid::RowsGrid() : model_(new RowsModel(this)) {
    setModel(model_);
    setItemDelegate(new CellDelegate(model_));
    setAccessibleName(tr("Previewed rows"));
    setShowGrid(false);
    setTabKeyNavigation(false);
    setSelectionMode(ContiguousSelection);
    setHorizontalScrollMode(ScrollPerPixel);
    horizontalHeader()->setHighlightSections(false);
    verticalHeader()->setObjectName("rowNumbers");
    verticalHeader()->setHighlightSections(false);
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    verticalHeader()->setDefaultSectionSize(rowPitch);
    verticalHeader()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    connect(selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& now) { Q_EMIT rowChosen(now.isValid() ? model_->number(now.row()) : 0); });
    connect(model_, &RowsModel::modelReset, this, [this] { Q_EMIT rowChosen(0); });
}

void RowsGrid::showRows(const std::shared_ptr<const PreviewRows>& rows, std::optional<Flag> filter) {
    const bool wasEmpty = model_->rowCount() == 0;
    if (model_->show(rows, filter) || (wasEmpty && model_->rowCount() > 0)) {
        fitColumns();
    }
}

void RowsGrid::fitColumns() {
    constexpr int sampledCells = 1000;
    const int columns = model_->columnCount();
    std::vector<int> widths(columns);
    for (int row = 0; row < model_->rowCount() && row * columns < sampledCells && row < 40; ++row) {
        for (int column = 0; column < columns; ++column) {
            widths[column] = std::max(widths[column], itemDelegate()->sizeHint({}, model_->index(row, column)).width());
        }
    }
    for (int column = 0; column < columns; ++column) {
        const int width = std::max(widths[column], horizontalHeader()->sectionSizeHint(column)) + padding;
        setColumnWidth(column, std::min(width, widestColumn));
    }
}

void RowsGrid::setEmptyText(const QString& text) {
    if (std::exchange(emptyText_, text) != text) {
        viewport()->update();
    }
}

void RowsGrid::copy() const {
    QString text;
    for (const QItemSelectionRange& range : selectionModel()->selection()) {
        for (int row = range.top(); row <= range.bottom(); ++row) {
            for (int column = range.left(); column <= range.right(); ++column) {
                text += spreadsheetField(model_->index(row, column).data().toString());
                text += column < range.right() ? '\t' : '\n';
            }
        }
    }
    if (!text.isEmpty()) {
        QGuiApplication::clipboard()->setText(text.chopped(1));
    }
}

bool RowsGrid::event(QEvent* event) {
    if (event->type() == QEvent::ShortcutOverride) {
        const auto* key = static_cast<QKeyEvent*>(event);
        event->setAccepted(key->matches(QKeySequence::Copy) || key->matches(QKeySequence::SelectAll));
        return true;
    }
    return QTableView::event(event);
}

void RowsGrid::keyPressEvent(QKeyEvent* event) {
    if (event->matches(QKeySequence::Copy)) {
        copy();
    } else {
        QTableView::keyPressEvent(event);
    }
}

void RowsGrid::paintEvent(QPaintEvent* event) {
    QTableView::paintEvent(event);
    if (model_->rowCount() == 0) {
        QPainter painter(viewport());
        painter.setPen(colors().muted);
        painter.drawText(viewport()->rect().adjusted(40, 8, -40, -8), Qt::AlignCenter | Qt::TextWordWrap, emptyText_);
    }
}

} // namespace mw
