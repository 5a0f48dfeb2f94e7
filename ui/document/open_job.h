// A document together with the check, preview and run that follow it. The views of one tab all look at this.
#pragma once

#include "ui/document/job_document.h"
#include "ui/document/job_run.h"
#include "ui/document/live_check.h"
#include "ui/document/live_preview.h"

namespace mw {

class OpenJob : public QObject {
    Q_OBJECT
public:
    OpenJob(Job job, std::filesystem::path file);

    JobDocument document;
    LiveCheck check{document};
    LivePreview preview{document};
    JobRun run;

    void startRun();
    /// Looks at files and databases afresh.
    void refresh();
    /// Those of the check, then those that only the rows showed.
    const std::vector<Fault>& faults() const { return faults_; }
    /// The run's while there is one, and otherwise the preview's.
    const Report& counts() const { return run.isActive() ? run.report() : preview.report(); }

Q_SIGNALS:
    void faultsChanged();

private:
    void gatherFaults();

    std::vector<Fault> faults_;
};

} // namespace mw
