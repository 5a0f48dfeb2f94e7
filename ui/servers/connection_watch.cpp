// Learns which of a job's servers answer.
#include "ui/servers/connection_watch.h"

#include "core/engine/check.h"
#include "ui/document/job_document.h"
#include "ui/document/job_edits.h"
#include "ui/document/trust.h"
#include "ui/servers/passwords.h"

namespace mw {

ConnectionWatch::ConnectionWatch(JobDocument& document) : document_(document) {
    connect(&document, &JobDocument::meaningChanged, this, &ConnectionWatch::review);
    connect(&Passwords::instance(), &Passwords::changed, this, [this](const std::string& key) {
        for (const auto& [name, entry] : entries_) {
            if (entry.status.server && entry.status.server->key == key) {
                start(name);
            }
        }
        publish();
    });
    review();
}

const ConnectionWatch::Status& ConnectionWatch::statusOf(const std::string& connection) const {
    static const Status unknown;
    return entries_.contains(connection) ? entries_.at(connection).status : unknown;
}

bool ConnectionWatch::isTrying() const {
    return std::ranges::any_of(entries_, [](const auto& entry) { return entry.second.status.state == State::Trying; });
}

void ConnectionWatch::test(const std::string& connection) {
    if (entries_.contains(connection)) {
        start(connection);
        publish();
    }
}

void ConnectionWatch::retry() {
    for (const auto& [name, entry] : entries_) {
        if (entry.status.isOffline && entry.status.state == State::Failed) {
            start(name);
        }
    }
    publish();
}

void ConnectionWatch::note(const Fault& fault) {
    const auto entry = entries_.find(fault.connection);
    if (fault.kind == Fault::Kind::Unreachable && entry != entries_.end() && !entry->second.status.isOffline) {
        Status& status = entry->second.status;
        status = {State::Failed, fault.message, status.server, true};
        publish();
    }
}

void ConnectionWatch::review() {
    const Job& job = document_.job();
    Request request = document_.request();
    request.job.nodes.clear();
    const std::vector<Server> servers = serversOf(request);
    const std::set<std::string> used = connectionsInUse(job);
    std::erase_if(entries_, [&](const auto& entry) { return !job.connections.has(entry.first); });
    for (const auto& [name, settings] : job.connections.members()) {
        const auto found = std::ranges::find(servers, name, &Server::connection);
        const auto server = found == servers.end() ? std::nullopt : std::optional(*found);
        const Setting identity = Setting::list({settings, server ? server->key + server->description : "",
                                                document_.environment().parameters, server ? Setting() : job.parameters,
                                                Setting::boolean(request.access.isTrusted)});
        Entry& entry = entries_[name];
        if (std::exchange(entry.identity, identity) != identity) {
            entry.task.cancel();
            entry.status = {.server = server};
        }
        if (entry.status.state == State::Untried && isServer(settings) && used.contains(name)) {
            start(name);
        }
    }
    publish();
}

void ConnectionWatch::start(const std::string& connection) {
    Request request = document_.request();
    const bool isRemote = isServer(request.job.connections[connection]);
    if (isRemote && !request.access.isTrusted) {
        return;
    }
    request.access.offline.clear();
    Entry& entry = entries_.at(connection);
    entry.status.isOffline = isRemote && entry.status.state != State::Reached;
    entry.status.state = State::Trying;
    entry.task.start([this, connection, request](const TaskLine& line) mutable {
        request.stop = line.stop;
        Status outcome;
        try {
            outcome = {State::Reached, testConnection(request, connection)};
        } catch (const Failure& failure) {
            outcome = {State::Failed, failure.what(), {}, failure.fault().kind == Fault::Kind::Unreachable};
        } catch (const Stopped&) {
            return;
        }
        line.post([this, connection, outcome] {
            Status& status = entries_.at(connection).status;
            status = {outcome.state, outcome.message, status.server, outcome.isOffline};
            publish();
        });
    });
}

void ConnectionWatch::publish() {
    std::set<std::string> offline;
    for (const auto& [name, entry] : entries_) {
        if (entry.status.isOffline) {
            offline.insert(name);
        }
    }
    document_.setOffline(offline);
    Q_EMIT updated();
}

} // namespace mw
