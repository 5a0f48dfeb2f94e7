// The Profile tab: a line for each column of the previewed port, and a chart of the current one.
#pragma once

#include "core/browse/profile.h"
#include "ui/document/background_task.h"

#include <QWidget>

class QLabel;
class QSplitter;
class QTreeWidget;

namespace mw {

class Histogram;
class OpenJob;

/// It works only while it is in view.
class ProfilePanel : public QWidget {
    Q_OBJECT
public:
    explicit ProfilePanel(OpenJob& job);

    bool isWorking() const { return isWorking_; }

Q_SIGNALS:
    void rowsWanted(const mw::ColumnFilter& filter);

protected:
    void showEvent(QShowEvent* /*event*/) override { refresh(); }

private:
    void refresh();
    void list(Profile profile);
    void showColumn();
    const ColumnProfile* currentColumn() const;
    QString standing() const;

    OpenJob& job_;
    QLabel* note_;
    QSplitter* body_;
    QTreeWidget* columns_;
    QLabel* title_;
    Histogram* chart_;
    /// What the profile is of, or will be.
    std::weak_ptr<const PreviewRows> rows_;
    std::size_t pages_ = 0;
    bool isWorking_ = false;
    QString fault_;
    Profile profile_;
    BackgroundTask task_;
};

} // namespace mw
