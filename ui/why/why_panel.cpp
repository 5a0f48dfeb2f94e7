// Beside the rows: why the chosen row is as it is.
#include "ui/why/why_panel.h"

#include "core/base/text.h"
#include "core/nodes/node_types.h"
#include "core/nodes/why/explain.h"
#include "ui/charts/timeline_chart.h"
#include "ui/document/open_job.h"
#include "ui/document/strings.h"
#include "ui/theme/controls.h"

namespace mw {
namespace {

QString titleOf(const KeyTimeline& timeline) {
    const QString title =
        timeline.key.empty() ? WhyPanel::tr("Timeline") : WhyPanel::tr("Timeline of %1").arg(toQt(timeline.key));
    return timeline.unmarked == 0
               ? title
               : WhyPanel::tr("%1, without %2 further off").arg(title, toQt(counted(timeline.unmarked, "row")));
}

} // namespace

WhyPanel::WhyPanel(OpenJob& job)
    : job_(job), title_(plainLabel({}, "title")), text_(wrappedLabel()), fix_(rowLayout()),
      chartTitle_(wrappedLabel({}, "strong")), chart_(new TimelineChart) {
    setObjectName("why");
    setMinimumWidth(280);
    text_->setObjectName("reason");
    text_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    chart_->setMinimumHeight(96);
    chart_->setMaximumHeight(190);
    auto* page = new QWidget;
    auto* head = rowLayout(nullptr, 8);
    head->addWidget(title_, 1);
    head->addLayout(fix_);
    auto* layout = columnLayout(page, 4, {14, 8, 10, 2});
    layout->addLayout(head);
    layout->addWidget(text_);
    layout->addSpacing(4);
    layout->addWidget(chartTitle_);
    layout->addWidget(chart_, 100);
    layout->addStretch(1);
    scrollVertically(this, page);

    patience_.setSingleShot(true);
    patience_.setInterval(120);
    connect(&patience_, &QTimer::timeout, this, [this] {
        say(hasWords_ ? title_->text() : tr("Why?"), hasWords_ ? text_->text() : tr("Working it out…"));
    });
    connect(chart_, &TimelineChart::rowPicked, this, &WhyPanel::rowPicked);
    connect(&job.preview, &LivePreview::updated, this, &WhyPanel::follow);
    hide();
}

void WhyPanel::showRow(std::int64_t number) {
    if (std::exchange(number_, number) != number) {
        ask();
    }
}

void WhyPanel::setBesideRows(bool isBeside) {
    isBesideRows_ = isBeside;
    ask();
}

void WhyPanel::follow() {
    const LivePreview& preview = job_.preview;
    const bool isCurrent = preview.rows() && !preview.rowsAreStale() && !preview.isResting();
    if (fixedRow_ > 0 && isCurrent && !preview.isWorking() && port_ == preview.port()) {
        // The grid takes the new rows first.
        QTimer::singleShot(0, this, [this, row = std::exchange(fixedRow_, 0)] { Q_EMIT rowPicked(row); });
    }
    if (port_ != preview.port()) {
        number_ = fixedRow_ = 0;
    } else if (isCurrent == isCurrent_ && rows_.lock() == preview.rows()) {
        return;
    }
    port_ = preview.port();
    rows_ = preview.rows();
    isCurrent_ = isCurrent;

    ask();
}

void WhyPanel::ask() {
    task_.cancel();
    patience_.stop();
    clearLayout(fix_);
    // After a fix it stays, since its row is about to be chosen again.
    setVisible(isBesideRows_ && (number_ > 0 || fixedRow_ > 0) && port_ &&
               hasReasons(job_.document.job(), *port_, nodeTypes()));
    if (isHidden() || number_ == 0) {
        return;
    }
    if (job_.preview.isResting()) {
        say(tr("Why?"), tr("Reasons are worked out while the live preview is on."));
        return;
    }
    hasWords_ = false;
    patience_.start();
    if (!isCurrent_) {
        return;
    }
    task_.start([this, request = job_.document.request(), port = port_, number = number_,
                 cache = job_.preview.cache()](const TaskLine& line) mutable {
        request.stop = line.stop;
        std::optional<Reason> last;
        const Report report =
            explainRow(request, {.port = port, .cache = cache.get()}, number, [&](const Reason& reason) {
                last = reason;
                line.post([this, words = Reason{reason.question, reason.sentences, reason.fix}] { showReason(words); });
            });
        if (last && last->timeline) {
            line.post([this, title = titleOf(*last->timeline),
                       scene = std::make_shared<const TimelineScene>(*last->timeline, number)] {
                showTimeline(title, scene);
            });
        } else if (last) {
            line.post([this] { showTimeline({}, nullptr); });
        } else {
            const auto fault = std::ranges::find_if(report.faults, &Fault::isError);
            line.post([this, why = fault == report.faults.end() ? tr("The row is no longer there.")
                                                                : toQt(fault->message)] { say(tr("No reason"), why); });
        }
    });
}

void WhyPanel::say(const QString& title, const QString& text) {
    title_->setText(title);
    text_->setText(text);
    showTimeline({}, nullptr);
}

void WhyPanel::showReason(const Reason& reason) {
    title_->setText(reason.sentences.empty() ? tr("Why?") : toQt(reason.question));
    text_->setText(reason.sentences.empty() ? tr("No node has flagged or matched this row.")
                                            : toQt(joined(reason.sentences, " ")));
    clearLayout(fix_);
    if (reason.fix) {
        QWidget* button = textButton(toQt(reason.fix->label), "link", [this, fix = *reason.fix] {
            // From any other port, the row that now matches is gone.
            const std::int64_t row = port_ && port_->port == defaultPort ? number_ : 0;
            job_.document.applyFix(fix);
            fixedRow_ = row;
        });
        fix_->addWidget(button);
        // A layout shows a new widget one event later, which would leave the words without their button.
        button->show();
    }
    hasWords_ = true;
}

void WhyPanel::showTimeline(const QString& title, std::shared_ptr<const TimelineScene> scene) {
    patience_.stop();
    chartTitle_->setText(title);
    chartTitle_->setVisible(scene != nullptr);
    chart_->setVisible(scene != nullptr);
    if (scene) {
        chart_->setScene(std::move(scene));
    }
}

} // namespace mw
