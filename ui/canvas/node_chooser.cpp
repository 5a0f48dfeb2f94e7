// A search field over the list of nodes to add.
#include "ui/canvas/node_chooser.h"

#include "ui/document/strings.h"
#include "ui/theme/controls.h"
#include "ui/theme/drawing.h"
#include "ui/theme/icons.h"

#include <QApplication>
#include <QKeyEvent>
#include <QLineEdit>
#include <QListWidget>
#include <QMimeData>
#include <QStyledItemDelegate>

namespace mw {
namespace {

constexpr int entryRole = Qt::UserRole;
constexpr int aliasRole = Qt::UserRole + 1;

QString categoryTitle(Category category) {
    constexpr std::array titles{"Sources", "Lookups", "Transforms", "Targets"};
    return titles.at(static_cast<std::size_t>(category));
}

class EntryDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    /// Rows close up if that brings them all into view.
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        constexpr int tightest = 19;
        constexpr int roomy = 24;
        const int share = option.widget->contentsRect().height() / index.model()->rowCount();
        const int pitch = share < tightest ? roomy : std::min(share, roomy);
        return {100, index.data(aliasRole).toString().isEmpty() ? pitch : 40};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const QRectF box = option.rect;
        const QString title = index.data().toString();
        if (!index.data(entryRole).isValid()) {
            paintText(*painter, box.adjusted(4, 5, 0, 0), title, uiFont(12, QFont::DemiBold), colors().muted);
            return;
        }
        // After a drag the list still takes the pointer to be where it left.
        const bool hovered = option.state.testFlag(QStyle::State_MouseOver) &&
                             box.contains(option.widget->mapFromGlobal(QCursor::pos()));
        if (hovered || option.state.testFlag(QStyle::State_Selected)) {
            paintBox(*painter, box, 6, colors().accentSoft);
        }
        const PaletteEntry& entry = paletteEntries()[index.data(entryRole).toInt()];
        const double tile = std::min(20.0, box.height() - 3);
        paintTile(*painter, centredOn({box.left() + 15, box.center().y()}, {tile, tile}), toQt(entry.preset.icon),
                  categoryColor(entry.type->category));
        const QString alias = index.data(aliasRole).toString();
        paintText(*painter, box.adjusted(34, 0, 0, alias.isEmpty() ? 0 : -14), title, uiFont(), colors().text);
        paintText(*painter, box.adjusted(34, 18, 0, 0), alias, uiFont(11), colors().muted);
    }
};

class EntryList : public QListWidget {
protected:
    void resizeEvent(QResizeEvent* event) override {
        QListWidget::resizeEvent(event);
        scheduleDelayedItemsLayout();
    }

    void startDrag(Qt::DropActions actions) override {
        QListWidget::startDrag(actions);
        setCurrentItem(nullptr);
    }

    QMimeData* mimeData(const QList<QListWidgetItem*>& items) const override {
        auto* dragged = new QMimeData;
        dragged->setData(paletteMimeType, items.front()->data(entryRole).toByteArray());
        return dragged;
    }
};

} // namespace

NodeChooser::NodeChooser(QWidget* parent) : QFrame(parent), search_(new QLineEdit), list_(new EntryList) {
    search_->setPlaceholderText(tr("Search nodes"));
    search_->setAccessibleName(search_->placeholderText());
    search_->addAction(themedIcon("search"), QLineEdit::LeadingPosition);
    search_->installEventFilter(this);
    list_->setItemDelegate(new EntryDelegate(list_));
    list_->setDragDropMode(QAbstractItemView::DragOnly);
    list_->setFocusPolicy(Qt::NoFocus);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list_->viewport()->setAttribute(Qt::WA_Hover);
    setFocusProxy(search_);

    auto* layout = columnLayout(this, 4, {10, 10, 10, 6});
    layout->addWidget(search_);
    layout->addWidget(list_);
    connect(search_, &QLineEdit::textChanged, this, &NodeChooser::list);
    connect(search_, &QLineEdit::returnPressed, this, &NodeChooser::chooseCurrent);
    connect(list_, &QListWidget::itemClicked, this, [this](QListWidgetItem* item) {
        list_->setCurrentItem(item);
        chooseCurrent();
    });
    list();
}

void NodeChooser::reset(Filter filter) {
    filter_ = std::move(filter);
    search_->clear();
    list();
}

void NodeChooser::list() {
    const bool searching = !search_->text().trimmed().isEmpty();
    const auto addHeading = [this](const QString& text) { (new QListWidgetItem(text, list_))->setFlags({}); };
    list_->clear();
    std::optional<Category> category;
    for (const PaletteMatch& match : searchPalette(search_->text())) {
        const PaletteEntry& entry = paletteEntries()[match.entry];
        if (filter_ && !filter_(*entry.type)) {
            continue;
        }
        if (!searching && std::exchange(category, entry.type->category) != entry.type->category) {
            addHeading(categoryTitle(*category));
        }
        auto* item = new QListWidgetItem(toQt(entry.preset.title), list_);
        item->setData(entryRole, match.entry);
        item->setData(aliasRole, match.alias);
        item->setToolTip(plainTip(toQt(entry.preset.summary)));
    }
    if (list_->count() == 0) {
        addHeading(tr("No node of that name"));
    } else if (searching) {
        list_->setCurrentRow(0);
    }
}

void NodeChooser::chooseCurrent() {
    const QVariant entry = list_->currentIndex().data(entryRole);
    if (entry.isValid()) {
        search_->clear();
        list_->setCurrentItem(nullptr);
        Q_EMIT chosen(paletteEntries()[entry.toInt()]);
    }
}

bool NodeChooser::eventFilter(QObject* /*watched*/, QEvent* event) {
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    if (key == Qt::Key_Up || key == Qt::Key_Down) {
        QApplication::sendEvent(list_, event);
        return true;
    }
    if (key == Qt::Key_Escape) {
        search_->clear();
    }
    if (key == Qt::Key_Escape || event->type() == QEvent::FocusOut) {
        Q_EMIT dismissed();
    }
    return key == Qt::Key_Escape;
}

} // namespace mw
