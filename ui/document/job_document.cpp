// An open job: its file, its undo stack, and the node that the analyst is looking at.
#include "ui/document/job_document.h"

#include "core/job/job_file.h"
#include "core/nodes/node_types.h"
#include "ui/document/job_edits.h"
#include "ui/document/job_paths.h"
#include "ui/document/strings.h"
#include "ui/document/trust.h"
#include "ui/servers/passwords.h"

#include <QDir>

namespace mw {
namespace {

Job meaningOf(Job job) {
    job.name.clear();
    for (Node& node : job.nodes) {
        node.position.reset();
        node.settings.remove("label");
        node.settings.remove("notes");
    }
    return job;
}

} // namespace

/// Keeps the folder that its paths were relative to, so that undoing past "Save as" still names the same files.
class JobDocument::Edit : public QUndoCommand {
public:
    Edit(JobDocument& document, const QString& description, Job after, std::string gesture, int foreign = 0)
        : QUndoCommand(description), document_(document), before_(document.job_), after_(std::move(after)),
          folder_(document.folder_), gesture_(std::move(gesture)), gestureNumber_(document.gestureNumber_),
          foreign_(foreign), step_(++document.steps_) {}

    int step() const { return step_; }

    void amend(int step, const std::function<void(Job&)>& change) const {
        if (step_ > step) {
            change(before_);
        }
        change(after_);
    }

    void undo() override {
        if (foreign_ > 0) {
            document_.foreign_.erase(foreign_);
        }
        restore(before_);
    }

    void redo() override {
        if (foreign_ > 0) {
            document_.foreign_.insert(foreign_);
        }
        restore(after_);
    }

    int id() const override { return gesture_.empty() ? -1 : 1; }

    bool mergeWith(const QUndoCommand* command) override {
        const auto& next = *static_cast<const Edit*>(command);
        if (next.gesture_ != gesture_ || next.gestureNumber_ != gestureNumber_ || next.folder_ != folder_) {
            return false;
        }
        after_ = next.after_;
        setObsolete(after_ == before_);
        return true;
    }

private:
    void restore(const Job& job) { document_.replaceJob(rebased(job, folder_, document_.folder_)); }

    JobDocument& document_;
    /// The stack hands its commands out as constants.
    mutable Job before_;
    mutable Job after_;
    std::filesystem::path folder_;
    std::string gesture_;
    int gestureNumber_;
    int foreign_;
    int step_;
};

JobDocument::JobDocument(Job job, std::filesystem::path file, QObject* parent)
    : QObject(parent), job_(std::move(job)), file_(std::move(file)),
      folder_(file_.empty() ? toPath(QDir::currentPath()) : file_.parent_path()) {
    if (!file_.empty() && needsTrust(job_) && !wasTrusted(file_, meaningOf(job_))) {
        foreign_.insert(0);
    }
}

QString JobDocument::title() const {
    if (!job_.name.empty()) {
        return toQt(job_.name);
    }
    return file_.empty() ? tr("New job") : fromPath(file_.filename()).remove(jobSuffix);
}

Request JobDocument::request() const {
    Request request{
        .job = job_, .folder = folder_, .types = &nodeTypes(), .jobFile = file_, .environment = environment_.name};
    request.access = {isTrusted(), offline_,
                      [&passwords = Passwords::instance()](const std::string& key) { return passwords.await(key); }};
    if (environmentFault()) {
        request.access.isTrusted = false;
    } else {
        request.parameters = environment_.valuesFor(job_);
    }
    return request;
}

bool JobDocument::awaitsTrust() const {
    return !isTrusted() && needsTrust(job_);
}

void JobDocument::trust() {
    accepted_.insert(foreign_.begin(), foreign_.end());
    rememberIfTrusted();
    Q_EMIT meaningChanged();
}

void JobDocument::rememberIfTrusted() const {
    if (!file_.empty() && !isModified() && isTrusted() && needsTrust(job_)) {
        rememberTrust(file_, meaningOf(job_));
    }
}

void JobDocument::setOffline(const std::set<std::string>& connections) {
    if (std::exchange(offline_, connections) != connections) {
        Q_EMIT meaningChanged();
    }
}

void JobDocument::useEnvironment(const std::string& name) {
    Environment environment{name};
    std::optional<Fault> fault;
    try {
        environment = name.empty() ? Environment() : loadEnvironment(folder_, name);
    } catch (const Failure& failure) {
        fault = failure.fault();
    }
    if (environment != environment_ || fault != unreadEnvironment_) {
        environment_ = std::move(environment);
        unreadEnvironment_ = std::move(fault);
        Q_EMIT meaningChanged();
        Q_EMIT environmentChanged();
    }
}

std::optional<Fault> JobDocument::environmentFault() const {
    try {
        environment_.valuesFor(job_);
        return unreadEnvironment_;
    } catch (const Failure& failure) {
        return failure.fault();
    }
}

void JobDocument::edit(const QString& description, const std::function<void(Job&)>& change,
                       const std::string& gesture) {
    Job after = job_;
    change(after);
    if (after != job_) {
        undoStack_.push(new Edit(*this, description, std::move(after), gesture));
    }
}

void JobDocument::editWithForeign(const QString& description, const std::function<void(Job&)>& change) {
    Job after = job_;
    change(after);
    if (after != job_) {
        undoStack_.push(new Edit(*this, description, std::move(after), {}, ++foreignEdits_));
    }
}

void JobDocument::amend(int step, const std::function<void(Job&)>& change) {
    const auto editAt = [this](int index) { return static_cast<const Edit*>(undoStack_.command(index)); };
    int first = 0;
    while (first < undoStack_.count() && editAt(first)->step() != step) {
        ++first;
    }
    for (int index = first; index < undoStack_.count(); ++index) {
        editAt(index)->amend(step, change);
    }
    Job after = job_;
    change(after);
    const bool changesJob = first < undoStack_.index() && after != job_;
    if (undoStack_.cleanIndex() > first && (changesJob || !undoStack_.isClean())) {
        undoStack_.resetClean();
    }
    if (changesJob) {
        replaceJob(std::move(after));
    }
}

void JobDocument::applyFix(const Fix& fix) {
    edit(tr("Fix"), [&](Job& job) {
        if (Node* node = job.find(fix.node)) {
            changeSettings(node->settings, typeOf(*node).settings, fix.edits);
        }
    });
}

std::string JobDocument::pathTo(const std::filesystem::path& file) {
    if (file_.empty() && !hasRelativePaths(job_)) {
        folder_ = file.parent_path();
    }
    return relativePath(file, folder_);
}

void JobDocument::saveAs(const std::filesystem::path& file) {
    Job moved = rebased(job_, folder_, file.parent_path());
    saveJob(moved, nodeTypes(), file);
    file_ = file;
    folder_ = file.parent_path();
    undoStack_.setClean();
    replaceJob(std::move(moved));
    rememberIfTrusted();
    useEnvironment(environment_.name);
}

void JobDocument::setCurrentNode(const std::string& id) {
    if (id != currentNode_) {
        currentNode_ = id;
        endGesture();
        Q_EMIT currentNodeChanged();
    }
}

void JobDocument::replaceJob(Job job) {
    const bool meansSomethingElse = meaningOf(job) != meaningOf(job_);
    job_ = std::move(job);
    if (!job_.find(currentNode_)) {
        setCurrentNode({});
    }
    Q_EMIT changed();
    if (meansSomethingElse) {
        Q_EMIT meaningChanged();
    }
}

} // namespace mw
