// The Rows tab: the rows of one port of the current node, and how far they can be trusted to be all.
#pragma once

#include "core/browse/row_export.h"
#include "core/job/job.h"
#include "ui/preview/row_lister.h"

#include <QWidget>

class QLabel;
class QLineEdit;
class QToolButton;

namespace mw {

class FilterBar;
class FlagChips;
class GridPair;
class Notice;
class OpenJob;
class Picker;
class RowsExport;
class TableViews;

class PreviewPanel : public QWidget {
    Q_OBJECT
public:
    explicit PreviewPanel(OpenJob& job);

    void showPort(const std::optional<Wire>& port);
    /// Selects the row of this number among the port's rows, from 1.
    void goToRow(std::int64_t number);
    /// Lists the rows that pass this filter, and no other.
    void showOnly(const ColumnFilter& filter);
    void focusFind();
    void editFilter();
    /// Whether the list is of the job as it is, and has stopped changing.
    bool isSettled() const;
    bool isSideBySide() const { return isSideBySide_; }
    void exportRows(ExportFormat format);
    /// The count of rows, and the buttons that pause and refresh the preview. The caller gives it a place.
    QWidget* controls() const { return controls_; }

Q_SIGNALS:
    /// The number of the current row among the port's rows, from 1; 0 for none.
    void rowChosen(std::int64_t number);
    void problemsWanted();
    void settledChanged();
    void sideBySideChanged();

private:
    /// The current node's outputs, then the wires into it, each with its name in the chooser.
    std::vector<std::pair<QString, Wire>> portChoices() const;
    void followNode();
    void followJob();
    void listenToGrids();
    void clearFilters();
    void refresh();
    bool isOfWholeInput() const;
    QString countsText() const;
    QString summary() const;
    QString emptyText() const;
    QString capText() const;
    /// The first error that keeps rows from reaching the port.
    QString blockingFault() const;

    OpenJob& job_;
    TableViews* views_;
    Picker* ports_;
    FlagChips* chips_;
    QLabel* summary_;
    QToolButton* pause_;
    Notice* cap_;
    Notice* fault_;
    GridPair* grids_;
    QWidget* controls_;
    QLineEdit* find_;
    FilterBar* filters_;
    RowsExport* export_;
    std::optional<RowQuery::Sort> sort_;
    RowLister lister_;
    bool isSideBySide_ = false;
    bool wasSettled_ = false;
    /// Shown in place of the output of a node that is still blank.
    std::optional<Wire> standIn_;
};

} // namespace mw
