// A document together with the check, preview and run that follow it.
#include "ui/document/open_job.h"

namespace mw {

OpenJob::OpenJob(Job job, std::filesystem::path file) : document(std::move(job), std::move(file)) {
    connect(&check, &LiveCheck::updated, this, &OpenJob::gatherFaults);
    connect(&preview, &LivePreview::updated, this, &OpenJob::gatherFaults);
    connect(&run, &JobRun::ended, this, &OpenJob::refresh);
}

void OpenJob::startRun() {
    preview.suspend();
    run.start(document.request());
}

void OpenJob::refresh() {
    if (!run.isActive()) {
        check.restart();
        preview.refresh();
    }
}

void OpenJob::gatherFaults() {
    std::vector<Fault> faults = check.faults();
    for (const Fault& fault : preview.report().faults) {
        if (std::ranges::count(faults, fault) == 0) {
            faults.push_back(fault);
        }
    }
    if (faults != faults_) {
        faults_ = std::move(faults);
        Q_EMIT faultsChanged();
    }
}

} // namespace mw
