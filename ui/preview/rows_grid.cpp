// The grid of previewed rows.
#include "ui/preview/rows_grid.h"

#include "core/base/text.h"
#include "ui/document/strings.h"
#include "ui/theme/controls.h"
#include "ui/theme/drawing.h"
#include "ui/theme/theme.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QMenu>
#include <QScrollBar>
#include <QStyledItemDelegate>
#include <QToolTip>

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

std::vector<Span> spansOf(const RowsModel& model, const QModelIndex& index) {
    const PreviewRows::Cell& cell = model.cell(index);
    if (!cell.changed) {
        return {spanOf(cell.text, uiFont(), cell.text ? colors().text : colors().line)};
    }
    if (model.side() != RowsModel::Side::Both) {
        return {spanOf(model.side() == RowsModel::Side::Before ? cell.old : cell.text, uiFont(13, QFont::DemiBold),
                       colors().warning)};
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
        return {(model_.flag(index) ? flagWidth : widthOf(spansOf(model_, index))) + 2 * padding, rowPitch};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        if (option.state.testFlag(QStyle::State_Selected)) {
            painter->fillRect(option.rect, colors().accentSoft);
        } else if (model_.side() != RowsModel::Side::Both && !model_.flag(index)) {
            painter->fillRect(option.rect, groundOf(index));
        }
        painter->fillRect(option.rect.adjusted(0, option.rect.height() - 1, 0, 0), colors().canvas);
        QRectF box = option.rect.adjusted(padding, 0, -padding, 0);
        if (const auto flag = model_.flag(index)) {
            paintPill(*painter, {box.left(), box.center().y() - 10, flagWidth, 20}, toQt(flagName(*flag)),
                      flagColors(*flag).ink, flagColors(*flag).paper);
            return;
        }
        if (model_.isAbsent(index.row())) {
            return;
        }
        const std::vector<Span> spans = spansOf(model_, index);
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
    /// Side by side, a row that comes or goes is tinted, and so is a cell that changes.
    QBrush groundOf(const QModelIndex& index) const {
        if (model_.isAbsent(index.row())) {
            return {isDarkTheme() ? colors().line : colors().border, Qt::BDiagPattern};
        }
        const auto flag = model_.flag(index.siblingAtColumn(0));
        const bool differs = flag == Flag::Insert || flag == Flag::Delete || model_.cell(index).changed;
        return flag && differs ? flagColors(*flag).paper : colors().surface;
    }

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
            [this](const QModelIndex& now) { Q_EMIT rowChosen(now.isValid() ? model_->list().number(now.row()) : 0); });
    connect(model_, &RowsModel::modelReset, this, [this] { Q_EMIT rowChosen(0); });
    widening_.setSingleShot(true);
    connect(&widening_, &QTimer::timeout, this, &RowsGrid::widenColumns);
    for (const QScrollBar* bar : {verticalScrollBar(), horizontalScrollBar()}) {
        connect(bar, &QScrollBar::valueChanged, &widening_, qOverload<>(&QTimer::start));
    }
    connect(horizontalHeader(), &QHeaderView::sectionResized, this, [this](int column) {
        if (horizontalHeader()->underMouse() && QGuiApplication::mouseButtons() == Qt::LeftButton) {
            sizedByHand_.insert(column);
        }
    });
    // To paint itself, a heading would ask whether each of millions of rows is selected.
    for (QHeaderView* header : {horizontalHeader(), verticalHeader()}) {
        header->setSelectionModel(new QItemSelectionModel(model_, header));
    }
    horizontalHeader()->disconnect(SIGNAL(sectionPressed(int)), this);
    horizontalHeader()->disconnect(SIGNAL(sectionEntered(int)), this);
    horizontalHeader()->setIconSize({11, 11});
    horizontalHeader()->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(horizontalHeader(), &QHeaderView::sectionClicked, this, &RowsGrid::stepSort);
    connect(horizontalHeader(), &QWidget::customContextMenuRequested, this, [this](QPoint point) {
        showMenu(horizontalHeader()->logicalIndexAt(point), {}, horizontalHeader()->mapToGlobal(point));
    });
}

void RowsGrid::showRows(const RowList& list, RowsModel::Side side) {
    const bool wasEmpty = model_->rowCount() == 0;
    const bool isRelisted = list.rows && list.rows == model_->list().rows && !wasEmpty;
    if (!isRelisted) {
        if (model_->show(list, side) || (wasEmpty && model_->rowCount() > 0)) {
            fitColumns();
        }
        return;
    }
    // The same rows in another order leave the columns where they are.
    const int scrolled = horizontalScrollBar()->value();
    const int column = currentIndex().column();
    std::vector<int> widths(model_->columnCount());
    std::ranges::generate(widths, [this, at = 0]() mutable { return columnWidth(at++); });
    if (model_->show(list, side)) {
        for (int at = 0; at < model_->columnCount(); ++at) {
            const bool hasBadge = model_->headerData(at, Qt::Horizontal, Qt::DecorationRole).isValid();
            setColumnWidth(at, std::max(widths[at], hasBadge ? horizontalHeader()->sectionSizeHint(at) : 0));
        }
        setCurrentIndex(model_->index(0, column));
        scrollToTop();
        horizontalScrollBar()->setValue(scrolled);
        widening_.start();
    }
}

bool RowsGrid::goToRow(std::int64_t number) {
    const auto index = model_->list().indexOf(number);
    if (!index || *index >= RowsModel::mostRows) {
        return false;
    }
    const auto row = static_cast<int>(*index);
    model_->reach(row);
    selectRow(row);
    scrollTo(currentIndex());
    return true;
}

QString RowsGrid::currentColumn() const {
    if (const auto& sort = model_->list().query.sort; sort && !currentIndex().isValid()) {
        return toQt(sort->column);
    }
    return model_->headerData(std::max(currentIndex().column(), 0), Qt::Horizontal, Qt::DisplayRole).toString();
}

void RowsGrid::fitColumns() {
    constexpr int sampledCells = 1000;
    sizedByHand_.clear();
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

void RowsGrid::widenColumns() {
    const QRect view = viewport()->rect();
    for (int row = rowAt(0); row >= 0 && row < model_->rowCount() && rowViewportPosition(row) < view.bottom(); ++row) {
        for (int column = std::max(columnAt(0), 0);
             column < model_->columnCount() && columnViewportPosition(column) < view.right(); ++column) {
            const int width = std::min(itemDelegate()->sizeHint({}, model_->index(row, column)).width(), widestColumn);
            if (width > columnWidth(column) && !isColumnHidden(column) && !sizedByHand_.contains(column)) {
                setColumnWidth(column, width);
            }
        }
    }
}

void RowsGrid::setEmptyText(const QString& text) {
    if (std::exchange(emptyText_, text) != text) {
        viewport()->update();
    }
}

void RowsGrid::copy() {
    constexpr std::int64_t mostCells = 100'000;
    QString text;
    for (const QItemSelectionRange& range : selectionModel()->selection()) {
        if (std::int64_t{range.height()} * range.width() > mostCells) {
            QToolTip::showText(
                mapToGlobal(rect().center()),
                tr("Nothing was copied. For more than %1 cells, use Export.").arg(toQt(grouped(mostCells))), this);
            return;
        }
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

void RowsGrid::stepSort(int column) {
    const RowQuery::Sort up{model_->field(column).name, false};
    const RowQuery::Sort down{up.column, true};
    setCurrentIndex(currentIndex().siblingAtColumn(column));
    const auto& now = model_->list().query.sort;
    Q_EMIT sortWanted(now == down ? std::nullopt : std::optional(now == up ? down : up));
}

void RowsGrid::showMenu(int column, const QModelIndex& cell, QPoint where) {
    if (column < 0) {
        return;
    }
    const std::string name = model_->field(column).name;
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    if (cell.isValid()) {
        menu->addAction(tr("&Copy"), this, &RowsGrid::copy);
        const auto& text = model_->cell(cell).text;
        const ColumnFilter filter{name, text ? ColumnFilter::Test::Is : ColumnFilter::Test::IsNull, text.value_or("")};
        menu->addAction(tr("&Only rows where it %1").arg(withoutMnemonic(toQt(filter.describe()))), this,
                        [this, filter] { Q_EMIT filterWanted(filter); });
    }
    menu->addAction(tr("&Filter…"), this, [this, name] { Q_EMIT filterLineWanted(toQt(name)); });
    menu->addSeparator();
    menu->addAction(tr("Sort &ascending"), this, [this, name] { Q_EMIT sortWanted({{name, false}}); });
    menu->addAction(tr("Sort &descending"), this, [this, name] { Q_EMIT sortWanted({{name, true}}); });
    if (model_->list().query.sort) {
        menu->addAction(tr("&Unsort"), this, [this] { Q_EMIT sortWanted({}); });
    }
    menu->addSeparator();
    Q_EMIT menuWanted(menu, toQt(name));
    menu->popup(where);
}

void RowsGrid::contextMenuEvent(QContextMenuEvent* event) {
    const bool byMouse = event->reason() == QContextMenuEvent::Mouse;
    const QModelIndex cell = byMouse ? indexAt(event->pos()) : currentIndex();
    showMenu(cell.column(), cell, byMouse ? event->globalPos() : viewport()->mapToGlobal(visualRect(cell).center()));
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
