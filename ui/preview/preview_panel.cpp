// The Rows tab.
#include "ui/preview/preview_panel.h"

#include "core/base/text.h"
#include "core/nodes/node_types.h"
#include "ui/document/job_edits.h"
#include "ui/document/open_job.h"
#include "ui/document/strings.h"
#include "ui/inspector/fault_list.h"
#include "ui/preview/flag_chips.h"
#include "ui/preview/rows_grid.h"
#include "ui/preview/table_views.h"
#include "ui/theme/controls.h"

#include <QSplitter>

namespace mw {
namespace {

/// The first error that keeps rows from reaching the previewed port, or null.
const Fault* firstInTheWay(const std::vector<Fault>& faults, const OpenJob& open) {
    const Job& job = open.document.job();
    const auto& port = open.preview.port();
    if (!port || !hasError(faults)) {
        return nullptr;
    }
    const auto upstream = upstreamOf(job, port->node, nodeTypes());
    const auto found = std::ranges::find_if(faults, [&](const Fault& fault) {
        return fault.isError() &&
               (fault.node.empty() || (job.find(fault.node) && std::ranges::count(upstream, fault.node) > 0));
    });
    return found == faults.end() ? nullptr : &*found;
}

/// The wire into the current node, while that has no rows of its own for want of its first expression.
std::optional<Wire> inputOfBlankNode(const JobDocument& document) {
    const Node* node = document.job().find(document.currentNode());
    const auto isMissing = [&](const SettingSpec& spec) {
        return spec.required && holdsExpressions(spec) && node->settings[spec.name].isNull();
    };
    if (node == nullptr || std::ranges::none_of(typeOf(*node).settings, isMissing)) {
        return std::nullopt;
    }
    return socketsOf(*node).front().wire;
}

} // namespace

PreviewPanel::PreviewPanel(OpenJob& job)
    : job_(job), views_(new TableViews(job, [this](const Wire& port) { showPort(port); })), ports_(new Picker),
      chips_(new FlagChips), summary_(plainLabel({}, "muted")),
      pause_(iconButton("pause-fill", tr("Pause the live preview"),
                        [this] { job_.preview.setPaused(!job_.preview.isPaused()); })),
      cap_(new Notice(Notice::Tone::Warning, tr("Read all rows"), [this] { job_.preview.setRowCap({}); })),
      fault_(new Notice(Notice::Tone::Error, tr("Show problems"), [this] { Q_EMIT problemsWanted(); })),
      grid_(new RowsGrid), sides_(new QSplitter) {
    ports_->setObjectName("port");
    ports_->setAccessibleName(tr("Port"));
    ports_->setFixedWidth(140);
    summary_->setObjectName("rowSummary");
    summary_->setMinimumWidth(1);
    pause_->setCheckable(true);
    setFocusProxy(grid_);

    auto* bar = rowLayout(nullptr, 8, {12, 6, 8, 6});
    bar->addWidget(ports_);
    bar->addWidget(chips_);
    bar->addWidget(summary_, 1);
    bar->addWidget(pause_);
    bar->addWidget(iconButton("arrow-clockwise", tr("Read the sources again"), [this] { job_.refresh(); }));
    sides_->setHandleWidth(1);
    sides_->addWidget(new QWidget);
    sides_->setStretchFactor(0, 1);
    sides_->setCollapsible(0, false);
    columnLayout(this)->addWidget(sides_);
    auto* layout = columnLayout(sides_->widget(0));
    layout->addWidget(views_);
    layout->addLayout(bar);
    layout->addWidget(cap_);
    layout->addWidget(fault_);
    layout->addWidget(grid_, 1);

    connect(ports_, &QComboBox::activated, this, [this] { showPort(Wire::parse(ports_->value().toStdString())); });
    connect(grid_, &RowsGrid::rowChosen, this, &PreviewPanel::rowChosen);
    connect(chips_, &FlagChips::filterChanged, this, &PreviewPanel::refresh);
    connect(&job.document, &JobDocument::currentNodeChanged, this, &PreviewPanel::followNode);
    connect(&job.document, &JobDocument::changed, this, &PreviewPanel::followJob);
    connect(&job.preview, &LivePreview::updated, this, [this] {
        // The inspector chooses a port too: that of the route which is being edited.
        if (const auto port = job_.preview.port(); port && toQt(port->text()) != ports_->value()) {
            showPort(port);
        } else {
            refresh();
        }
    });
    connect(&job, &OpenJob::faultsChanged, this, &PreviewPanel::refresh);
    followNode();
}

void PreviewPanel::setSidePanel(QWidget* panel) {
    sides_->addWidget(panel);
    sides_->setSizes({760, 400});
}

void PreviewPanel::goToRow(std::int64_t number) {
    chips_->setFilter({});
    grid_->selectRow(static_cast<int>(number - 1));
}

std::vector<std::pair<QString, Wire>> PreviewPanel::portChoices() const {
    const Job& job = job_.document.job();
    std::vector<std::pair<QString, Wire>> choices;
    if (const Node* node = job.find(job_.document.currentNode())) {
        for (const std::string& port : portsOf(job, *node)) {
            choices.emplace_back(toQt(port), Wire{node->id, port});
        }
        for (const Link& link : linksOf(job)) {
            if (link.node == node->id) {
                choices.emplace_back(toQt(link.input), link.from);
            }
        }
    }
    return choices;
}

void PreviewPanel::showPort(const std::optional<Wire>& port) {
    if (port != job_.preview.port()) {
        chips_->setFilter({});
        job_.preview.setPort(port);
    }
    Picker::Options options;
    for (const auto& [name, wire] : portChoices()) {
        options.emplace_back(name, toQt(wire.text()));
    }
    ports_->offer(options, port ? toQt(port->text()) : QString());
    ports_->setVisible(port.has_value());
    refresh();
}

void PreviewPanel::followNode() {
    const auto choices = portChoices();
    standIn_ = inputOfBlankNode(job_.document);
    showPort(standIn_ || choices.empty() ? standIn_ : choices.front().second);
}

void PreviewPanel::followJob() {
    const std::optional<Wire> port = job_.preview.port();
    if (standIn_ == inputOfBlankNode(job_.document) &&
        std::ranges::any_of(portChoices(), [&](const auto& choice) { return choice.second == port; })) {
        showPort(port);
    } else {
        followNode();
    }
}

void PreviewPanel::refresh() {
    const LivePreview& preview = job_.preview;
    const auto& port = preview.port();
    const PortReport* counts = port ? findPort(preview.report(), *port) : nullptr;
    chips_->showCounts(counts ? counts->flags : std::nullopt,
                       port && isWhole(preview.report(), job_.document.job(), port->node));
    views_->refresh();
    grid_->showRows(preview.rows(), chips_->filter());
    grid_->setEmptyText(emptyText());
    summary_->setText(summary());
    pause_->setChecked(preview.isPaused());
    cap_->say(capText());
    fault_->say(blockingFault());
}

QString PreviewPanel::summary() const {
    const LivePreview& preview = job_.preview;
    if (!preview.waitingFor().empty()) {
        return toQt(preview.waitingFor());
    }
    if (preview.isPaused() || job_.run.isActive()) {
        return preview.rows() && preview.rowsAreStale() ? tr("Paused. These rows are out of date.") : tr("Paused.");
    }
    const PortReport* counts = preview.port() ? findPort(preview.report(), *preview.port()) : nullptr;
    if (!counts || !preview.rows() || preview.rowsAreStale()) {
        return preview.port() && preview.isWorking() ? tr("Updating…") : QString();
    }
    const QString rows = toQt(counted(counts->rows, "row"));
    if (!isWhole(preview.report(), job_.document.job(), preview.port()->node)) {
        return (preview.isWorking() ? tr("%1 so far, still counting…") : tr("%1, not the whole input")).arg(rows);
    }
    const auto filter = chips_->filter();
    const auto listed = static_cast<std::int64_t>(preview.rows()->size(filter));
    const std::int64_t all =
        filter && counts->flags ? (*counts->flags)[static_cast<std::size_t>(*filter)] : counts->rows;
    QString text = rows;
    if (const auto unmatched = preview.report().find(preview.port()->node)->unmatched; unmatched > 0) {
        text += tr(", %1 with no match").arg(toQt(counted(*unmatched, "input row")));
    }
    return listed < all ? tr("%1; the first %2 are listed").arg(text, toQt(grouped(listed))) : text;
}

QString PreviewPanel::emptyText() const {
    const LivePreview& preview = job_.preview;
    if (!preview.port()) {
        return tr("Select a node or a wire to see its rows. A preview writes nothing.");
    }
    if (preview.isWorking()) {
        return tr("Reading…");
    }
    if (preview.isPaused() || job_.run.isActive()) {
        return tr("The preview is paused.");
    }
    if (!blockingFault().isEmpty()) {
        return tr("Rows will show here once the problem is put right.");
    }
    if (const Fault* holdUp = firstInTheWay(job_.holdUps(), job_)) {
        return holdUp->kind == Fault::Kind::Untrusted ? tr("Rows will show here once you trust the job.")
                                                      : tr("Rows will show here once the server answers.");
    }
    return tr("No rows.");
}

QString PreviewPanel::capText() const {
    std::vector<std::string> sources;
    for (const NodeReport& source : job_.preview.report().nodes) {
        if (const Node* node = job_.document.job().find(source.id); node && source.capped) {
            sources.push_back(quote(node->label()));
        }
    }
    if (sources.empty()) {
        return {};
    }
    return tr("The preview read only the first %1 of %2, so the flags and counts that depend on it may differ from "
              "those of a run.")
        .arg(toQt(counted(job_.preview.rowCap().value_or(0), "row")), toQt(joined(sources, " and ")));
}

QString PreviewPanel::blockingFault() const {
    const Fault* fault = firstInTheWay(job_.faults(), job_);
    return fault ? placeOf(*fault, job_.document.job()) + ": " + toQt(fault->message) : QString();
}

} // namespace mw
