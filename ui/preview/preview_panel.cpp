// The Rows tab.
#include "ui/preview/preview_panel.h"

#include "core/base/text.h"
#include "core/nodes/node_types.h"
#include "ui/document/job_edits.h"
#include "ui/document/open_job.h"
#include "ui/document/strings.h"
#include "ui/inspector/fault_list.h"
#include "ui/preview/filter_bar.h"
#include "ui/preview/flag_chips.h"
#include "ui/preview/grid_pair.h"
#include "ui/preview/rows_export.h"
#include "ui/preview/table_views.h"
#include "ui/theme/controls.h"

#include <QLineEdit>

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
      grids_(new GridPair), controls_(new QWidget), find_(new QLineEdit), filters_(new FilterBar),
      export_(new RowsExport) {
    ports_->setObjectName("port");
    ports_->setAccessibleName(tr("Port"));
    ports_->setFixedWidth(120);
    summary_->setObjectName("rowSummary");
    summary_->setMinimumWidth(1);
    summary_->setWordWrap(true);
    summary_->setMaximumHeight(34);
    pause_->setCheckable(true);
    summary_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    find_->setObjectName("find");
    find_->setPlaceholderText(tr("Find a key or value"));
    find_->setAccessibleName(find_->placeholderText());
    // Not sooner, since the search for its icon would hold up the opening of a job.
    connect(find_, &QLineEdit::textChanged, find_, [this] { find_->setClearButtonEnabled(true); });
    find_->setMaximumWidth(220);
    chips_->setMinimumWidth(1);
    setFocusProxy(&grids_->main());

    auto* controls = rowLayout(controls_, 8, {8, 0, 8, 0});
    controls->addWidget(summary_, 1);
    controls->addWidget(pause_);
    controls->addWidget(iconButton("arrow-clockwise", tr("Read the sources again"), [this] { job_.refresh(); }));

    auto* bar = rowLayout(nullptr, 8, {12, 6, 8, 6});
    bar->addWidget(ports_);
    bar->addWidget(chips_);
    bar->addStretch();
    bar->addWidget(find_, 1);
    bar->addWidget(iconButton("funnel", tr("Filter by a column"), [this] { editFilter(); }));
    auto* layout = columnLayout(this);
    layout->addWidget(views_);
    layout->addLayout(bar);
    layout->addWidget(filters_);
    layout->addWidget(export_);
    layout->addWidget(cap_);
    layout->addWidget(fault_);
    layout->addWidget(grids_, 1);

    connect(ports_, &QComboBox::activated, this, [this] { showPort(Wire::parse(ports_->value().toStdString())); });
    listenToGrids();
    connect(find_, &QLineEdit::textChanged, this, &PreviewPanel::refresh);
    connect(find_, &QLineEdit::returnPressed, this, [this] { setFocus(); });
    connect(filters_, &FilterBar::changed, this, &PreviewPanel::refresh);
    connect(filters_, &FilterBar::finished, this, [this] { setFocus(); });
    connect(&lister_, &RowLister::answered, this, &PreviewPanel::refresh);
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

void PreviewPanel::listenToGrids() {
    connect(&grids_->main(), &RowsGrid::rowChosen, this,
            [this](std::int64_t number) { Q_EMIT rowChosen(isSideBySide_ ? 0 : number); });
    for (const RowsGrid* grid : {&grids_->main(), &grids_->before()}) {
        connect(grid, &RowsGrid::sortWanted, this, [this](const std::optional<RowQuery::Sort>& sort) {
            sort_ = sort;
            refresh();
        });
        connect(grid, &RowsGrid::filterWanted, filters_, &FilterBar::add);
        connect(grid, &RowsGrid::filterLineWanted, this, [this](const QString& column) {
            if (const auto& rows = lister_.list().rows; rows && rows->schema().find(column.toStdString())) {
                filters_->edit(rows->schema(), column);
            }
        });
        connect(grid, &RowsGrid::typed, this, [this](const QString& text) {
            if (!text.simplified().isEmpty() && text.front().isPrint()) {
                find_->setFocus();
                find_->setText(text);
            }
        });
    }
}

void PreviewPanel::goToRow(std::int64_t number) {
    if (!grids_->main().goToRow(number)) {
        sort_.reset();
        clearFilters();
        grids_->main().goToRow(number);
    }
}

void PreviewPanel::clearFilters() {
    {
        const QSignalBlocker chips(chips_);
        const QSignalBlocker filters(filters_);
        chips_->setFilter({});
        filters_->setFilters({});
    }
    find_->clear();
    refresh();
}

void PreviewPanel::showOnly(const ColumnFilter& filter) {
    clearFilters();
    filters_->add(filter);
    setFocus();
}

void PreviewPanel::focusFind() {
    find_->selectAll();
    find_->setFocus();
}

void PreviewPanel::editFilter() {
    Q_EMIT grids_->main().filterLineWanted(grids_->main().currentColumn());
}

bool PreviewPanel::isSettled() const {
    const LivePreview& preview = job_.preview;
    return preview.rows() && !preview.isWorking() && !preview.rowsAreStale() && !lister_.isWorking();
}

bool PreviewPanel::isOfWholeInput() const {
    const LivePreview& preview = job_.preview;
    const PortReport* counts = preview.port() ? findPort(preview.report(), *preview.port()) : nullptr;
    return counts && preview.rows() && std::cmp_equal(counts->rows, preview.rows()->size()) &&
           isWhole(preview.report(), job_.document.job(), preview.port()->node);
}

void PreviewPanel::exportRows(ExportFormat format) {
    if (const auto& port = job_.preview.port(); port && isSettled()) {
        export_->start(lister_.list(), format, job_.document.folder() / (port->node + "-preview"), isOfWholeInput());
    }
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
        sort_.reset();
        clearFilters();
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
    const Node* node = port ? job_.document.job().find(port->node) : nullptr;
    const bool compares = node != nullptr && port->port == comparedPort && writesTable(*node, nodeTypes());
    if (std::exchange(isSideBySide_, compares) != compares) {
        Q_EMIT sideBySideChanged();
    }
    RowQuery query{chips_->filter(), filters_->filters(), find_->text().trimmed().toStdString(), sort_};
    if (preview.rows()) {
        query.keepTo(preview.rows()->schema());
        const QSignalBlocker blocker(filters_);
        filters_->setFilters(query.filters);
    }
    lister_.want(preview.rows(), preview.isWorking(), query);
    grids_->showRows(lister_.list(), isSideBySide_);
    grids_->main().setEmptyText(emptyText());
    summary_->setText(summary());
    pause_->setChecked(preview.isPaused());
    cap_->say(capText());
    fault_->say(blockingFault());
    if (std::exchange(wasSettled_, isSettled()) != isSettled()) {
        Q_EMIT settledChanged();
    }
}

QString PreviewPanel::summary() const {
    if (lister_.isWorking()) {
        return sort_ != lister_.list().query.sort ? tr("Sorting…") : tr("Searching…");
    }
    const RowList& list = lister_.list();
    QString text = countsText();
    if (!text.isEmpty() && (!list.query.filters.empty() || !list.query.find.empty())) {
        text = tr("%1 found in %2").arg(toQt(grouped(static_cast<std::int64_t>(list.size()))), text);
    }
    return list.size() > RowsModel::mostRows
               ? tr("%1; the first %2 are listed").arg(text, toQt(grouped(RowsModel::mostRows)))
               : text;
}

QString PreviewPanel::countsText() const {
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
    QString text = rows;
    if (const auto unmatched = preview.report().find(preview.port()->node)->unmatched; unmatched > 0) {
        text += tr(", %1 with no match").arg(toQt(counted(*unmatched, "input row")));
    }
    return text;
}

QString PreviewPanel::emptyText() const {
    const LivePreview& preview = job_.preview;
    if (!preview.port()) {
        return tr("Select a node or a wire to see its rows. A preview writes nothing.");
    }
    if (!lister_.fault().isEmpty()) {
        return lister_.fault();
    }
    if (preview.isWorking() || lister_.isWorking()) {
        return tr("Reading…");
    }
    if (preview.rows() && preview.rows()->size() > 0) {
        return tr("No row matches.");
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
