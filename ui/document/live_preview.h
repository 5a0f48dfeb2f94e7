// Previews the job after each edit, off the UI thread: the rows of one port, and the counts of all.
#pragma once

#include "core/engine/preview_rows.h"
#include "core/engine/report.h"
#include "core/job/job.h"
#include "ui/document/background_task.h"

#include <QTimer>

namespace mw {

class JobDocument;
class SourceCache;

class LivePreview : public QObject {
    Q_OBJECT
public:
    explicit LivePreview(JobDocument& document);

    const std::optional<Wire>& port() const { return port_; }
    void setPort(const std::optional<Wire>& port);
    /// Null while the port's columns are not known.
    const std::shared_ptr<const PreviewRows>& rows() const { return rows_; }
    /// The rows are of the job before the latest edit.
    bool rowsAreStale() const { return rowsAreStale_; }
    /// Of the job as it is now, so empty just after an edit.
    const Report& report() const { return report_; }
    bool isWorking() const { return working_; }
    const std::string& waitingFor() const { return waitingFor_; }

    bool isPaused() const { return paused_; }
    /// Paused or suspended: nothing is to be read.
    bool isResting() const { return paused_ || suspended_; }
    /// What database sources have given. There is another after each `refresh`.
    const std::shared_ptr<SourceCache>& cache() const { return cache_; }
    void setPaused(bool paused);
    /// Lets go of files and databases, as a run needs, until the next `refresh`.
    void suspend();
    /// Reads every source again.
    void refresh();
    void setRowCap(std::optional<std::int64_t> rows);
    std::optional<std::int64_t> rowCap() const;

Q_SIGNALS:
    void updated();
    /// Once for each, when it is fresh.
    void faultFound(const mw::Fault& fault);

private:
    void invalidate();
    void schedule(int delayMs);
    void start();
    void finish(const Report& report, bool counted);

    JobDocument& document_;
    std::shared_ptr<SourceCache> cache_;
    std::optional<Wire> port_;
    std::shared_ptr<const PreviewRows> rows_;
    Report report_;
    std::string waitingFor_;
    bool rowsAreStale_ = false;
    bool working_ = false;
    bool paused_ = false;
    bool suspended_ = false;
    QTimer delay_;
    BackgroundTask task_;
};

/// Whether the node's counts are of its whole input: it has finished, and nothing above it failed or was cut short.
bool isWhole(const Report& report, const Job& job, const std::string& node);
const PortReport* findPort(const Report& report, const Wire& port);
/// "1,200", or "1,200+" for a count that is not whole.
QString countText(std::int64_t rows, bool whole);

} // namespace mw
