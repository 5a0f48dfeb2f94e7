// A searchable tree of the job's connections, their tables and their columns.
#include "ui/servers/table_browser.h"

#include "ui/document/open_job.h"
#include "ui/document/strings.h"
#include "ui/theme/controls.h"
#include "ui/theme/icons.h"

#include <QLineEdit>
#include <QMimeData>
#include <QTreeWidget>

namespace mw {
namespace {

enum ItemType { ConnectionItem = QTreeWidgetItem::UserType, TableItem, ColumnItem, NoteItem };

std::string nameOf(const QTreeWidgetItem* item) {
    return item->text(0).toStdString();
}

QTreeWidgetItem* addItem(QTreeWidgetItem* parent, ItemType type, const QString& text, const QString& icon = {}) {
    auto* item = new QTreeWidgetItem(parent, {text}, type);
    item->setToolTip(0, plainTip(text));
    item->setFlags(type == NoteItem ? Qt::NoItemFlags : Qt::ItemIsEnabled | Qt::ItemIsSelectable);
    if (type == TableItem) {
        item->setFlags(item->flags() | Qt::ItemIsDragEnabled);
    }
    if (type == ConnectionItem || type == TableItem) {
        item->setChildIndicatorPolicy(QTreeWidgetItem::ShowIndicator);
    }
    if (!icon.isEmpty()) {
        item->setIcon(0, themedIcon(icon));
    }
    return item;
}

void showNote(QTreeWidgetItem* item, const QString& note, const QString& detail = {}) {
    qDeleteAll(item->takeChildren());
    addItem(item, NoteItem, note)->setToolTip(0, plainTip(detail.isEmpty() ? note : detail));
}

/// Tables come as columns without a type.
void showEntries(QTreeWidgetItem* item, const std::vector<ColumnEntry>& entries) {
    qDeleteAll(item->takeChildren());
    for (const ColumnEntry& entry : entries) {
        if (item->type() == ConnectionItem) {
            addItem(item, TableItem, toQt(entry.name), "table");
        } else {
            addItem(item, ColumnItem, toQt(entry.name + "  ·  " + entry.type), entry.isKey ? "key" : "dot");
        }
    }
    if (entries.empty()) {
        showNote(item, QObject::tr("Nothing here yet"));
    }
}

std::vector<ColumnEntry> listEntries(const Request& request, const std::string& connection,
                                     const std::optional<std::string>& table) {
    if (table) {
        return listColumns(request, connection, *table);
    }
    std::vector<ColumnEntry> tables;
    for (const std::string& name : listTables(request, connection)) {
        tables.push_back({name});
    }
    return tables;
}

class TableTree : public QTreeWidget {
protected:
    QMimeData* mimeData(const QList<QTreeWidgetItem*>& items) const override {
        return tableMimeData(nameOf(items.front()->parent()), nameOf(items.front()));
    }

    void drawBranches(QPainter* painter, const QRect& area, const QModelIndex& index) const override {
        if (model()->hasChildren(index)) {
            paintIcon(*painter, QRectF(area.right() - 10, area.center().y() - 4, 10, 10),
                      isExpanded(index) ? "chevron-down" : "chevron-right", colors().muted);
        }
    }
};

} // namespace

TableBrowser::TableBrowser(OpenJob& job)
    : job_(job), search_(new QLineEdit), tree_(new TableTree), hint_(wrappedLabel({}, "muted")) {
    search_->setPlaceholderText(tr("Search tables"));
    search_->setAccessibleName(tr("Search tables"));
    search_->setProperty("setting", "tableSearch");
    tree_->setObjectName("tables");
    tree_->setAccessibleName(tr("Tables"));
    tree_->setHeaderHidden(true);
    tree_->setUniformRowHeights(true);
    tree_->setIndentation(12);
    tree_->setIconSize({13, 13});
    tree_->setExpandsOnDoubleClick(false);
    tree_->setDragDropMode(QAbstractItemView::DragOnly);
    setFocusProxy(search_);
    auto* head = rowLayout(nullptr, 2);
    head->addWidget(search_, 1);
    head->addWidget(iconButton("arrow-clockwise", tr("List the tables again"), [this] {
        job_.connections.retry();
        forget();
    }));
    auto* layout = columnLayout(this, 6, {8, 8, 4, 8});
    layout->addLayout(head);
    layout->addWidget(tree_, 1);
    layout->addWidget(hint_);

    connect(tree_, &QTreeWidget::itemExpanded, this, &TableBrowser::read);
    connect(tree_, &QTreeWidget::itemActivated, this, [this](QTreeWidgetItem* item) {
        if (item->type() == TableItem) {
            Q_EMIT chosen(tableEntry(nameOf(item->parent()), nameOf(item)));
        } else {
            item->setExpanded(!item->isExpanded());
        }
    });
    connect(search_, &QLineEdit::textChanged, this, [this] {
        for (int index = 0; index < tree_->topLevelItemCount(); ++index) {
            tree_->topLevelItem(index)->setExpanded(true);
        }
        filter();
    });
    // Queued, since reading is itself a way to learn that a server is gone.
    connect(&job.connections, &ConnectionWatch::updated, this, &TableBrowser::review, Qt::QueuedConnection);
    connect(&job.run, &JobRun::ended, this, &TableBrowser::forget);
}

void TableBrowser::showEvent(QShowEvent* /*event*/) {
    review();
}

void TableBrowser::forget() {
    basis_ = {};
    review();
}

void TableBrowser::review() {
    if (!isVisible()) {
        return;
    }
    const Request request = job_.document.request();
    Setting basis = Setting::list({request.job.connections, request.job.parameters,
                                   job_.document.environment().parameters, Setting::boolean(request.access.isTrusted)});
    for (const std::string& name : request.access.offline) {
        basis.append(name + job_.connections.statusOf(name).message);
    }
    if (std::exchange(basis_, basis) == basis) {
        return;
    }
    std::set<std::string> unfolded;
    for (const auto& [item, task] : readings_) {
        if (item->type() == ConnectionItem && item->isExpanded()) {
            unfolded.insert(nameOf(item));
        }
    }
    readings_.clear();
    tree_->clear();
    for (const auto& [name, settings] : request.job.connections.members()) {
        addItem(tree_->invisibleRootItem(), ConnectionItem, toQt(name), "hdd-stack")
            ->setExpanded(unfolded.contains(name));
    }
    hint_->setText(tree_->topLevelItemCount() > 0 ? tr("Drag a table onto the canvas, or press Enter on it.")
                                                  : tr("The job has no connection. Add one in its settings: Ctrl+J."));
}

void TableBrowser::read(QTreeWidgetItem* item) {
    const bool isTable = item->type() == TableItem;
    const std::string connection = nameOf(isTable ? item->parent() : item);
    const auto [reading, isNew] = readings_.try_emplace(item);
    if (!isNew) {
        return;
    }
    if (const auto& status = job_.connections.statusOf(connection); status.isOffline) {
        showNote(item, status.message.empty() ? tr("Connecting…") : tr("Offline"), toQt(status.message));
        return;
    }
    showNote(item, tr("Reading…"));
    const auto table = isTable ? std::optional(nameOf(item)) : std::nullopt;
    reading->second.start(
        [this, item, connection, table, request = job_.document.request()](const TaskLine& line) mutable {
            request.stop = line.stop;
            try {
                line.post([this, item, entries = listEntries(request, connection, table)] {
                    showEntries(item, entries);
                    filter();
                });
            } catch (const Failure& failure) {
                line.post([this, item, fault = failure.fault()] {
                    const QString message = toQt(fault.message);
                    showNote(item, fault.kind == Fault::Kind::Untrusted ? tr("Not trusted yet") : message, message);
                    job_.connections.note(fault);
                });
            } catch (const Stopped&) {
                return;
            }
        });
}

void TableBrowser::filter() {
    const QString wanted = search_->text().trimmed();
    for (QTreeWidgetItemIterator each(tree_); *each != nullptr; ++each) {
        if ((*each)->type() == TableItem) {
            (*each)->setHidden(!(*each)->text(0).contains(wanted, Qt::CaseInsensitive));
        }
    }
}

} // namespace mw
