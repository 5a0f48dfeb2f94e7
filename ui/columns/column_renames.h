// Carries downstream each edit that renames a column, in that edit's own undo step.
#pragma once

#include "core/columns/rename.h"

#include <QObject>

namespace mw {

class OpenJob;

class ColumnRenames : public QObject {
    Q_OBJECT
public:
    static ColumnRenames& of(OpenJob& job);

    /// Puts `edited` in the place of its node, during an edit of the document.
    void replaceNode(Job& job, const Node& edited);
    /// One undo step. Throws a Failure for a name that cannot be given.
    void rename(const PortColumn& column, const std::string& name);

Q_SIGNALS:
    /// Empty if there is nothing to say about the latest rename.
    void noted(const QString& notes);

private:
    /// Each letter of a name is applied to the job as it was before the first, so a name on the way does no harm.
    struct Typing {
        Job before;
        std::shared_ptr<const Outline> outline;
        std::string node;
        /// Among the node's made columns.
        std::size_t place = 0;
        Job after;
    };

    explicit ColumnRenames(OpenJob& job);
    std::shared_ptr<const Outline> currentOutline() const;
    void finish(Job& job, std::size_t nodesBefore, const RenameNotes& notes);

    OpenJob& job_;
    std::optional<Typing> typing_;
};

} // namespace mw
