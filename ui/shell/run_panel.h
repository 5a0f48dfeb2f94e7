// The Run tab: the progress of a run, its question before deletes, and what it wrote.
#pragma once

#include <QWidget>

class QLabel;
class QProgressBar;

namespace mw {

class OpenJob;
class ProblemsPanel;

class RunPanel : public QWidget {
    Q_OBJECT
public:
    explicit RunPanel(OpenJob& job);
    ProblemsPanel& problems() const { return *problems_; }

private:
    void refresh();

    OpenJob& job_;
    QLabel* headline_;
    QLabel* detail_;
    QProgressBar* progress_;
    QWidget* question_;
    ProblemsPanel* problems_;
};

/// One sentence on how the run stands.
QString runHeadline(const OpenJob& job);

QString durationText(double seconds);

} // namespace mw
