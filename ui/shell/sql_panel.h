// The job as a script of SQL, which follows the edits for as long as it is in view.
#pragma once

#include "ui/document/background_task.h"
#include "ui/shell/problems_panel.h"

#include <QTimer>

class QLabel;
class QPushButton;

namespace mw {

class Picker;
class SqlEditor;
class Workbench;

class SqlPanel : public QWidget {
public:
    explicit SqlPanel(Workbench& bench);

    ProblemsPanel& problems() const { return *problems_; }

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void outdate();
    void write();
    void present(const QString& script, const std::vector<Fault>& faults);

    Workbench& bench_;
    Picker* dialect_;
    QLabel* state_;
    QPushButton* copy_;
    QPushButton* save_;
    SqlEditor* script_;
    ProblemsPanel* problems_;
    QTimer pause_;
    BackgroundTask task_;
};

} // namespace mw
