// An open job: its file, its undo stack, and the node that the analyst is looking at.
#include "ui/document/job_document.h"

#include "core/exports/job_paths.h"
#include "core/job/job_file.h"
#include "core/nodes/node_types.h"
#include "ui/document/job_edits.h"
#include "ui/document/job_snapshot.h"
#include "ui/document/strings.h"
#include "ui/document/trust.h"
#include "ui/servers/passwords.h"

#include <QDir>

namespace mw {
namespace {

Node meaningOf(Node node) {
    node.position.reset();
    node.settings.remove("label");
    node.settings.remove("notes");
    return node;
}

Job meaningOf(Job job) {
    job.name.clear();
    for (Node& node : job.nodes) {
        node = meaningOf(std::move(node));
    }
    return job;
}

bool meanTheSame(const Job& one, const Job& other) {
    return one.parameters == other.parameters && one.connections == other.connections &&
           std::ranges::equal(one.nodes, other.nodes, [](const Node& left, const Node& right) {
               return left.id == right.id && left.type == right.type &&
                      (left.settings == right.settings || meaningOf(left) == meaningOf(right));
           });
}

bool isForeignFile(const std::filesystem::path& file, const Job& job) {
    return !file.empty() && needsTrust(job) && !wasTrusted(file, meaningOf(job));
}

} // namespace

/// Keeps the folder that its paths were relative to, so that undoing past "Save as" still names the same files.
class JobDocument::Edit : public QUndoCommand {
public:
    Edit(JobDocument& document, const QString& description, Job after, std::set<int> foreign, std::string gesture)
        : QUndoCommand(description), document_(document), before_(document.job_, latestSnapshot(document)),
          after_(after, before_), fresh_(std::move(after)), folder_(document.folder_), gesture_(std::move(gesture)),
          gestureNumber_(document.gestureNumber_), foreignBefore_(document.foreign_), foreignAfter_(std::move(foreign)),
          step_(++document.steps_) {}

    int step() const { return step_; }

    void amend(int step, const std::function<void(Job&)>& change) const {
        const auto apply = [&](JobSnapshot& snapshot) {
            Job job = snapshot.job();
            change(job);
            snapshot = {job, snapshot};
        };
        if (step_ > step) {
            apply(before_);
        }
        apply(after_);
    }

    void undo() override { restore(before_.job(), foreignBefore_); }
    void redo() override { restore(fresh_ ? *std::exchange(fresh_, std::nullopt) : after_.job(), foreignAfter_); }
    int id() const override { return gesture_.empty() ? -1 : 1; }

    bool mergeWith(const QUndoCommand* command) override {
        const auto& next = *static_cast<const Edit*>(command);
        if (next.gesture_ != gesture_ || next.gestureNumber_ != gestureNumber_ || next.folder_ != folder_) {
            return false;
        }
        after_ = next.after_;
        step_ = next.step_;
        setObsolete(before_.job() == document_.job_);
        return true;
    }

private:
    static const JobSnapshot& latestSnapshot(const JobDocument& document) {
        static const JobSnapshot none;
        const QUndoStack& stack = document.undoStack_;
        return stack.index() > 0 ? static_cast<const Edit*>(stack.command(stack.index() - 1))->after_ : none;
    }

    void restore(Job job, const std::set<int>& foreign) {
        document_.replaceJob(rebased(std::move(job), folder_, document_.folder_), foreign);
    }

    JobDocument& document_;
    /// The stack hands its commands out as constants.
    mutable JobSnapshot before_;
    mutable JobSnapshot after_;
    /// The job of `after_`, until it is first done.
    std::optional<Job> fresh_;
    std::filesystem::path folder_;
    std::string gesture_;
    int gestureNumber_;
    std::set<int> foreignBefore_;
    std::set<int> foreignAfter_;
    int step_;
};

JobDocument::JobDocument(Job job, std::filesystem::path file, QObject* parent)
    : QObject(parent), job_(std::move(job)), file_(std::move(file)),
      folder_(file_.empty() ? toPath(QDir::currentPath()) : file_.parent_path()) {
    if (isForeignFile(file_, job_)) {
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
        push(description, std::move(after), foreign_, gesture);
    }
}

void JobDocument::editWithForeign(const QString& description, const std::function<void(Job&)>& change) {
    Job after = job_;
    change(after);
    if (after != job_) {
        std::set<int> foreign = foreign_;
        foreign.merge(foreignIf(true));
        push(description, std::move(after), foreign);
    }
}

void JobDocument::reload(Job job) {
    const std::set<int> foreign = foreignIf(isForeignFile(file_, job));
    push(tr("Reload"), std::move(job), foreign);
    undoStack_.setClean();
}

void JobDocument::recover(Job job, const std::filesystem::path& folder, bool wasTrusted) {
    const bool wasEmpty = job_ == Job();
    if (file_.empty()) {
        folder_ = folder;
    }
    push(tr("Recover"), rebased(std::move(job), folder, folder_), foreignIf(!wasTrusted));
    if (wasEmpty) {
        undoStack_.clear();
        undoStack_.resetClean();
    }
}

std::set<int> JobDocument::foreignIf(bool isForeign) {
    return isForeign ? std::set{++foreignEdits_} : std::set<int>();
}

void JobDocument::push(const QString& description, Job after, std::set<int> foreign, const std::string& gesture) {
    undoStack_.push(new Edit(*this, description, std::move(after), std::move(foreign), gesture));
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
        replaceJob(std::move(after), foreign_);
    }
}

void JobDocument::applyFix(const Fix& fix) {
    edit(tr("Fix"), [&](Job& job) {
        if (Node* node = job.find(fix.node)) {
            auto edits = fix.edits;
            if (const auto type = std::ranges::find(edits, "type", &Setting::Member::first); type != edits.end()) {
                node->type = type->second.text();
                edits.erase(type);
            }
            changeSettings(node->settings, typeOf(*node).settings, edits);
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
    replaceJob(std::move(moved), foreign_);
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

void JobDocument::replaceJob(Job job, std::set<int> foreign) {
    const bool meansSomethingElse = foreign != foreign_ || !meanTheSame(job, job_);
    const Node* current = job_.find(currentNode_);
    const Node* successor = job.find(currentNode_);
    const bool currentIsGone = !current || !successor || current->type != successor->type;
    job_ = std::move(job);
    foreign_ = std::move(foreign);
    if (currentIsGone) {
        setCurrentNode({});
    }
    Q_EMIT changed();
    if (meansSomethingElse) {
        Q_EMIT meaningChanged();
    }
}

} // namespace mw
