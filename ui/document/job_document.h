// An open job: its file, its undo stack, and the node that the analyst is looking at. Every edit goes through here.
#pragma once

#include "core/engine/request.h"
#include "core/job/environment.h"
#include "ui/document/file_proposals.h"

#include <QUndoStack>

#include <algorithm>

namespace mw {

class JobDocument : public QObject {
    Q_OBJECT
public:
    /// `file` is empty for a job that has never been saved.
    JobDocument(Job job, std::filesystem::path file, QObject* parent = nullptr);

    const Job& job() const { return job_; }
    const std::filesystem::path& file() const { return file_; }
    /// What the job's paths are relative to.
    const std::filesystem::path& folder() const { return folder_; }
    QString title() const;
    bool isModified() const { return !undoStack_.isClean(); }
    QUndoStack& undoStack() { return undoStack_; }
    Request request() const;

    /// One undo step, unless nothing changes. Steps in a row with one `gesture`, such as typing in a field, merge.
    void edit(const QString& description, const std::function<void(Job&)>& change, const std::string& gesture = {});
    /// An edit that brings in servers or SQL from elsewhere. Until it is undone, the job awaits trust again.
    void editWithForeign(const QString& description, const std::function<void(Job&)>& change);
    /// The next edit is a step of its own.
    void endGesture() { ++gestureNumber_; }
    /// Names the edit that was made last, for `amend`.
    int latestStep() const { return steps_; }
    /// Makes `change` a part of an earlier undo step, as if that had made it.
    void amend(int step, const std::function<void(Job&)>& change);
    FileProposals& proposals() { return proposals_; }
    void applyFix(const Fix& fix);

    /// How the job should spell the path of `file`. A new job settles in the folder of the first file that it names.
    std::string pathTo(const std::filesystem::path& file);
    /// Throws a Failure, and then changes nothing.
    void saveAs(const std::filesystem::path& file);
    /// Takes what its file now holds, as an undo step. That awaits trust just as if it had been opened.
    void reload(Job job);
    /// Takes a job that was unsaved at a crash, with paths relative to `folder`, and the trust that it had then.
    void recover(Job job, const std::filesystem::path& folder, bool wasTrusted);

    /// Whether the analyst has written or agreed to all that is in the job.
    bool isTrusted() const { return std::ranges::includes(accepted_, foreign_); }
    /// It is not trusted, and has a server or SQL.
    bool awaitsTrust() const;
    void trust();
    void setOffline(const std::set<std::string>& connections);

    /// Nameless if none is chosen.
    const Environment& environment() const { return environment_; }
    /// Reads it from its file. An empty name chooses none.
    void useEnvironment(const std::string& name);
    /// Why the chosen environment cannot be applied. Nothing is contacted meanwhile, least of all the job's defaults.
    std::optional<Fault> environmentFault() const;

    /// Empty when no one node is.
    const std::string& currentNode() const { return currentNode_; }
    void setCurrentNode(const std::string& id);

Q_SIGNALS:
    void changed();
    /// After `changed`, unless only names, notes or positions did; and whenever else `request` would differ.
    void meaningChanged();
    void environmentChanged();
    void currentNodeChanged();

private:
    class Edit;
    void push(const QString& description, Job after, std::set<int> foreign, const std::string& gesture = {});
    std::set<int> foreignIf(bool isForeign);
    void replaceJob(Job job, std::set<int> foreign);
    void rememberIfTrusted() const;

    Job job_;
    std::filesystem::path file_;
    std::filesystem::path folder_;
    std::string currentNode_;
    int gestureNumber_ = 0;
    int steps_ = 0;
    /// The numbers of the parts from elsewhere that are in the job now, and of those agreed to. The file is 0.
    std::set<int> foreign_;
    std::set<int> accepted_;
    int foreignEdits_ = 0;
    std::set<std::string> offline_;
    Environment environment_;
    std::optional<Fault> unreadEnvironment_;
    QUndoStack undoStack_;
    FileProposals proposals_{*this};
};

} // namespace mw
