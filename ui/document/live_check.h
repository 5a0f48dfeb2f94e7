// Checks the job after each edit, off the UI thread, and keeps its columns, tables and faults.
#pragma once

#include "core/engine/check.h"
#include "ui/document/background_task.h"

#include <QObject>

#include <chrono>
#include <memory>

namespace mw {

class JobDocument;

class LiveCheck : public QObject {
    Q_OBJECT
public:
    explicit LiveCheck(JobDocument& document);

    void restart();
    /// Otherwise what is known is of the job before the latest edit.
    bool isCurrent() const { return current_; }
    const std::vector<Fault>& faults() const { return outline_->faults; }
    const std::shared_ptr<const Outline>& outline() const { return outline_; }
    const NodeOutline& outlineOf(const std::string& node) const;
    std::vector<std::string> tablesOf(const std::string& connection) const;
    /// Of the latest check that finished.
    std::chrono::milliseconds took() const { return took_; }
    /// Why the check is taking long, if it has said.
    const std::string& waitingFor() const { return waitingFor_; }

Q_SIGNALS:
    void updated();
    /// Once for each, when it is fresh.
    void faultFound(const mw::Fault& fault);

private:
    using Tables = std::map<std::string, std::vector<std::string>>;
    static Tables listAllTables(const Request& request);

    JobDocument& document_;
    std::shared_ptr<const Outline> outline_ = std::make_shared<Outline>();
    std::chrono::milliseconds took_{};
    Tables tables_;
    std::string waitingFor_;
    bool current_ = false;
    BackgroundTask task_;
};

} // namespace mw
