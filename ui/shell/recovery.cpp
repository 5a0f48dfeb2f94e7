// Keeps a draft of each job with unsaved changes, and finds the drafts that a crash has left.
#include "ui/shell/recovery.h"

#include "core/engine/history.h"
#include "core/job/job_file.h"
#include "core/job/json.h"
#include "core/nodes/node_types.h"
#include "ui/document/strings.h"
#include "ui/shell/disk_watch.h"
#include "ui/shell/workbench.h"

#include <QDateTime>
#include <QDir>
#include <QLockFile>
#include <QUuid>

namespace mw {

namespace fs = std::filesystem;

/// A line of JSON about the job, and then the job as its own file would have it.
class DraftFile {
public:
    explicit DraftFile(fs::path path) : path_(std::move(path)), lock_(fromPath(path_) + ".lock") {
        // A lock is stale when its process is gone, and never by its age.
        lock_.setStaleLockTime(0);
    }

    bool claim() { return lock_.isLocked() || lock_.tryLock(0); }

    void write(const Draft& draft) {
        std::error_code error;
        fs::create_directories(path_.parent_path(), error);
        fs::permissions(path_.parent_path(), fs::perms::owner_all, error);
        if (error || !claim()) {
            throw Failure("Cannot write in " + path_.parent_path().string() + '.');
        }
        const Setting about = Setting::object({{"title", draft.title.toStdString()},
                                               {"file", draft.file.string()},
                                               {"folder", draft.folder.string()},
                                               {"base", draft.base},
                                               {"trusted", Setting::boolean(draft.isTrusted)}});
        saveText(printJson(about) + '\n' + printJob(draft.job, nodeTypes()), path_);
        fs::permissions(path_, fs::perms::owner_read | fs::perms::owner_write, error);
    }

    Draft read() const {
        const std::string text = readSmallFile(path_);
        const std::size_t end = std::min(text.find('\n'), text.size());
        const Setting about = parseJson(text.substr(0, end), path_.string());
        return {.job = parseJob(text.substr(end), path_.string()),
                .title = toQt(about["title"].text()),
                .file = about["file"].text(),
                .folder = about["folder"].text(),
                .base = about["base"].text(),
                .isTrusted = about["trusted"].isTrue()};
    }

    /// Under another name it is not found again, and can still be looked into.
    fs::path setAside() const {
        fs::path aside = fs::path(path_).replace_extension("damaged");
        QFile::rename(path_, aside);
        return aside;
    }

    bool exists() const { return QFile(path_).exists(); }
    void remove() const { QFile::remove(path_); }

private:
    fs::path path_;
    QLockFile lock_;
};

Recovery::Recovery(QObject* parent) : QObject(parent), folder_(stateFolder() / "drafts") {
    constexpr int delayMs = 400;
    writer_.setMaxThreadCount(1);
    delay_.setSingleShot(true);
    delay_.setInterval(delayMs);
    connect(&delay_, &QTimer::timeout, this, [this] {
        for (Workbench* bench : std::exchange(changed_, {})) {
            update(*bench);
        }
    });
    search_.start([this, folder = folder_](const TaskLine& line) {
        std::vector<Draft> drafts;
        for (const QString& name : QDir(folder).entryList({"*.draft"}, QDir::Files, QDir::Name)) {
            const auto file = std::make_shared<DraftFile>(folder / toPath(name));
            try {
                if (file->claim() && file->exists()) {
                    drafts.emplace_back(file->read()).keptIn = file;
                }
            } catch (const Failure&) {
                line.post([this, aside = fromPath(file->setAside())] {
                    Q_EMIT failed(tr("A job that was unsaved at a crash cannot be read. It is in %1.").arg(aside));
                });
            }
        }
        line.post([this, drafts] {
            found_ = drafts;
            Q_EMIT foundChanged();
        });
    });
}

void Recovery::follow(Workbench& bench) {
    files_[&bench] = nullptr;
    openedAt_[&bench] = lastOpenedAt_ = std::max(lastOpenedAt_ + 1, QDateTime::currentMSecsSinceEpoch());
    const auto note = [this, &bench] {
        if (files_.contains(&bench)) {
            changed_.insert(&bench);
        }
        // Not restarted, so that steady typing cannot put it off.
        if (!delay_.isActive()) {
            delay_.start();
        }
    };
    connect(&bench.job().document, &JobDocument::changed, this, note);
    connect(&bench.job().document, &JobDocument::meaningChanged, this, note);
    connect(&bench.disk(), &DiskWatch::stateChanged, this, note);
}

void Recovery::forget(Workbench& bench) {
    remove(files_[&bench]);
    files_.erase(&bench);
    openedAt_.erase(&bench);
    changed_.erase(&bench);
}

void Recovery::update(Workbench& bench) {
    std::shared_ptr<DraftFile>& file = files_.at(&bench);
    if (!bench.disk().holdsUnsavedWork()) {
        remove(std::exchange(file, nullptr));
        return;
    }
    if (!file) {
        // The time comes first, so that tabs come back in their order.
        const QString name =
            QString::number(openedAt_.at(&bench)) + '-' + QUuid::createUuid().toString(QUuid::Id128) + ".draft";
        file = std::make_shared<DraftFile>(folder_ / toPath(name));
    }
    const JobDocument& document = bench.job().document;
    const auto draft = std::make_shared<Draft>(document.job(), document.title(), document.file(), document.folder(),
                                               bench.disk().base(), document.isTrusted(), file);
    writer_.start([this, draft] {
        try {
            draft->keptIn->write(*draft);
        } catch (const Failure&) {
            QMetaObject::invokeMethod(this, [this] {
                if (!std::exchange(hasFailed_, true)) {
                    Q_EMIT failed(tr("Unsaved changes would not outlast a crash, since %1 cannot be written. Save "
                                     "often, or set XDG_STATE_HOME to a folder that can.")
                                      .arg(fromPath(folder_)));
                }
            });
        }
    });
}

void Recovery::remove(std::shared_ptr<DraftFile> file) {
    if (file) {
        writer_.start([file = std::move(file)] { file->remove(); });
    }
}

void Recovery::restoreAll(const std::function<Workbench&(const Draft&)>& open) {
    for (Draft& draft : std::exchange(found_, {})) {
        Workbench& bench = open(draft);
        bench.job().document.recover(std::move(draft.job), draft.folder, draft.isTrusted);
        bench.disk().setBase(draft.base);
        // It stays where it is until it is saved, so that a second crash loses nothing either.
        remove(std::exchange(files_.at(&bench), draft.keptIn));
    }
    Q_EMIT foundChanged();
}

void Recovery::discardAll() {
    for (const Draft& draft : std::exchange(found_, {})) {
        remove(draft.keptIn);
    }
    Q_EMIT foundChanged();
}

} // namespace mw
