// The Run tab.
#include "ui/shell/run_panel.h"

#include "core/base/text.h"
#include "core/engine/summary.h"
#include "ui/document/open_job.h"
#include "ui/document/strings.h"
#include "ui/shell/problems_panel.h"
#include "ui/theme/controls.h"

#include <QProgressBar>

namespace mw {
namespace {

constexpr int progressSteps = 1000;

QString outcome(const Report& report) {
    switch (report.status) {
    case Report::Status::Done:
        return QObject::tr("Done in %1.").arg(durationText(std::max(report.seconds, 0.1)));
    case Report::Status::Refused:
        return QObject::tr("The job cannot run yet. Nothing was written.");
    case Report::Status::Stopped:
        return QObject::tr("Stopped. Nothing was written.");
    case Report::Status::Partial:
        return QObject::tr("Only part of the load was committed. Run the job again to complete it.");
    default:
        return QObject::tr("The run failed. Nothing was written.");
    }
}

/// A line for each table and file, then one for each other node that left rows unmatched or let them go.
QString changesByTable(const Report& report, const Job& job) {
    QStringList written;
    QStringList leftOut;
    for (const NodeReport& node : report.nodes) {
        const Node* known = job.find(node.id);
        if (!node.destination.empty() || node.unmatched > 0 || node.rejected > 0 || node.dropped > 0) {
            (node.destination.empty() ? leftOut : written)
                .append(toQt((known ? known->label() : node.id) + ": " + describeOutcome(node)));
        }
    }
    if (written.isEmpty()) {
        written.append(QObject::tr("The job has no target, so nothing was written."));
    }
    return (written + leftOut).join('\n');
}

QString plannedDeletes(const Report& report) {
    QStringList tables;
    for (const NodeReport& node : report.nodes) {
        if (node.written && node.written->deleted > 0) {
            tables.append(QObject::tr("%1: %2 to delete, %3 to insert")
                              .arg(toQt(node.destination), toQt(grouped(node.written->deleted)),
                                   toQt(grouped(node.written->inserted))));
        }
    }
    return tables.join('\n');
}

} // namespace

QString durationText(double seconds) {
    if (seconds < 90) {
        return QObject::tr("%1 s").arg(seconds, 0, 'f', seconds < 10 ? 1 : 0);
    }
    return QObject::tr("%1 min").arg(qRound(seconds / 60));
}

QString runHeadline(const OpenJob& job) {
    const Report& report = job.run.report();
    switch (job.run.state()) {
    case JobRun::State::NotStarted:
        return QObject::tr("This job has not been run since it was opened.");
    case JobRun::State::Asking: {
        std::int64_t deleted = 0;
        for (const NodeReport& node : report.nodes) {
            deleted += node.written ? node.written->deleted : 0;
        }
        return QObject::tr("This run will delete or replace %1. Nothing has been written yet.")
            .arg(toQt(counted(deleted, "row")));
    }
    case JobRun::State::Stopping:
        return QObject::tr("Stopping…");
    case JobRun::State::Ended:
        return outcome(report);
    case JobRun::State::Running:
        break;
    }
    if (!job.run.waitingFor().empty()) {
        return toQt(job.run.waitingFor());
    }
    const QString phase = report.phase == Report::Phase::Reading ? QObject::tr("Reading…") : QObject::tr("Writing…");
    const auto left = report.secondsLeft();
    return left ? QObject::tr("%1 about %2 left").arg(phase, durationText(*left)) : phase;
}

RunPanel::RunPanel(OpenJob& job)
    : job_(job), headline_(wrappedLabel({}, "title")), detail_(wrappedLabel()), progress_(new QProgressBar),
      question_(new QWidget), problems_(new ProblemsPanel(job.document)) {
    headline_->setObjectName("runHeadline");
    detail_->setObjectName("runDetail");
    detail_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    progress_->setTextVisible(false);
    QPushButton* decline = textButton(tr("Stop, and write nothing"), "", [this] { job_.run.stop(); });
    auto* answers = rowLayout(question_, 8);
    answers->addWidget(textButton(tr("Delete and load"), "danger", [this] { job_.run.confirmDeletes(); }));
    answers->addWidget(decline);
    answers->addStretch();
    question_->setFocusProxy(decline);

    auto* layout = columnLayout(this, 10);
    for (QWidget* part : std::initializer_list<QWidget*>{headline_, progress_, detail_, question_, problems_}) {
        layout->addWidget(part);
    }
    connect(&job.run, &JobRun::updated, this, &RunPanel::refresh);
    refresh();
}

void RunPanel::refresh() {
    const Report& report = job_.run.report();
    const bool asking = job_.run.state() == JobRun::State::Asking;
    const bool done = report.status == Report::Status::Done;
    headline_->setText(runHeadline(job_));
    detail_->setText(asking ? plannedDeletes(report) : done ? changesByTable(report, job_.document.job()) : QString());
    detail_->setVisible(asking || done);
    progress_->setVisible(job_.run.isActive() && !asking);
    progress_->setMaximum(report.progress ? progressSteps : 0);
    progress_->setValue(qRound(report.progress.value_or(0) * progressSteps));
    problems_->setFaults(report.faults);
    if (question_->isHidden() == asking) {
        question_->setVisible(asking);
        if (asking) {
            question_->setFocus();
        }
    }
}

} // namespace mw
