// Notices when something else changes a job's file.
#include "ui/shell/disk_watch.h"

#include "core/job/job_file.h"
#include "core/job/json.h"
#include "core/nodes/node_types.h"
#include "ui/canvas/tidy_layout.h"
#include "ui/document/open_job.h"
#include "ui/document/trust.h"

#include <QDateTime>
#include <QFileInfo>

namespace mw {
namespace {

constexpr int pollMs = 500;

QString stampOf(const std::filesystem::path& file) {
    const QFileInfo info(file);
    return QString("%1 %2 %3")
        .arg(info.size())
        .arg(info.lastModified().toMSecsSinceEpoch())
        .arg(info.metadataChangeTime().toMSecsSinceEpoch());
}

std::string digestOfFile(const std::filesystem::path& file) {
    try {
        return digestOf(readSmallFile(file));
    } catch (const Failure&) {
        return QFileInfo(file).exists() ? "unreadable" : "";
    }
}

} // namespace

DiskVersion DiskVersion::read(const std::filesystem::path& file) {
    DiskVersion version;
    try {
        const std::string text = readSmallFile(file);
        version.digest = digestOf(text);
        version.job = parseJob(text, file.string());
        placeUnplaced(*version.job);
    } catch (const Failure& failure) {
        version.fault = failure.fault().describe();
        version.digest = version.digest.empty() ? digestOfFile(file) : version.digest;
    }
    return version;
}

DiskWatch::DiskWatch(OpenJob& job) : job_(job) {
    connect(&timer_, &QTimer::timeout, this, &DiskWatch::poll);
    // The news says what Undo does, which the next edit makes untrue.
    connect(&job.document.undoStack(), &QUndoStack::indexChanged, this, [this] {
        if (state_ == State::Reloaded) {
            dismiss();
        }
    });
    timer_.start(pollMs);
}

void DiskWatch::setBase(std::string digest) {
    forgetPoll();
    seen_ = base_ = std::move(digest);
    setState(State::InStep);
}

bool DiskWatch::holdsUnsavedWork() const {
    return job_.document.isModified() || state_ == State::Deleted;
}

bool DiskWatch::saveAs(const std::filesystem::path& file) {
    if (std::error_code missing;
        std::filesystem::equivalent(file, job_.document.file(), missing) && digestOfFile(file) != base_) {
        forgetPoll();
        consider(DiskVersion::read(file), !job_.document.isModified());
        return false;
    }
    job_.document.saveAs(file);
    setBase(digestOfFile(file));
    return true;
}

void DiskWatch::reload() {
    forgetPoll();
    consider(DiskVersion::read(job_.document.file()), true);
}

void DiskWatch::poll() {
    if (job_.document.file().empty() || std::exchange(isPolling_, true)) {
        return;
    }
    task_.start([this, file = job_.document.file(), before = stamp_, seen = seen_](const TaskLine& line) {
        const QString stamp = stampOf(file);
        const bool hasChanged = stamp != before && digestOfFile(file) != seen;
        line.post(
            [this, stamp, version = hasChanged ? std::optional(DiskVersion::read(file)) : std::nullopt]() mutable {
                isPolling_ = false;
                stamp_ = stamp;
                if (version) {
                    consider(std::move(*version), !job_.document.isModified());
                }
            });
    });
}

void DiskWatch::forgetPoll() {
    task_.cancel();
    isPolling_ = false;
    stamp_.clear();
}

void DiskWatch::consider(DiskVersion version, bool mayReload) {
    seen_ = version.digest;
    fault_ = version.fault;
    if (version.digest.empty()) {
        setState(State::Deleted);
    } else if (!version.job) {
        setState(State::Unreadable);
    } else if (seen_ == base_) {
        setState(State::InStep);
    } else if (*version.job == job_.document.job()) {
        base_ = seen_;
        job_.document.undoStack().setClean();
        setState(State::InStep);
    } else if (mayReload) {
        base_ = seen_;
        job_.document.reload(std::move(*version.job));
        // Its data and environments may have come with it.
        job_.refresh();
        setState(State::Reloaded);
    } else {
        setState(State::Diverged);
    }
}

void DiskWatch::setState(State state) {
    state_ = state;
    Q_EMIT stateChanged();
}

} // namespace mw
