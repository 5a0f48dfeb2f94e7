// Learns which of a job's servers answer, and keeps the check and the preview from waiting for those that do not.
#pragma once

#include "core/base/fault.h"
#include "core/db/access.h"
#include "ui/document/background_task.h"

#include <QObject>

#include <map>

namespace mw {

class JobDocument;

/// It tries a server apart from the check, which the next edit would cancel before a silent server had timed out.
class ConnectionWatch : public QObject {
    Q_OBJECT
public:
    enum class State { Untried, Trying, Reached, Failed };
    struct Status {
        State state = State::Untried;
        /// The database's version, or why it was not reached.
        std::string message;
        /// Absent for a file, and for a server whose address is not known.
        std::optional<Server> server;
        /// The check and the preview go without it.
        bool isOffline = false;
    };

    explicit ConnectionWatch(JobDocument& document);

    const Status& statusOf(const std::string& connection) const;
    bool isTrying() const;
    /// Does nothing for a server while the job is not trusted.
    void test(const std::string& connection);
    /// Tests each that is offline.
    void retry();
    /// Takes a connection offline if the fault says that it is unreachable.
    void note(const Fault& fault);

Q_SIGNALS:
    void updated();

private:
    struct Entry {
        Status status;
        /// All that decides what is reached. What was learnt holds only while this does.
        Setting identity;
        BackgroundTask task;
    };

    void review();
    void start(const std::string& connection);
    void publish();

    JobDocument& document_;
    std::map<std::string, Entry> entries_;
};

} // namespace mw
