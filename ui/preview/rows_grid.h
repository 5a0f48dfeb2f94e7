// The grid of previewed rows: flags as pills, old values struck out beside the new, and null apart from empty text.
#pragma once

#include "ui/preview/rows_model.h"

#include <QTableView>

namespace mw {

class RowsGrid : public QTableView {
    Q_OBJECT
public:
    RowsGrid();

    void showRows(const std::shared_ptr<const PreviewRows>& rows, std::optional<Flag> filter);
    /// Shown while there are no rows.
    void setEmptyText(const QString& text);
    /// The selected cells, with tabs between them, as a spreadsheet takes them.
    void copy() const;

Q_SIGNALS:
    void rowChosen(std::int64_t number);

protected:
    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void fitColumns();

    RowsModel* model_;
    QString emptyText_;
};

} // namespace mw
