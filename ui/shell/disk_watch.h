// Notices when something else changes a job's file, and keeps Save from overwriting that unasked.
#pragma once

#include "core/job/job.h"
#include "ui/document/background_task.h"

#include <QTimer>

#include <filesystem>

namespace mw {

class OpenJob;

/// A job file as it was at one moment.
struct DiskVersion {
    /// Of its bytes. Empty if there is no such file.
    std::string digest;
    /// With every node placed. Absent if it cannot be read, and then `fault` says why.
    std::optional<Job> job;
    std::string fault;

    static DiskVersion read(const std::filesystem::path& file);
};

/// It asks the file system at intervals, since a network share sends no notice of a change, and a watch on a file or
/// folder is lost when Git replaces it.
class DiskWatch : public QObject {
    Q_OBJECT
public:
    enum class State {
        InStep,
        Reloaded,   ///< In step, and the analyst is yet to take note.
        Diverged,   ///< The file has changed, and so has the job in the window.
        Unreadable, ///< The file has changed into something that is no job.
        Deleted,
    };

    explicit DiskWatch(OpenJob& job);

    State state() const { return state_; }
    /// Why the file is unreadable.
    const std::string& fault() const { return fault_; }
    /// The digest of the version that the job in the window was made from.
    const std::string& base() const { return base_; }
    void setBase(std::string digest);
    /// Whether closing the job would lose anything.
    bool holdsUnsavedWork() const;

    /// Throws a Failure. Returns false, having written nothing, if that is the job's file and has changed meanwhile.
    bool saveAs(const std::filesystem::path& file);
    /// Lets the next save replace the version that the analyst has been told of, and no later one.
    void allowOverwriting() { base_ = seen_; }
    /// Takes the file's version, as a step that can be undone.
    void reload();
    void dismiss() { setState(State::InStep); }

Q_SIGNALS:
    void stateChanged();

private:
    void poll();
    void forgetPoll();
    void consider(DiskVersion version, bool mayReload);
    void setState(State state);

    OpenJob& job_;
    State state_ = State::InStep;
    std::string fault_;
    std::string base_;
    std::string seen_;
    /// The file's size and times when it was last read.
    QString stamp_;
    bool isPolling_ = false;
    QTimer timer_;
    BackgroundTask task_;
};

} // namespace mw
