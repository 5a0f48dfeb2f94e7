// The Past runs tab.
#include "ui/shell/past_runs.h"

#include "core/engine/history.h"
#include "ui/charts/runs_chart.h"
#include "ui/document/open_job.h"
#include "ui/document/strings.h"
#include "ui/shell/run_panel.h"
#include "ui/theme/controls.h"
#include "ui/theme/icons.h"

#include <QHeaderView>
#include <QSplitter>
#include <QTreeWidget>

namespace mw {
namespace {

class PastRuns : public QWidget {
public:
    PastRuns(OpenJob& job, std::function<void(const std::string&)> showRows)
        : document_(job.document), preview_(job.preview), showRows_(std::move(showRows)), body_(new QSplitter),
          nodes_(new Picker), verdict_(wrappedLabel()), chart_(new RunsChart), list_(new QTreeWidget),
          note_(wrappedLabel({}, "muted")) {
        list_->setObjectName("pastRuns");
        list_->setAccessibleName(tr("Past runs"));
        list_->setHeaderLabels({tr("Started (UTC)"), tr("Environment"), tr("Status"), tr("Took"), tr("Outcome")});
        list_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
        list_->header()->setResizeContentsPrecision(20);
        list_->setRootIsDecorated(false);
        list_->setUniformRowHeights(true);
        note_->setContentsMargins(16, 14, 16, 14);
        note_->setAlignment(Qt::AlignTop);
        auto* layout = columnLayout(this);
        layout->addWidget(note_);
        layout->addWidget(body_);
        body_->setHandleWidth(1);
        body_->addWidget(buildChart());
        body_->addWidget(list_);
        body_->setSizes({620, 545});
        body_->hide();
        connect(nodes_, &QComboBox::activated, this, [this] { chartNode(nodes_->value().toStdString()); });
        connect(chart_, &Chart::markChosen, this, &PastRuns::goToRun);
        connect(&document_, &JobDocument::currentNodeChanged, this, [this] { chartNode(document_.currentNode()); });
        connect(&preview_, &LivePreview::updated, this, [this] {
            if (!preview_.isWorking() || hasPreview_) {
                chartNode(node_);
            }
        });
        connect(&job.run, &JobRun::ended, this, &PastRuns::read);
    }

protected:
    void showEvent(QShowEvent* /*event*/) override { read(); }

private:
    QWidget* buildChart() {
        nodes_->setObjectName("chartedNode");
        nodes_->setAccessibleName(tr("Charted node"));
        nodes_->setFixedWidth(160);
        chart_->setAccessibleName(tr("Chart of past runs"));
        auto* head = rowLayout(nullptr, 10);
        head->addWidget(nodes_, 0, Qt::AlignTop);
        head->addWidget(verdict_, 1);
        auto* panel = new QWidget;
        auto* layout = columnLayout(panel, 2, {12, 6, 8, 2});
        layout->addLayout(head);
        layout->addWidget(chart_, 1);
        return panel;
    }

    /// Charts that node, or if the runs do not know it the first that wrote a table, or else the last.
    void chartNode(std::string wanted) {
        if (!isVisible() || runs_.empty()) {
            return;
        }
        const auto good = std::ranges::find_if(runs_, [](const PastRun& run) { return run.summary["status"] == "ok"; });
        const Setting& nodes = (good == runs_.end() ? runs_.front() : *good).summary["nodes"];
        Picker::Options options;
        std::string fallback;
        for (const auto& [id, counts] : nodes.members()) {
            const Node* node = document_.job().find(id);
            options.emplace_back(toQt(node ? node->label() : id), toQt(id));
            fallback = nodes[fallback].has("written") ? fallback : id;
        }
        node_ = nodes.has(wanted) ? std::move(wanted) : nodes.has(node_) ? node_ : fallback;
        nodes_->offer(options, toQt(node_));
        const PortReport* now = findPort(preview_.report(), {node_});
        hasPreview_ = now != nullptr && isWhole(preview_.report(), document_.job(), node_);
        const std::vector<RunFigures> figures = figuresOf(runs_, node_);
        const Verdict verdict =
            hasPreview_
                ? compareWithPast(*now, figures, document_.environment().name)
                : Verdict{false,
                          tr("The preview will stand beside the runs once it has seen the whole input.").toStdString()};
        verdict_->setText(toQt(verdict.text));
        setLook(verdict_, verdict.isUnusual ? "unusual" : "muted");
        chart_->showRuns(figures, hasPreview_ ? std::optional(*now) : std::nullopt);
    }

    void goToRun(int mark) {
        if (QTreeWidgetItem* item = list_->topLevelItem(list_->topLevelItemCount() - 1 - mark)) {
            list_->setCurrentItem(item);
        } else {
            showRows_(node_);
        }
    }

    void read() {
        if (document_.file().empty()) {
            list({}, tr("Runs are recorded once the job has been saved."));
            return;
        }
        task_.start([this, file = document_.file()](const TaskLine& line) {
            try {
                line.post([this, runs = pastRuns(file, runsForTrends)]() mutable {
                    list(std::move(runs), tr("This job has not been run yet."));
                });
            } catch (const Failure& failure) {
                line.post([this, message = toQt(failure.what())] { list({}, message); });
            }
        });
    }

    void list(std::vector<PastRun> runs, const QString& whyNone) {
        list_->clear();
        QList<QTreeWidgetItem*> items;
        for (const PastRun& run : runs) {
            const QString outcome = toQt(run.outcome());
            auto* item = new QTreeWidgetItem(
                QStringList{toQt(run.started), toQt(run.environment), toQt(run.summary["status"].text()),
                            durationText(toQt(run.summary["seconds"].text()).toDouble()), outcome.simplified()});
            items.append(item);
            if (run.summary["status"] != "ok") {
                item->setIcon(2, themedIcon("exclamation-circle-fill", &Colors::error));
            }
            QStringList details{outcome};
            for (const auto& [name, value] : run.parameters) {
                details.append(toQt(name) + " = " + toQt(value));
            }
            for (int column = 0; column < list_->columnCount(); ++column) {
                item->setToolTip(column, plainTip(details.join('\n')));
            }
        }
        list_->addTopLevelItems(items);
        list_->setColumnHidden(1, std::ranges::all_of(runs, &std::string::empty, &PastRun::environment));
        runs_ = std::move(runs);
        chartNode(node_.empty() ? document_.currentNode() : node_);
        body_->setVisible(!runs_.empty());
        note_->setText(whyNone);
        note_->setVisible(runs_.empty());
    }

    JobDocument& document_;
    const LivePreview& preview_;
    std::function<void(const std::string&)> showRows_;
    std::vector<PastRun> runs_;
    std::string node_;
    bool hasPreview_ = false;
    QSplitter* body_;
    Picker* nodes_;
    QLabel* verdict_;
    RunsChart* chart_;
    QTreeWidget* list_;
    QLabel* note_;
    BackgroundTask task_;
};

} // namespace

QWidget* makePastRuns(OpenJob& job, std::function<void(const std::string& node)> showRows) {
    return new PastRuns(job, std::move(showRows));
}

} // namespace mw
