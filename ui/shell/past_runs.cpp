// The Past runs tab.
#include "ui/shell/past_runs.h"

#include "core/engine/history.h"
#include "ui/document/open_job.h"
#include "ui/document/strings.h"
#include "ui/shell/run_panel.h"
#include "ui/theme/controls.h"

#include <QHeaderView>
#include <QTreeWidget>

namespace mw {
namespace {

constexpr std::size_t mostRuns = 500;

class PastRuns : public QWidget {
public:
    explicit PastRuns(OpenJob& job)
        : document_(job.document), list_(new QTreeWidget), note_(wrappedLabel({}, "muted")) {
        list_->setObjectName("pastRuns");
        list_->setAccessibleName(tr("Past runs"));
        list_->setHeaderLabels({tr("Started (UTC)"), tr("Environment"), tr("Status"), tr("Took"), tr("Outcome")});
        list_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
        list_->setRootIsDecorated(false);
        list_->setUniformRowHeights(true);
        note_->setContentsMargins(16, 14, 16, 14);
        note_->setAlignment(Qt::AlignTop);
        auto* layout = columnLayout(this);
        layout->addWidget(note_);
        layout->addWidget(list_);
        connect(&job.run, &JobRun::ended, this, &PastRuns::read);
    }

protected:
    void showEvent(QShowEvent* /*event*/) override { read(); }

private:
    void read() {
        if (document_.file().empty()) {
            list({}, tr("Runs are recorded once the job has been saved."));
            return;
        }
        task_.start([this, file = document_.file()](const TaskLine& line) {
            try {
                line.post(
                    [this, runs = pastRuns(file, mostRuns)] { list(runs, tr("This job has not been run yet.")); });
            } catch (const Failure& failure) {
                line.post([this, message = toQt(failure.what())] { list({}, message); });
            }
        });
    }

    void list(const std::vector<PastRun>& runs, const QString& whyNone) {
        list_->clear();
        for (const PastRun& run : runs) {
            const QString outcome = toQt(run.outcome());
            auto* item = new QTreeWidgetItem(
                list_, {toQt(run.started), toQt(run.environment), toQt(run.summary["status"].text()),
                        durationText(toQt(run.summary["seconds"].text()).toDouble()), outcome.simplified()});
            QStringList details{outcome};
            for (const auto& [name, value] : run.parameters) {
                details.append(toQt(name) + " = " + toQt(value));
            }
            for (int column = 0; column < list_->columnCount(); ++column) {
                item->setToolTip(column, plainTip(details.join('\n')));
            }
        }
        list_->setVisible(!runs.empty());
        note_->setText(whyNone);
        note_->setVisible(runs.empty());
    }

    JobDocument& document_;
    QTreeWidget* list_;
    QLabel* note_;
    BackgroundTask task_;
};

} // namespace

QWidget* makePastRuns(OpenJob& job) {
    return new PastRuns(job);
}

} // namespace mw
