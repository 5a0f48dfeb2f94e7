// The listed rows of a port as a table, with the flag first. It reads only the rows that are asked for.
#pragma once

#include "ui/preview/row_lister.h"

#include <QAbstractTableModel>
#include <QTimer>

namespace mw {

class RowsModel : public QAbstractTableModel {
    Q_OBJECT
public:
    /// A view holds a few bytes for each row, and measures its height in 32 bits.
    static constexpr std::size_t mostRows = 20'000'000;

    /// Of a table's rows: as they are stored, or as a run will leave them.
    enum class Side { Both, Before, After };

    explicit RowsModel(QObject* parent);

    /// The same list again takes in what has been added since. True if the table was made anew.
    bool show(const RowList& list, Side side);
    const RowList& list() const { return list_; }
    Side side() const { return side_; }
    /// A view takes in millions of rows in steps. This takes them all at once, up to that row.
    void reach(int index);

    const PreviewRows::Cell& cell(const QModelIndex& index) const;
    /// Only in the flag column.
    std::optional<Flag> flag(const QModelIndex& index) const;
    /// The row is not in the table on this side.
    bool isAbsent(int index) const;
    const Field& field(int column) const { return list_.rows->schema()[fields_[column]]; }

    int rowCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : size_; }
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    const PreviewRows::Row& row(int index) const;
    int fullSize() const { return static_cast<int>(std::min(list_.size(), mostRows)); }
    void grow();
    QVariant badge(int column) const;

    RowList list_;
    Side side_ = Side::Both;
    /// For each column of the table, that of the schema.
    std::vector<std::size_t> fields_;
    int size_ = 0;
    QTimer growth_;
    /// A view asks for a row's cells one at a time, and each row is formatted as a whole.
    mutable std::optional<std::pair<int, PreviewRows::Row>> lastRow_;
};

} // namespace mw
