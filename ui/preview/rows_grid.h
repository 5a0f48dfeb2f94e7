// The grid of previewed rows: flags as pills, old values struck out beside the new, and null apart from empty text.
#pragma once

#include "ui/preview/rows_model.h"

#include <QTableView>

class QMenu;

namespace mw {

class RowsGrid : public QTableView {
    Q_OBJECT
public:
    RowsGrid();

    void showRows(const RowList& list, RowsModel::Side side);
    /// False if no row of that number is listed.
    bool goToRow(std::int64_t number);
    /// The name of the current column, or else of the sorted or the first.
    QString currentColumn() const;
    void keyboardSearch(const QString& text) override { Q_EMIT typed(text); }
    /// Shown while there are no rows.
    void setEmptyText(const QString& text);
    /// The selected cells, with tabs between them, as a spreadsheet takes them.
    void copy();

Q_SIGNALS:
    void rowChosen(std::int64_t number);
    void sortWanted(const std::optional<mw::RowQuery::Sort>& sort);
    void filterWanted(const mw::ColumnFilter& filter);
    void filterLineWanted(const QString& column);
    /// For others to add what can be done with a column.
    void menuWanted(QMenu* menu, const QString& column);
    void typed(const QString& text);

protected:
    void contextMenuEvent(QContextMenuEvent* event) override;
    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void fitColumns();
    /// For the rows in view, which may have longer values than the first.
    void widenColumns();
    /// Up, then down, then as the rows came.
    void stepSort(int column);
    /// `cell` is invalid for a heading.
    void showMenu(int column, const QModelIndex& cell, QPoint where);

    RowsModel* model_;
    QString emptyText_;
    QSet<int> sizedByHand_;
    QTimer widening_;
};

} // namespace mw
