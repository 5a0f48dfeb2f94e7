// The previewed rows of a port as a table, with the flag first.
#pragma once

#include "core/engine/preview_rows.h"

#include <QAbstractTableModel>

namespace mw {

class RowsModel : public QAbstractTableModel {
    Q_OBJECT
public:
    using QAbstractTableModel::QAbstractTableModel;

    /// The same rows and filter again take in what has been added since. True if the table was made anew.
    bool show(const std::shared_ptr<const PreviewRows>& rows, std::optional<Flag> filter);

    const PreviewRows::Cell& cell(const QModelIndex& index) const;
    /// Only in the flag column.
    std::optional<Flag> flag(const QModelIndex& index) const;
    std::int64_t number(int index) const { return row(index).number; }
    const Field& field(int column) const { return rows_->schema()[fields_[column]]; }

    int rowCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : size_; }
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    const PreviewRows::Row& row(int index) const;

    std::shared_ptr<const PreviewRows> rows_;
    std::optional<Flag> filter_;
    /// For each column of the table, that of the schema.
    std::vector<std::size_t> fields_;
    bool flagFirst_ = false;
    int size_ = 0;
    /// A view asks for a row's cells one at a time, and each row is formatted as a whole.
    mutable std::optional<std::pair<int, PreviewRows::Row>> lastRow_;
};

} // namespace mw
