// Works out which of a preview's rows are listed, and in what order, off the UI thread.
#pragma once

#include "core/browse/row_query.h"
#include "ui/document/background_task.h"

#include <QObject>

namespace mw {

/// Without `positions` it grows with the rows.
struct RowList {
    std::shared_ptr<const PreviewRows> rows;
    RowQuery query;
    std::shared_ptr<const LargeArray<RowNumber>> positions;

    std::size_t size() const;
    PreviewRows::Row row(std::size_t index) const;
    /// Among all the port's rows, from 1.
    std::int64_t number(std::size_t index) const;
    std::optional<std::size_t> indexOf(std::int64_t number) const;
    bool operator==(const RowList&) const = default;
};

class RowLister : public QObject {
    Q_OBJECT
public:
    /// Rows that are still coming are gone through again once they have all come. Emits nothing.
    void want(const std::shared_ptr<const PreviewRows>& rows, bool areComing, RowQuery query);

    /// Until the work is done, this is the list from before.
    const RowList& list() const { return list_; }
    bool isWorking() const { return isWorking_; }
    const QString& fault() const { return fault_; }

Q_SIGNALS:
    void answered();

private:
    RowList wanted_;
    std::size_t scannedRows_ = 0;
    RowList list_;
    bool isWorking_ = false;
    QString fault_;
    BackgroundTask task_;
};

} // namespace mw
