// The Rows tab: the rows of one port of the current node, and how far they can be trusted to be all.
#pragma once

#include "core/job/job.h"

#include <QWidget>

class QLabel;
class QSplitter;
class QToolButton;

namespace mw {

class FlagChips;
class Notice;
class OpenJob;
class Picker;
class RowsGrid;
class TableViews;

class PreviewPanel : public QWidget {
    Q_OBJECT
public:
    explicit PreviewPanel(OpenJob& job);

    void showPort(const std::optional<Wire>& port);
    /// Puts a panel to the right of the grid. It takes no room while it is hidden.
    void setSidePanel(QWidget* panel);
    /// Selects the row of this number among the port's rows, from 1.
    void goToRow(std::int64_t number);

Q_SIGNALS:
    /// The number of the current row among the port's rows, from 1; 0 for none.
    void rowChosen(std::int64_t number);
    void problemsWanted();

private:
    /// The current node's outputs, then the wires into it, each with its name in the chooser.
    std::vector<std::pair<QString, Wire>> portChoices() const;
    void followNode();
    void followJob();
    void refresh();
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
    RowsGrid* grid_;
    QSplitter* sides_;
    /// Shown in place of the output of a node that is still blank.
    std::optional<Wire> standIn_;
};

} // namespace mw
