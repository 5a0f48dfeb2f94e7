// A document together with the check, preview and run that follow it. The views of one tab all look at this.
#pragma once

#include "ui/document/job_document.h"
#include "ui/document/job_run.h"
#include "ui/document/live_check.h"
#include "ui/document/live_preview.h"
#include "ui/servers/connection_watch.h"

namespace mw {

class OpenJob : public QObject {
    Q_OBJECT
public:
    OpenJob(Job job, std::filesystem::path file);

    JobDocument document;
    /// Before the check, so that it hears of an edit first.
    ConnectionWatch connections{document};
    LiveCheck check{document};
    LivePreview preview{document};
    JobRun run;

    /// Not while it runs, awaits trust or has an environment that cannot be applied.
    bool mayRun() const;
    void startRun();
    /// Whether runs are SQL inside the job's database. It is remembered for the job's file, on this machine.
    bool pushesDown() const { return pushesDown_; }
    void setPushesDown(bool isOn);
    /// Goes on when its node is no longer selected. If it fails, that is a fault of the node until the next edit.
    void resetMarks(const std::string& source, const std::optional<std::string>& value);
    /// Looks at files and databases afresh.
    void refresh();
    /// Those of the check, then those that only the rows showed.
    const std::vector<Fault>& faults() const { return faults_; }
    /// What waits for trust or for a server. These are no faults of the job.
    const std::vector<Fault>& holdUps() const { return holdUps_; }
    /// The run's while there is one, and otherwise the preview's.
    const Report& counts() const { return run.isActive() ? run.report() : preview.report(); }

Q_SIGNALS:
    void faultsChanged();
    void pushdownChanged();

private:
    void gatherFaults();

    bool pushesDown_ = false;
    std::vector<Fault> faults_;
    std::vector<Fault> holdUps_;
    std::optional<Fault> failedReset_;
    std::map<std::string, BackgroundTask> resets_;
};

} // namespace mw
