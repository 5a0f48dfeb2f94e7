// For a node that writes a table: its views, one click apart, and a line on what a run would write.
#pragma once

#include "core/job/job.h"

#include <QWidget>

#include <functional>

class QAbstractButton;
class QLabel;

namespace mw {

class OpenJob;

class TableViews : public QWidget {
public:
    TableViews(OpenJob& job, const std::function<void(const Wire&)>& onChosen);

    /// Hides it unless the current node writes a table.
    void refresh();

private:
    QString plan(const std::string& node) const;

    OpenJob& job_;
    std::vector<std::pair<std::string, QAbstractButton*>> buttons_;
    QLabel* plan_;
};

} // namespace mw
