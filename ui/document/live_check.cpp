// Checks the job after each edit, off the UI thread.
#include "ui/document/live_check.h"

#include "ui/document/freed_in_background.h"
#include "ui/document/job_document.h"
#include "ui/document/job_edits.h"

#include <QElapsedTimer>

namespace mw {

LiveCheck::LiveCheck(JobDocument& document) : document_(document) {
    connect(&document, &JobDocument::meaningChanged, this, &LiveCheck::restart);
    restart();
}

void LiveCheck::restart() {
    current_ = false;
    task_.start([this, request = document_.request()](const TaskLine& line) mutable {
        request.stop = line.stop;
        request.onWait = [&](const std::string& reason) {
            line.post([this, reason] {
                waitingFor_ = reason;
                Q_EMIT updated();
            });
        };
        try {
            QElapsedTimer timer;
            timer.start();
            // The outline of a wide job has hundreds of thousands of columns.
            const auto outline = freedInBackground(std::make_unique<Outline>(check(request)));
            line.post([this, outline, took = std::chrono::milliseconds(timer.elapsed())] {
                const auto old = std::exchange(outline_, outline);
                took_ = took;
                Q_EMIT updated();
                for (const Fault& fault : outline_->faults) {
                    Q_EMIT faultFound(fault);
                }
            });
            line.post([this, tables = listAllTables(request)] {
                tables_ = tables;
                waitingFor_.clear();
                current_ = true;
                Q_EMIT updated();
            });
        } catch (const Stopped&) {
            return;
        }
    });
}

LiveCheck::Tables LiveCheck::listAllTables(const Request& request) {
    Tables tables;
    for (const std::string& name : connectionsInUse(request.job)) {
        try {
            tables[name] = listTables(request, name);
        } catch (const Failure&) {
            // The check reports it, on the nodes that use the connection.
            tables[name] = {};
        }
    }
    return tables;
}

const NodeOutline& LiveCheck::outlineOf(const std::string& node) const {
    static const NodeOutline unknown;
    const auto found = outline_->nodes.find(node);
    return found == outline_->nodes.end() ? unknown : found->second;
}

std::vector<std::string> LiveCheck::tablesOf(const std::string& connection) const {
    const auto found = tables_.find(connection);
    return found == tables_.end() ? std::vector<std::string>() : found->second;
}

} // namespace mw
