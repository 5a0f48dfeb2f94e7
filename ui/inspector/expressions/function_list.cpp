// The functions with their help, in a list that can be searched.
#include "ui/inspector/expressions/function_list.h"

#include "core/base/text.h"
#include "core/expr/function.h"
#include "ui/document/strings.h"
#include "ui/theme/controls.h"
#include "ui/theme/theme.h"

#include <QCoreApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QTableWidget>

namespace mw {
namespace {

constexpr QSize listSize(600, 420);
constexpr int usageWidth = 250;

QString helpOf(const Function& function) {
    const std::vector<std::string> others(function.names.begin() + 1, function.names.end());
    return toQt(function.help) + (others.empty() ? QString() : QObject::tr(" Also %1.").arg(toQt(joined(others))));
}

class FunctionList : public QFrame {
public:
    FunctionList(QWidget* parent, const Vocabulary& vocabulary, std::function<void(const Function&)> onChoice)
        : QFrame(parent, Qt::Popup), onChoice_(std::move(onChoice)), table_(new QTableWidget(0, 2)) {
        setObjectName("functionList");
        setAttribute(Qt::WA_DeleteOnClose);
        resize(listSize);
        auto* search = new QLineEdit;
        search->setPlaceholderText(tr("Search the functions by name or by what they do"));
        search->setAccessibleName(search->placeholderText());
        table_->horizontalHeader()->hide();
        table_->verticalHeader()->hide();
        table_->setColumnWidth(0, usageWidth);
        table_->horizontalHeader()->setStretchLastSection(true);
        table_->verticalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
        table_->setSelectionBehavior(QAbstractItemView::SelectRows);
        table_->setSelectionMode(QAbstractItemView::SingleSelection);
        table_->setEditTriggers(QAbstractItemView::NoEditTriggers);
        table_->setShowGrid(false);
        table_->setFocusPolicy(Qt::NoFocus);
        auto* layout = columnLayout(this, 8, {10, 10, 10, 10});
        layout->addWidget(search);
        layout->addWidget(table_);
        for (const FunctionGroup& group : functionGroups()) {
            addGroup(group, vocabulary);
        }
        narrow({});
        search->setFocus();
        connect(search, &QLineEdit::textChanged, this, &FunctionList::narrow);
        connect(table_, &QTableWidget::cellClicked, this, &FunctionList::choose);
    }

protected:
    void keyPressEvent(QKeyEvent* event) override {
        if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
            choose(table_->currentRow());
        } else if (QList<int>{Qt::Key_Up, Qt::Key_Down, Qt::Key_PageUp, Qt::Key_PageDown}.contains(event->key())) {
            // Straight to the table, since a key that it has no use for would climb back here.
            static_cast<QObject*>(table_)->event(event);
        } else {
            QFrame::keyPressEvent(event);
        }
    }

private:
    struct Line {
        /// Null for the title of a group.
        const Function* function;
        int titleRow;
    };

    void addGroup(const FunctionGroup& group, const Vocabulary& vocabulary) {
        const int titleRow = addLine({nullptr, table_->rowCount()}, toQt(group.title), {});
        table_->item(titleRow, 0)->setFont(uiFont(13, QFont::DemiBold));
        table_->item(titleRow, 0)->setForeground(colors().text);
        for (const Function& function : group.functions) {
            if (vocabulary.offers(function)) {
                addLine({&function, titleRow}, toQt(function.usage()), helpOf(function));
            }
        }
    }

    int addLine(Line line, const QString& usage, const QString& help) {
        const int row = table_->rowCount();
        lines_.push_back(line);
        table_->insertRow(row);
        for (int column = 0; const QString& text : {usage, help}) {
            auto* item = new QTableWidgetItem(text);
            item->setFlags(line.function != nullptr ? Qt::ItemIsEnabled | Qt::ItemIsSelectable : Qt::NoItemFlags);
            item->setForeground(column == 0 ? colors().accent : colors().text);
            table_->setItem(row, column++, item);
        }
        return row;
    }

    void narrow(const QString& wanted) {
        const QStringList words = wanted.split(' ', Qt::SkipEmptyParts);
        int best = -1;
        int bestRank = -1;
        for (int row = 0; row < table_->rowCount(); ++row) {
            const auto& [function, titleRow] = lines_[row];
            const QString usage = table_->item(row, 0)->text();
            const QString all = usage + ' ' + table_->item(row, 1)->text() + ' ' + table_->item(titleRow, 0)->text();
            const bool fits = function != nullptr && std::ranges::all_of(words, [&](const QString& word) {
                                  return all.contains(word, Qt::CaseInsensitive);
                              });
            table_->setRowHidden(row, !fits);
            if (!fits) {
                continue;
            }
            table_->showRow(titleRow);
            const bool isNamed = function == findFunction(nameKey(wanted.toStdString()));
            if (const int rank = isNamed ? 2 : static_cast<int>(usage.startsWith(wanted, Qt::CaseInsensitive));
                rank > bestRank) {
                best = row;
                bestRank = rank;
            }
        }
        table_->setCurrentCell(best, 0);
    }

    void choose(int row) {
        if (row >= 0 && lines_[row].function != nullptr) {
            close();
            onChoice_(*lines_[row].function);
        }
    }

    std::function<void(const Function&)> onChoice_;
    QTableWidget* table_;
    std::vector<Line> lines_;
};

} // namespace

void showFunctionList(QWidget* anchor, const Vocabulary& vocabulary, std::function<void(const Function&)> onChoice) {
    auto* list = new FunctionList(anchor, vocabulary, std::move(onChoice));
    const QRect room = anchor->window()->geometry();
    const QPoint corner = anchor->mapToGlobal(QPoint(-list->width() - 8, 0));
    list->move(std::max(corner.x(), room.left()),
               std::max(room.top(), std::min(corner.y(), room.bottom() - list->height())));
    list->show();
}

} // namespace mw
