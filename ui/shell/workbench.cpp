// The page of one open job.
#include "ui/shell/workbench.h"

#include "core/base/text.h"
#include "ui/canvas/canvas.h"
#include "ui/canvas/node_chooser.h"
#include "ui/columns/column_renames.h"
#include "ui/columns/path_panel.h"
#include "ui/document/strings.h"
#include "ui/inspector/inspector.h"
#include "ui/inspector/job_page.h"
#include "ui/load_as/load_as_panel.h"
#include "ui/preview/preview_panel.h"
#include "ui/preview/profile_panel.h"
#include "ui/preview/rows_grid.h"
#include "ui/servers/banners.h"
#include "ui/servers/table_browser.h"
#include "ui/shell/checks_panel.h"
#include "ui/shell/disk_banner.h"
#include "ui/shell/disk_watch.h"
#include "ui/shell/lazy_page.h"
#include "ui/shell/past_runs.h"
#include "ui/shell/problems_panel.h"
#include "ui/shell/run_panel.h"
#include "ui/shell/sql_panel.h"
#include "ui/shell/wide_pane.h"
#include "ui/theme/controls.h"
#include "ui/why/why_panel.h"

#include <QApplication>
#include <QKeyEvent>
#include <QPointer>
#include <QStackedWidget>
#include <QTabBar>

namespace mw {
namespace {

QWidget* scrollingPage(std::initializer_list<QWidget*> parts) {
    auto* content = new QWidget;
    auto* layout = columnLayout(content, 0, {16, 14, 16, 14});
    for (QWidget* part : parts) {
        layout->addWidget(part);
    }
    layout->addStretch();
    auto* area = new QScrollArea;
    scrollVertically(area, content);
    return area;
}

/// Pages beneath the tabs that choose among them.
void layOutTabs(QWidget* panel, QTabBar* tabs, QStackedWidget* pages, const QStringList& titles,
                QWidget* corner = nullptr) {
    tabs->setExpanding(false);
    for (const QString& title : titles) {
        tabs->addTab(title);
    }
    QObject::connect(tabs, &QTabBar::currentChanged, pages, &QStackedWidget::setCurrentIndex);
    auto* head = rowLayout(nullptr, 0, {6, 0, 0, 0});
    head->addWidget(tabs);
    if (corner != nullptr) {
        head->addWidget(corner, 1);
    }
    auto* layout = columnLayout(panel);
    layout->addLayout(head);
    layout->addWidget(horizontalRule());
    layout->addWidget(pages, 1);
}

} // namespace

Workbench::Workbench(Job job, std::filesystem::path file, QWidget* parent)
    : QSplitter(parent), job_(std::move(job), std::move(file)), disk_(std::make_unique<DiskWatch>(job_)),
      palette_(new NodeChooser), canvas_(new Canvas(job_)), inspector_(new Inspector(job_)), tabs_(new QTabBar),
      results_(new QStackedWidget), sideTabs_(new QTabBar), side_(new QStackedWidget) {
    // From the outside in, since each change of parent styles all that is inside anew.
    buildSide(new QWidget(this));
    auto* area = new QWidget(this);
    auto* columns = new QSplitter(area);
    columnLayout(area)->addWidget(columns);
    auto* middle = new QSplitter(Qt::Vertical, columns);
    buildCanvas(new QWidget(middle));
    // The inspector has the whole height, until a row is chosen and its reason stands beside the rows.
    auto* right = new QSplitter(Qt::Vertical, columns);
    buildInspector(new QWidget(right));
    auto* results = new WidePane(middle, area, right->widget(0));
    buildResults(results->content());
    // Two things side by side need the width more than the inspector needs the height.
    const auto widen = [this, results] {
        const int tab = tabs_->currentIndex();
        results->setWide(tab == PastRunsTab || (tab == RowsTab && rows_->isSideBySide()));
    };
    connect(tabs_, &QTabBar::currentChanged, results, widen);
    connect(rows_, &PreviewPanel::sideBySideChanged, results, widen);
    auto* why = new WhyPanel(job_);
    right->addWidget(why);
    connect(rows_, &PreviewPanel::rowChosen, why, &WhyPanel::showRow);
    connect(why, &WhyPanel::rowPicked, rows_, &PreviewPanel::goToRow);
    connect(tabs_, &QTabBar::currentChanged, why, [why](int tab) { why->setBesideRows(tab == RowsTab); });
    middle->setSizes({500, 500});
    right->setSizes({500, 500});
    palette_->setObjectName("palette");
    palette_->setMinimumWidth(150);
    setStretchFactor(1, 1);
    setSizes({184, 1157});
    columns->setStretchFactor(0, 1);
    columns->setSizes({790, 366});
    for (QSplitter* splitter : {static_cast<QSplitter*>(this), columns, middle, right}) {
        splitter->setHandleWidth(1);
        splitter->setChildrenCollapsible(false);
    }
    setFocusProxy(canvas_);
    for (RowsGrid* grid : findChildren<RowsGrid*>()) {
        path_->serve(*grid);
    }

    connect(palette_, &NodeChooser::chosen, this, [this](const PaletteEntry& entry) {
        canvas_->add(entry);
        const auto& settings = entry.type->settings;
        if (const auto path = std::ranges::find(settings, SettingKind::InputFile, &SettingSpec::kind);
            path != settings.end()) {
            inspector_->reveal(path->name);
        }
    });
    connect(canvas_, &Canvas::nodeOpened, this, [this] { inspector_->reveal(); });
    connect(&job_.document, &JobDocument::changed, this, &Workbench::stateChanged);
    connect(&job_.document.undoStack(), &QUndoStack::indexChanged, this, &Workbench::stateChanged);
    connect(disk_.get(), &DiskWatch::stateChanged, this, &Workbench::stateChanged);
    connect(&job_.connections, &ConnectionWatch::updated, this, &Workbench::stateChanged);
    connect(&job_.check, &LiveCheck::updated, this, &Workbench::stateChanged);
    connect(&job_.preview, &LivePreview::updated, this, &Workbench::stateChanged);
    connect(&job_.run, &JobRun::updated, this, &Workbench::stateChanged);
    connect(&job_, &OpenJob::pushdownChanged, this, &Workbench::stateChanged);
}

Workbench::~Workbench() {
    // The views look at the job, which as a member would otherwise go before them.
    job_.document.undoStack().disconnect(this);
    job_.document.blockSignals(true);
    canvas_->scene()->blockSignals(true);
    // A field that lost the focus only as it went would be applied when its editor is half gone.
    hide();
    while (count() > 0) {
        delete widget(0);
    }
}

void Workbench::buildSide(QWidget* panel) {
    layOutTabs(panel, sideTabs_, side_, {tr("Nodes"), tr("Tables")});
    auto* tables = new TableBrowser(job_);
    side_->addWidget(palette_);
    side_->addWidget(tables);
    sideTabs_->setObjectName("sideTabs");
    connect(tables, &TableBrowser::chosen, canvas_, &Canvas::add);
}

void Workbench::buildCanvas(QWidget* panel) {
    auto* layout = columnLayout(panel);
    layout->addWidget(makeDiskBanner(*this));
    layout->addWidget(makeTrustBanner(job_, panel));
    layout->addWidget(makeOfflineBanner(job_));
    remark_ = new Notice(Notice::Tone::Warning, tr("Dismiss"), [this] { remark({}); });
    remark_->setObjectName("remark");
    connect(&ColumnRenames::of(job_), &ColumnRenames::noted, this, &Workbench::remark);
    connect(&job_.document.undoStack(), &QUndoStack::canRedoChanged, remark_, [this](bool isUndone) {
        if (isUndone) {
            remark({});
        }
    });
    layout->addWidget(remark_);
    layout->addWidget(canvas_, 1);
}

void Workbench::buildInspector(QWidget* panel) {
    path_ = new PathPanel(job_, canvas_->items(), *inspector_);
    auto* layout = columnLayout(panel);
    layout->addWidget(inspector_);
    layout->addWidget(path_);
    connect(canvas_, &Canvas::nodeOpened, path_, &PathPanel::dismiss);
    connect(canvas_, &Canvas::menuWanted, this, [this](QMenu* menu) {
        path_->dismiss();
        for (LoadAsPanel* offers : inspector_->findChildren<LoadAsPanel*>()) {
            if (offers->isVisible()) {
                offers->addOffersTo(*menu);
            }
        }
    });
}

void Workbench::remark(const QString& text) {
    constexpr qsizetype mostLines = 5;
    const qsizetype further = text.count('\n') + 1 - mostLines;
    remark_->say(further > 1
                     ? text.section('\n', 0, mostLines - 1) + tr("\nAnd %1 more: point here to read all.").arg(further)
                     : text);
    remark_->setToolTip(further > 1 ? plainTip(text) : QString());
}

void Workbench::buildResults(QWidget* panel) {
    auto* preview = new PreviewPanel(job_);
    layOutTabs(panel, tabs_, results_,
               {tr("Rows"), tr("Profile"), tr("Problems"), tr("Run"), tr("Past runs"), tr("Checks"), tr("SQL")},
               preview->controls());
    auto* problems = new ProblemsPanel(job_.document);
    QLabel* allClear = plainLabel(tr("No problems."), "muted");
    auto* run = new RunPanel(job_);
    results_->addWidget(preview);
    rows_ = preview;
    results_->addWidget(new LazyPage([this] {
        auto* profile = new ProfilePanel(job_);
        connect(profile, &ProfilePanel::rowsWanted, this, [this](const ColumnFilter& filter) {
            showTab(RowsTab);
            rows_->showOnly(filter);
        });
        return profile;
    }));
    connect(preview, &PreviewPanel::settledChanged, this, &Workbench::stateChanged);
    connect(tabs_, &QTabBar::currentChanged, preview,
            [this](int tab) { rows_->controls()->setVisible(tab <= ProfileTab); });
    results_->addWidget(scrollingPage({allClear, problems}));
    results_->addWidget(scrollingPage({run}));
    results_->addWidget(new LazyPage([this] {
        return makePastRuns(job_, [this](const std::string& node) {
            job_.document.setCurrentNode(node);
            showTab(RowsTab);
        });
    }));
    checks_ = new ChecksPanel(job_);
    results_->addWidget(scrollingPage({checks_}));
    results_->addWidget(new LazyPage([this] {
        auto* sql = new SqlPanel(*this);
        connect(&sql->problems(), &ProblemsPanel::faultChosen, this, &Workbench::goTo);
        return sql;
    }));
    tabs_->setObjectName("resultTabs");

    connect(canvas_, &Canvas::portPicked, preview, &PreviewPanel::showPort);
    connect(preview, &PreviewPanel::problemsWanted, this, [this] { showTab(ProblemsTab); });
    connect(problems, &ProblemsPanel::faultChosen, this, &Workbench::goTo);
    connect(&run->problems(), &ProblemsPanel::faultChosen, this, &Workbench::goTo);
    connect(&job_, &OpenJob::faultsChanged, problems, [this, problems, allClear] {
        const auto& faults = job_.faults();
        problems->setFaults(faults);
        allClear->setVisible(faults.empty());
        tabs_->setTabText(ProblemsTab, faults.empty() ? tr("Problems") : tr("Problems (%1)").arg(faults.size()));
    });
    connect(&job_.run, &JobRun::updated, this, [this] {
        if (job_.run.state() == JobRun::State::Asking || job_.run.state() == JobRun::State::Ended) {
            showTab(RunTab);
        }
    });
    connect(&job_.document, &JobDocument::currentNodeChanged, this, [this] {
        if (tabs_->currentIndex() == RunTab && !job_.run.isActive() && canvas_->hasFocus()) {
            showTab(RowsTab);
        }
    });
}

void Workbench::showTab(Tab tab) {
    tabs_->setCurrentIndex(tab);
}

void Workbench::checkReplay() {
    showTab(ChecksTab);
    checks_->checkReplay();
}

void Workbench::keepTest() {
    showTab(ChecksTab);
    checks_->keepTest();
}

void Workbench::focusPalette() {
    sideTabs_->setCurrentIndex(0);
    palette_->setFocus();
}

void Workbench::showTables() {
    sideTabs_->setCurrentIndex(1);
    side_->currentWidget()->setFocus();
}

void Workbench::focusNextPanel() {
    const QWidget* focus = QApplication::focusWidget();
    if (canvas_->isAncestorOf(focus) && path_->isVisible()) {
        path_->setFocus();
    } else if (canvas_->isAncestorOf(focus)) {
        inspector_->reveal();
    } else if (inspector_->parentWidget()->isAncestorOf(focus)) {
        tabs_->setFocus(Qt::TabFocusReason);
    } else if (tabs_->parentWidget()->isAncestorOf(focus)) {
        side_->currentWidget()->setFocus();
    } else {
        canvas_->setFocus();
    }
}

void Workbench::showJobSettings() {
    path_->dismiss();
    job_.document.setCurrentNode({});
    inspector_->reveal();
}

void Workbench::showEnvironments() {
    path_->dismiss();
    job_.document.setCurrentNode({});
    inspector_->reveal(environmentsSetting);
}

void Workbench::showEvent(QShowEvent* event) {
    // It may have been edited in another job's tab.
    job_.document.useEnvironment(job_.document.environment().name);
    QSplitter::showEvent(event);
}

void Workbench::finishEditing() {
    if (const QPointer<QWidget> focus = QApplication::focusWidget(); inspector_->isAncestorOf(focus)) {
        canvas_->setFocus();
        if (focus && focus->isVisible()) {
            focus->setFocus();
        }
    }
}

void Workbench::goTo(const Fault& fault) {
    path_->dismiss();
    job_.document.setCurrentNode(job_.document.job().find(fault.node) ? fault.node : "");
    inspector_->goTo(fault);
}

void Workbench::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Escape) {
        path_->dismiss();
        canvas_->setFocus();
    } else {
        QSplitter::keyPressEvent(event);
    }
}

QString Workbench::status() const {
    if (job_.run.isActive()) {
        return runHeadline(job_);
    }
    if (!job_.check.waitingFor().empty()) {
        return toQt(job_.check.waitingFor());
    }
    if (const auto errors = std::ranges::count_if(job_.faults(), &Fault::isError); errors > 0) {
        return tr("%1 to put right.").arg(toQt(counted(errors, "problem")));
    }
    if (job_.document.awaitsTrust()) {
        return tr("No server is contacted and no SQL is run until you trust the job.");
    }
    if (job_.connections.isTrying()) {
        return tr("Connecting…");
    }
    if (!job_.holdUps().empty()) {
        return tr("The preview goes without the servers that are offline.");
    }
    if (job_.preview.isPaused()) {
        return tr("The live preview is paused.");
    }
    return job_.preview.isWorking() ? tr("Previewing…") : tr("The preview is up to date. It writes nothing.");
}

} // namespace mw
