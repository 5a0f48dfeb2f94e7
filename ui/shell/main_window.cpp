// The window: a tab for each open job, and the opening, saving and closing of them.
#include "ui/shell/main_window.h"

#include "core/examples/examples.h"
#include "core/job/job_file.h"
#include "ui/canvas/canvas.h"
#include "ui/document/strings.h"
#include "ui/servers/connection_summary.h"
#include "ui/servers/environment_picker.h"
#include "ui/shell/disk_watch.h"
#include "ui/shell/export_menu.h"
#include "ui/shell/job_library.h"
#include "ui/shell/memory_limit.h"
#include "ui/shell/menus.h"
#include "ui/shell/recovery.h"
#include "ui/shell/start_page.h"
#include "ui/shell/workbench.h"
#include "ui/theme/controls.h"
#include "ui/theme/icons.h"

#include <QApplication>
#include <QCheckBox>
#include <QCloseEvent>
#include <QFileDialog>
#include <QMessageBox>
#include <QPointer>
#include <QScreen>
#include <QSettings>
#include <QStackedWidget>
#include <QTabBar>
#include <QThreadPool>
#include <QUndoGroup>

namespace mw {
namespace {

constexpr const char* geometryKey = "windowGeometry";

QString jobFilter() {
    return QObject::tr("Jobs (*%1);;All files (*)").arg(jobSuffix);
}

std::filesystem::path wholePath(const QString& file) {
    return std::filesystem::absolute(toPath(file.isEmpty() ? "." : file));
}

int ask(QWidget* window, const QString& question, QMessageBox::StandardButtons answers) {
    QMessageBox box(QMessageBox::NoIcon, "Mapwright", question, answers, window);
    box.setTextFormat(Qt::PlainText);
    return box.exec();
}

/// In view only for a job that has it on, or has a connection in which it might run.
QWidget* pushdownSwitch(MainWindow& window) {
    auto* box = new QCheckBox(MainWindow::tr("Run in the database"));
    box->setFocusPolicy(Qt::NoFocus);
    box->setToolTip(MainWindow::tr("Runs the job as SQL, inside its PostgreSQL or Trino (Ctrl+F5)"));
    QObject::connect(box, &QCheckBox::clicked, &window,
                     [&window](bool isOn) { window.current()->job().setPushesDown(isOn); });
    QObject::connect(&window, &MainWindow::stateChanged, box, [&window, box] {
        const auto mightRunJobs = [](const Setting::Member& connection) {
            return connection.second["driver"] != "sqlite" && connection.second["driver"] != "mysql";
        };
        const OpenJob* job = window.current() ? &window.current()->job() : nullptr;
        box->setChecked(job != nullptr && job->pushesDown());
        box->setEnabled(job != nullptr && !job->run.isActive());
        box->setVisible(
            job != nullptr &&
            (job->pushesDown() || std::ranges::any_of(job->document.job().connections.members(), mightRunJobs)));
    });
    return box;
}

} // namespace

MainWindow::MainWindow()
    : undoGroup_(new QUndoGroup(this)), recovery_(new Recovery(this)), tabs_(new QTabBar), pages_(new QStackedWidget),
      notice_(new Notice(Notice::Tone::Error, tr("Dismiss"), [this] { notice_->say({}); })),
      status_(plainLabel({}, "muted")), place_(plainLabel({}, "muted")), connections_(plainLabel({}, "muted")) {
    auto* start = new StartPage;
    pages_->addWidget(start);
    tabs_->addTab(tr("Start"));
    auto* content = new QWidget;
    auto* layout = columnLayout(content);
    layout->addWidget(buildTopBar());
    layout->addWidget(notice_);
    layout->addWidget(buildRecoveryOffer());
    layout->addWidget(pages_, 1);
    layout->addWidget(buildStatusBar());
    setCentralWidget(content);
    if (!restoreGeometry(QSettings().value(geometryKey).toByteArray())) {
        resize(QSize(1600, 960).boundedTo(screen()->availableSize()));
    }

    connect(start, &StartPage::newWanted, this, &MainWindow::newJob);
    connect(start, &StartPage::openWanted, this, &MainWindow::chooseAndOpen);
    connect(start, &StartPage::recentChosen, this, [this](const QString& file) { openSoon({file}); });
    connect(start, &StartPage::exampleChosen, this, &MainWindow::openExample);
    connect(tabs_, &QTabBar::currentChanged, this, [this](int tab) {
        pages_->setCurrentIndex(tab);
        pages_->currentWidget()->setFocus();
        refresh();
    });
    start->setFocus();
    refresh();
}

MainWindow::~MainWindow() {
    // The jobs go first, while there is still a whole window to hear from them.
    while (Workbench* bench = benchAt(1)) {
        bench->disconnect(this);
        delete bench;
    }
}

QWidget* MainWindow::buildTopBar() {
    tabs_->setObjectName("jobTabs");
    tabs_->setExpanding(false);
    // Tabs are measured in the bar's font, and drawn in the style sheet's.
    tabs_->setFont(uiFont(13, QFont::Medium));
    tabs_->setElideMode(Qt::ElideRight);
    tabs_->setFocusPolicy(Qt::NoFocus);
    run_ = textButton(tr("Run"), "primary", [this] {
        if (current()->job().run.isActive()) {
            current()->job().run.stop();
        } else {
            run();
        }
    });
    run_->setObjectName("run");
    run_->setFocusPolicy(Qt::NoFocus);
    run_->setFixedWidth(96);
    run_->setIconSize({20, 16});
    environment_ = new EnvironmentPicker([this] { current()->showEnvironments(); });
    environment_->setProperty("setting", "environment");
    environment_->setFixedWidth(170);
    auto* bar = new QFrame;
    bar->setObjectName("topBar");
    bar->setFixedHeight(46);
    auto* layout = rowLayout(bar, 20, {6, 0, 12, 0});
    layout->addWidget(buildMenus(*this), 0, Qt::AlignVCenter);
    layout->addWidget(tabs_, 1, Qt::AlignVCenter);
    auto* launch = rowLayout(nullptr, 8);
    QPushButton* exports = textButton(tr("Export"), "menu", [] {});
    exports->setFocusPolicy(Qt::NoFocus);
    exports->setMenu(&exportMenu(*this));
    connect(this, &MainWindow::stateChanged, exports, [this, exports] { exports->setVisible(current() != nullptr); });
    QPushButton* replay = textButton(tr("Check replay"), "view", [this] { current()->checkReplay(); });
    replay->setFocusPolicy(Qt::NoFocus);
    connect(this, &MainWindow::stateChanged, replay, [this, replay] { replay->setVisible(current() != nullptr); });
    launch->addWidget(replay);
    launch->addWidget(exports);
    launch->addWidget(environment_);
    launch->addWidget(pushdownSwitch(*this));
    launch->addWidget(run_);
    layout->addLayout(launch);
    return bar;
}

QWidget* MainWindow::buildStatusBar() {
    auto* bar = new QFrame;
    bar->setObjectName("statusBar");
    status_->setMinimumWidth(1);
    place_->setMinimumWidth(1);
    auto* layout = rowLayout(bar, 20, {14, 5, 14, 4});
    layout->addWidget(status_, 1);
    layout->addWidget(place_);
    layout->addWidget(connections_);
    return bar;
}

QWidget* MainWindow::buildRecoveryOffer() {
    auto* offer = new Notice(Notice::Tone::Warning, tr("Recover"), [this] {
        recovery_->restoreAll([this](const Draft& draft) -> Workbench& { return benchForDraft(draft); });
    });
    offer->layout()->addWidget(textButton(tr("Discard"), "link", [this] { recovery_->discardAll(); }));
    connect(recovery_, &Recovery::failed, notice_, &Notice::say);
    connect(recovery_, &Recovery::foundChanged, offer, [this, offer] {
        QStringList titles;
        for (const Draft& draft : recovery_->found()) {
            titles.append(tr("“%1”").arg(draft.title));
        }
        offer->say(titles.isEmpty() ? QString()
                                    : tr("Mapwright stopped unexpectedly, with unsaved changes to %1.")
                                          .arg(QLocale(QLocale::English).createSeparatedList(titles)));
        if (!titles.isEmpty()) {
            offer->findChild<QPushButton*>()->setFocus();
        }
    });
    return offer;
}

Workbench& MainWindow::benchForDraft(const Draft& draft) {
    // Two designers may each have left a draft of one file. The second gets a tab of its own, with no file.
    const Workbench* taken = benchFor(fromPath(draft.file));
    if (draft.file.empty() || (taken && taken->disk().holdsUnsavedWork())) {
        newJob();
    } else if (!open(fromPath(draft.file))) {
        addJob({}, draft.file);
    }
    return *current();
}

Workbench* MainWindow::current() const {
    return qobject_cast<Workbench*>(pages_->currentWidget());
}

Workbench* MainWindow::benchAt(int tab) const {
    return qobject_cast<Workbench*>(pages_->widget(tab));
}

Workbench* MainWindow::benchFor(const QString& file) const {
    for (int tab = 1; Workbench* bench = benchAt(tab); ++tab) {
        std::error_code missing;
        if (std::filesystem::equivalent(bench->job().document.file(), toPath(file), missing)) {
            return bench;
        }
    }
    return nullptr;
}

void MainWindow::addJob(Job job, const std::filesystem::path& file) {
    auto* bench = new Workbench(std::move(job), file, pages_);
    pages_->addWidget(bench);
    recovery_->follow(*bench);
    undoGroup_->addStack(&bench->job().document.undoStack());
    const int tab = tabs_->addTab({});
    QToolButton* close = iconButton("x-lg", tr("Close"), [this, bench] { closeJob(*bench); });
    close->setIconSize({9, 9});
    close->setFocusPolicy(Qt::NoFocus);
    tabs_->setTabButton(tab, QTabBar::RightSide, close);
    connect(bench, &Workbench::stateChanged, this, &MainWindow::refresh);
    connect(&bench->canvas(), &Canvas::jobDropped, this, [this](const QString& dropped) { openSoon({dropped}); });
    notice_->say({});
    tabs_->setCurrentIndex(tab);
}

void MainWindow::newJob() {
    addJob({}, {});
}

void MainWindow::chooseAndOpen() {
    const QString start = QFileInfo(recentJobs().value(0)).path();
    openSoon(QFileDialog::getOpenFileNames(this, tr("Open a job"), start, jobFilter()));
}

void MainWindow::openSoon(const QStringList& files) {
    ++openings_;
    QThreadPool::globalInstance()->start([files, window = QPointer(this)] {
        const TaskLine line;
        for (const QString& file : files) {
            line.post([window, path = wholePath(file), version = DiskVersion::read(wholePath(file))]() mutable {
                if (window) {
                    window->showJob(path, std::move(version));
                }
            });
        }
        line.post([window] {
            if (window) {
                --window->openings_;
            }
        });
    });
}

bool MainWindow::open(const QString& file) {
    return showJob(wholePath(file), DiskVersion::read(wholePath(file)));
}

bool MainWindow::showJob(const std::filesystem::path& file, DiskVersion version) {
    if (Workbench* bench = benchFor(fromPath(file))) {
        tabs_->setCurrentIndex(pages_->indexOf(bench));
        return true;
    }
    if (!version.job) {
        notice_->say(toQt(version.fault));
        return false;
    }
    addJob(std::move(*version.job), file);
    current()->disk().setBase(version.digest);
    rememberJob(fromPath(file));
    return true;
}

void MainWindow::openExample(const Example& example) {
    try {
        if (open(makeWorkingCopy(example.name))) {
            current()->job().document.trust();
            current()->job().document.setCurrentNode(example.showcase);
        }
    } catch (const Failure& failure) {
        notice_->say(toQt(failure.fault().describe()));
    }
}

bool MainWindow::save(Workbench& bench) {
    bench.finishEditing();
    const auto& file = bench.job().document.file();
    return file.empty() ? saveAs(bench) : saveTo(bench, fromPath(file));
}

bool MainWindow::saveAs(Workbench& bench) {
    bench.finishEditing();
    const JobDocument& document = bench.job().document;
    const QString name = document.title().toLower().replace(' ', '-').remove('/') + jobSuffix;
    QFileDialog dialog(this, tr("Save the job"),
                       fromPath(document.file().empty() ? document.folder() / toPath(name) : document.file()),
                       jobFilter());
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(jobSuffix);
    return dialog.exec() == QDialog::Accepted && saveTo(bench, dialog.selectedFiles().front());
}

bool MainWindow::saveTo(Workbench& bench, const QString& file) {
    if (const Workbench* other = benchFor(file); other && other != &bench) {
        notice_->say(tr("%1 is open in another tab. Close that one first, or save under another name.").arg(file));
        return false;
    }
    try {
        if (!bench.disk().saveAs(toPath(file))) {
            return false;
        }
    } catch (const Failure& failure) {
        notice_->say(toQt(failure.fault().describe()));
        return false;
    }
    notice_->say({});
    rememberJob(file);
    return true;
}

bool MainWindow::mayClose(Workbench& bench) {
    bench.finishEditing();
    const JobDocument& document = bench.job().document;
    if (bench.job().run.isActive() || bench.disk().holdsUnsavedWork()) {
        tabs_->setCurrentIndex(pages_->indexOf(&bench));
    }
    if (bench.job().run.isActive() && ask(this, tr("“%1” is running. Stop it?").arg(document.title()),
                                          QMessageBox::Yes | QMessageBox::Cancel) != QMessageBox::Yes) {
        return false;
    }
    bench.job().run.stop();
    if (!bench.disk().holdsUnsavedWork()) {
        return true;
    }
    const int answer = ask(this, tr("Save the changes to “%1”?").arg(document.title()),
                           QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel);
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save(bench));
}

bool MainWindow::closeJob(Workbench& bench) {
    if (!mayClose(bench)) {
        return false;
    }
    const int tab = pages_->indexOf(&bench);
    recovery_->forget(bench);
    bench.disconnect(this);
    pages_->removeWidget(&bench);
    tabs_->removeTab(tab);
    bench.deleteLater();
    refresh();
    return true;
}

void MainWindow::closeEvent(QCloseEvent* event) {
    for (int tab = 1; Workbench* bench = benchAt(tab); ++tab) {
        if (!mayClose(*bench)) {
            event->ignore();
            return;
        }
    }
    for (int tab = 1; Workbench* bench = benchAt(tab); ++tab) {
        recovery_->forget(*bench);
    }
    QSettings().setValue(geometryKey, saveGeometry());
}

void MainWindow::run() {
    current()->finishEditing();
    current()->showTab(Workbench::RunTab);
    current()->job().startRun();
}

void MainWindow::showStartPage() {
    tabs_->setCurrentIndex(0);
}

void MainWindow::stepTab(int step) {
    tabs_->setCurrentIndex((tabs_->currentIndex() + step + tabs_->count()) % tabs_->count());
}

void MainWindow::refresh() {
    for (int tab = 1; Workbench* each = benchAt(tab); ++tab) {
        const JobDocument& document = each->job().document;
        const QString title = withoutMnemonic(document.title()) + (each->disk().holdsUnsavedWork() ? " •" : "");
        if (tabs_->tabText(tab) != title) {
            tabs_->setTabText(tab, title);
        }
        tabs_->setTabToolTip(tab, plainTip(fromPath(document.file())));
    }
    Workbench* bench = current();
    JobDocument* document = bench ? &bench->job().document : nullptr;
    const bool running = bench && bench->job().run.isActive();
    undoGroup_->setActiveStack(document ? &document->undoStack() : nullptr);
    setWindowTitle(document ? document->title().replace("[*]", "[*][*]") + " — Mapwright" : "Mapwright");
    status_->setText(bench ? bench->status() : "Mapwright " MAPWRIGHT_VERSION);
    place_->setText(document ? fromHome(fromPath(document->file())) : QString());
    connections_->setText(bench ? connectionSummary(bench->job()) : QString());
    connections_->setHidden(connections_->text().isEmpty());
    environment_->follow(bench ? &bench->job() : nullptr);
    environment_->setVisible(bench != nullptr);
    environment_->setEnabled(!running);
    run_->setVisible(bench != nullptr);
    run_->setEnabled(running || (bench && bench->job().mayRun()));
    run_->setText(running ? tr("Stop") : tr("Run"));
    run_->setIcon(themedIcon(running ? "stop-fill" : "play-fill", &Colors::onAccent));
    setLook(run_, running ? "danger" : "primary");
    Q_EMIT stateChanged();
}

void prepareApplication() {
    QApplication::setOrganizationName("mapwright");
    QApplication::setApplicationName("mapwright-designer");
    QApplication::setWindowIcon(applicationIcon());
    applySavedTheme();
    applySavedMemoryLimit();
}

bool finishWork() {
    constexpr int graceMs = 500;
    while (!QThreadPool::globalInstance()->waitForDone(graceMs)) {
        if (!JobRun::isAnyAtWork()) {
            QSettings().sync();
            return false;
        }
    }
    return true;
}

} // namespace mw
