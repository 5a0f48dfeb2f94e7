// The Rows tab: the rows of one port of the current node, and how far they can be trusted to be all.
#pragma once

#include "core/job/job.h"

#include <QWidget>

class QLabel;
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

Q_SIGNALS:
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
    /// Shown in place of the output of a node that is still blank.
    std::optional<Wire> standIn_;
};

} // namespace mw
