// A document together with the check, preview and run that follow it.
#include "ui/document/open_job.h"

#include "core/nodes/sources/job_marks.h"
#include "ui/document/strings.h"

#include <QSettings>

namespace mw {
namespace {

constexpr const char* pushedDownKey = "jobsRunInDatabase";

} // namespace

OpenJob::OpenJob(Job job, std::filesystem::path file) : document(std::move(job), std::move(file)) {
    connect(&check, &LiveCheck::updated, this, &OpenJob::gatherFaults);
    connect(&preview, &LivePreview::updated, this, &OpenJob::gatherFaults);
    connect(&check, &LiveCheck::faultFound, &connections, &ConnectionWatch::note);
    connect(&preview, &LivePreview::faultFound, &connections, &ConnectionWatch::note);
    connect(&document, &JobDocument::changed, this, [this] { failedReset_.reset(); });
    connect(&run, &JobRun::ended, this, &OpenJob::refresh);
    pushesDown_ = QSettings().value(pushedDownKey).toStringList().contains(fromPath(document.file()));
}

void OpenJob::setPushesDown(bool isOn) {
    pushesDown_ = isOn;
    QStringList files = QSettings().value(pushedDownKey).toStringList();
    files.removeAll(fromPath(document.file()));
    if (isOn && !document.file().empty()) {
        files.append(fromPath(document.file()));
    }
    QSettings().setValue(pushedDownKey, files);
    Q_EMIT pushdownChanged();
}

bool OpenJob::mayRun() const {
    return !run.isActive() && !document.awaitsTrust() && !document.environmentFault();
}

void OpenJob::startRun() {
    document.useEnvironment(document.environment().name);
    if (mayRun()) {
        preview.suspend();
        Request request = document.request();
        request.access.offline.clear();
        run.start(request, pushesDown_);
    }
}

void OpenJob::resetMarks(const std::string& source, const std::optional<std::string>& value) {
    if (!mayRun()) {
        return;
    }
    resets_[source].start([this, source, value, request = document.request()](const TaskLine& line) mutable {
        request.stop = line.stop;
        std::optional<Fault> fault;
        try {
            mw::resetMarks(request, source, value);
        } catch (const Failure& failure) {
            fault = {Fault::Kind::Warning, std::string("The reset failed. ") + failure.what(), source, "incremental"};
        } catch (const Stopped&) {
            return;
        }
        line.post([this, fault] {
            failedReset_ = fault;
            refresh();
        });
    });
}

void OpenJob::refresh() {
    if (!run.isActive()) {
        document.useEnvironment(document.environment().name);
        connections.retry();
        check.restart();
        preview.refresh();
    }
}

void OpenJob::gatherFaults() {
    std::vector<Fault> faults;
    std::vector<Fault> holdUps;
    const auto add = [&](const Fault& fault) {
        auto& list = fault.kind == Fault::Kind::Untrusted || fault.kind == Fault::Kind::Unreachable ? holdUps : faults;
        if (std::ranges::count(list, fault) == 0) {
            list.push_back(fault);
        }
    };
    for (const std::optional<Fault>& fault : {document.environmentFault(), failedReset_}) {
        if (fault) {
            add(*fault);
        }
    }
    std::ranges::for_each(check.faults(), add);
    std::ranges::for_each(preview.report().faults, add);
    if (faults != faults_ || holdUps != holdUps_) {
        faults_ = std::move(faults);
        holdUps_ = std::move(holdUps);
        Q_EMIT faultsChanged();
    }
}

} // namespace mw
