// Keeps a draft of each job with unsaved changes, and finds the drafts that a crash has left.
#pragma once

#include "core/job/job.h"
#include "ui/document/background_task.h"

#include <QThreadPool>
#include <QTimer>

#include <filesystem>
#include <map>
#include <set>

namespace mw {

class Workbench;

/// A file in the state folder. Whoever holds its lock is alive, so one that can be locked was left by a crash.
class DraftFile;

struct Draft {
    Job job;
    QString title;
    /// Empty for a job that has never been saved.
    std::filesystem::path file;
    std::filesystem::path folder;
    /// As DiskWatch::base.
    std::string base;
    bool isTrusted = false;
    std::shared_ptr<DraftFile> keptIn;
};

class Recovery : public QObject {
    Q_OBJECT
public:
    explicit Recovery(QObject* parent);

    void follow(Workbench& bench);
    /// For a job that the analyst has closed, saved or not.
    void forget(Workbench& bench);

    /// Those that a crash has left. Unless they are taken or discarded, the next designer finds them again.
    const std::vector<Draft>& found() const { return found_; }
    /// `open` gives the tab for a draft, into which that is then put.
    void restoreAll(const std::function<Workbench&(const Draft&)>& open);
    void discardAll();

Q_SIGNALS:
    void foundChanged();
    void failed(const QString& message);

private:
    void update(Workbench& bench);
    void remove(std::shared_ptr<DraftFile> file);

    std::filesystem::path folder_;
    std::vector<Draft> found_;
    std::map<Workbench*, std::shared_ptr<DraftFile>> files_;
    /// In milliseconds, and no two alike.
    std::map<Workbench*, qint64> openedAt_;
    qint64 lastOpenedAt_ = 0;
    std::set<Workbench*> changed_;
    bool hasFailed_ = false;
    QTimer delay_;
    BackgroundTask search_;
    /// One thread, so that a removal never overtakes a write. It is waited for at the end.
    QThreadPool writer_;
};

} // namespace mw
