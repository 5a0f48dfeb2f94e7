// The menus of the window, with every shortcut.
#include "ui/shell/menus.h"

#include "core/engine/source_cache.h"
#include "ui/canvas/canvas.h"
#include "ui/preview/preview_panel.h"
#include "ui/shell/export_menu.h"
#include "ui/shell/main_window.h"
#include "ui/shell/manual.h"
#include "ui/shell/memory_limit.h"
#include "ui/shell/workbench.h"
#include "ui/theme/theme.h"

#include <QMenuBar>
#include <QMessageBox>
#include <QUndoGroup>

namespace mw {
namespace {

class MenuBuilder {
public:
    using JobCommand = std::function<void(Workbench&)>;
    using JobTest = std::function<bool(Workbench&)>;

    MenuBuilder(MainWindow& window, QMenuBar& bar, const QString& title) : window_(window), menu_(bar.addMenu(title)) {}

    QMenu& menu() const { return *menu_; }

    QAction* add(const QString& text, const QKeySequence& keys, const std::function<void()>& command) const {
        return menu_->addAction(text, keys, &window_, command);
    }

    /// Enabled while a job is in view, and passes `possible` if that is given.
    QAction* addForJob(const QString& text, const QKeySequence& keys, const JobCommand& command,
                       const JobTest& possible = {}) const {
        QAction* action = add(text, keys, [&window = window_, command] { command(*window.current()); });
        QObject::connect(&window_, &MainWindow::stateChanged, action, [&window = window_, action, possible] {
            action->setEnabled(window.current() && (!possible || possible(*window.current())));
        });
        return action;
    }

    void addSwitch(const QString& text, const QKeySequence& keys, const JobCommand& flip, const JobTest& isOn) const {
        QAction* action = addForJob(text, keys, flip);
        action->setCheckable(true);
        QObject::connect(&window_, &MainWindow::stateChanged, action, [&window = window_, action, isOn] {
            action->setChecked(window.current() && isOn(*window.current()));
        });
    }

    /// Its keys work only while the canvas has the focus, so that Delete in a form never deletes the node.
    void addForCanvas(const QString& text, const QKeySequence& keys,
                      const std::function<void(Canvas&)>& command) const {
        QAction* action = addForJob(text, keys, [command](Workbench& bench) { command(bench.canvas()); });
        action->setShortcutContext(Qt::WidgetShortcut);
        QObject::connect(&window_, &MainWindow::stateChanged, action, [&window = window_, action] {
            if (window.current() && !window.current()->canvas().actions().contains(action)) {
                window.current()->canvas().addAction(action);
            }
        });
    }

private:
    MainWindow& window_;
    QMenu* menu_;
};

QString tr(const char* text) {
    return MainWindow::tr(text);
}

PreviewPanel& rowsInView(Workbench& bench) {
    bench.showTab(Workbench::RowsTab);
    return bench.rows();
}

void addRowExports(MainWindow& window) {
    for (const auto& [text, format] : {std::pair{tr("The rows as a &workbook…"), ExportFormat::Workbook},
                                       {tr("The rows as &CSV…"), ExportFormat::Csv}}) {
        QAction* action = exportMenu(window).addAction(
            text, &window, [&window, kind = format] { rowsInView(*window.current()).exportRows(kind); });
        QObject::connect(&window, &MainWindow::stateChanged, action, [&window, action] {
            action->setEnabled(window.current() && window.current()->rows().isSettled());
        });
    }
}

void fillFileMenu(const MenuBuilder& file, MainWindow& window) {
    file.add(tr("&New job"), QKeySequence::New, [&] { window.newJob(); });
    file.add(tr("&Open…"), QKeySequence::Open, [&] { window.chooseAndOpen(); });
    file.add(tr("&Examples and recent jobs"), {"Alt+Home"}, [&] { window.showStartPage(); });
    file.menu().addSeparator();
    file.addForJob(tr("&Save"), QKeySequence::Save, [&](Workbench& bench) { window.save(bench); });
    file.addForJob(tr("Save &as…"), {"Ctrl+Shift+S"}, [&](Workbench& bench) { window.saveAs(bench); });
    file.menu().addMenu(&exportMenu(window));
    addRowExports(window);
    file.menu().addSeparator();
    file.addForJob(tr("&Close"), {"Ctrl+W"}, [&](Workbench& bench) { window.closeJob(bench); });
    file.add(tr("&Quit"), {"Ctrl+Q"}, [&] { window.close(); });
}

void fillEditMenu(const MenuBuilder& edit, MainWindow& window) {
    QAction* undo = window.undoGroup().createUndoAction(&window);
    QAction* redo = window.undoGroup().createRedoAction(&window);
    undo->setShortcut(QKeySequence::Undo);
    redo->setShortcuts({{"Ctrl+Shift+Z"}, {"Ctrl+Y"}});
    edit.menu().addActions({undo, redo});
    edit.menu().addSeparator();
    edit.addForCanvas(tr("Cu&t"), QKeySequence::Cut, [](Canvas& canvas) {
        canvas.commands().copy();
        canvas.commands().removeSelection();
    });
    edit.addForCanvas(tr("&Copy"), QKeySequence::Copy, [](Canvas& canvas) { canvas.commands().copy(); });
    edit.addForCanvas(tr("&Paste"), QKeySequence::Paste, &Canvas::paste);
    edit.addForCanvas(tr("&Delete"), QKeySequence::Delete, [](Canvas& canvas) { canvas.commands().removeSelection(); });
    edit.addForCanvas(tr("Select &all"), QKeySequence::SelectAll,
                      [](Canvas& canvas) { canvas.commands().selectAll(); });
    edit.menu().addSeparator();
    edit.addForCanvas(tr("Add a &node\tTab"), {}, &Canvas::quickAdd);
    edit.addForJob(tr("&Search the palette"), {"Ctrl+K"}, &Workbench::focusPalette);
    edit.addForJob(tr("&Find in the rows"), {"Ctrl+F"}, [](Workbench& bench) { rowsInView(bench).focusFind(); });
    edit.addForJob(tr("F&ilter the rows"), {"Ctrl+Shift+F"}, [](Workbench& bench) { rowsInView(bench).editFilter(); });
    edit.addForJob(tr("Tidy the &layout"), {"Ctrl+L"}, [](Workbench& bench) { bench.canvas().tidy(); });
}

void fillViewMenu(const MenuBuilder& view, MainWindow& window) {
    view.addForJob(tr("Zoom &in"), {}, [](Workbench& bench) { bench.canvas().zoomIn(); })
        ->setShortcuts({{"Ctrl++"}, {"Ctrl+="}});
    view.addForJob(tr("Zoom &out"), QKeySequence::ZoomOut, [](Workbench& bench) { bench.canvas().zoomOut(); });
    view.addForJob(tr("&Fit the job"), {"Ctrl+0"}, [](Workbench& bench) { bench.canvas().fit(); });
    view.menu().addSeparator();
    view.addForJob(tr("&Rows"), {"Ctrl+1"}, [](Workbench& bench) { bench.showTab(Workbench::RowsTab); });
    view.addForJob(tr("&Problems"), {"Ctrl+2"}, [](Workbench& bench) { bench.showTab(Workbench::ProblemsTab); });
    view.addForJob(tr("R&un"), {"Ctrl+3"}, [](Workbench& bench) { bench.showTab(Workbench::RunTab); });
    view.addForJob(tr("Pa&st runs"), {"Ctrl+4"}, [](Workbench& bench) { bench.showTab(Workbench::PastRunsTab); });
    view.addForJob(tr("Profi&le"), {"Ctrl+5"}, [](Workbench& bench) { bench.showTab(Workbench::ProfileTab); });
    view.addForJob(tr("&Checks"), {"Ctrl+6"}, [](Workbench& bench) { bench.showTab(Workbench::ChecksTab); });
    view.addForJob(tr("S&QL"), {"Ctrl+7"}, [](Workbench& bench) { bench.showTab(Workbench::SqlTab); });
    view.addForJob(tr("&Tables"), {"Ctrl+T"}, &Workbench::showTables);
    view.menu().addSeparator();
    view.addForJob(tr("Next p&anel"), {"F6"}, &Workbench::focusNextPanel);
    view.add(tr("&Next tab"), {"Ctrl+PgDown"}, [&] { window.stepTab(1); });
    view.add(tr("Pre&vious tab"), {"Ctrl+PgUp"}, [&] { window.stepTab(-1); });
    view.menu().addSeparator();
    QAction* dark = view.add(tr("&Dark theme"), {}, [] { chooseTheme(!isDarkTheme()); });
    dark->setCheckable(true);
    dark->setChecked(isDarkTheme());
}

void fillJobMenu(const MenuBuilder& job, MainWindow& window) {
    const auto running = [](Workbench& bench) { return bench.job().run.isActive(); };
    const auto paused = [](Workbench& bench) { return bench.job().preview.isPaused(); };
    const auto uncapped = [](Workbench& bench) { return !bench.job().preview.rowCap(); };
    job.addForJob(
        tr("&Run"), {"F5"}, [&](Workbench&) { window.run(); }, [](Workbench& bench) { return bench.job().mayRun(); });
    job.addForJob(tr("&Stop"), {"Shift+F5"}, [](Workbench& bench) { bench.job().run.stop(); }, running);
    job.addSwitch(
        tr("Run in the &database"), {"Ctrl+F5"},
        [](Workbench& bench) { bench.job().setPushesDown(!bench.job().pushesDown()); },
        [](Workbench& bench) { return bench.job().pushesDown(); });
    job.menu().addSeparator();
    job.addForJob(tr("Check rep&lay"), {"F7"}, &Workbench::checkReplay);
    job.addForJob(tr("&Keep as test"), {"Ctrl+Shift+T"}, &Workbench::keepTest);
    job.menu().addSeparator();
    job.addForJob(tr("Read the sources &again"), {"Ctrl+R"}, [](Workbench& bench) { bench.job().refresh(); });
    job.addSwitch(
        tr("&Pause the preview"), {"Ctrl+P"},
        [paused](Workbench& bench) { bench.job().preview.setPaused(!paused(bench)); }, paused);
    job.addSwitch(
        tr("Preview &whole tables"), {},
        [uncapped](Workbench& bench) {
            bench.job().preview.setRowCap(uncapped(bench) ? std::optional(SourceCache::defaultRowCap) : std::nullopt);
        },
        uncapped);
    job.add(tr("&Memory limit…"), {}, [&] { askForMemoryLimit(window); });
    job.menu().addSeparator();
    job.addForJob(tr("&Connections and parameters"), {"Ctrl+J"}, &Workbench::showJobSettings);
    job.addForJob(tr("&Environments"), {"Ctrl+E"}, &Workbench::showEnvironments);
}

void fillHelpMenu(const MenuBuilder& help, MainWindow& window) {
    help.add(tr("Manual of this &node"), {"F1"}, [&] {
        const JobDocument* document = window.current() ? &window.current()->job().document : nullptr;
        const Node* node = document != nullptr ? document->job().find(document->currentNode()) : nullptr;
        showManual(window, node != nullptr ? "node-reference.md#" + QString::fromStdString(node->type) : "designer.md");
    });
    help.add(tr("Manual: &tutorial"), {}, [&] { showManual(window, "tutorial.md"); });
    help.add(tr("Manual: &SSIS and Informatica terms"), {}, [&] { showManual(window, "terms.md"); });
    help.add(tr("&Mouse and keys"), {}, [&] {
        QMessageBox::about(&window, tr("Mouse and keys"),
                           tr("On the canvas\n"
                              "Tab adds a node. Arrow keys select, and with Shift they move.\n"
                              "Enter goes to the settings, and Esc comes back.\n"
                              "Drag with the right or middle button to pan. Ctrl and the wheel zoom.\n\n"
                              "In the column mapper\n"
                              "Space on a column of each side joins them.\n"
                              "Enter offers the roles of a line, and Delete removes it.\n\n"
                              "F6 goes from panel to panel."));
    });
    help.add(tr("&About Mapwright"), {}, [&] {
        QMessageBox::about(&window, tr("About Mapwright"),
                           tr("Mapwright " MAPWRIGHT_VERSION "\nA designer for data-warehouse loads.\n\n"
                              "Built with Qt, QCustomPlot, QScintilla, QtKeychain and Bootstrap Icons."));
    });
}

} // namespace

QWidget* buildMenus(MainWindow& window) {
    auto* bar = new QMenuBar;
    bar->setNativeMenuBar(false);
    bar->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    fillFileMenu({window, *bar, tr("&File")}, window);
    fillEditMenu({window, *bar, tr("&Edit")}, window);
    fillViewMenu({window, *bar, tr("&View")}, window);
    fillJobMenu({window, *bar, tr("&Job")}, window);
    fillHelpMenu({window, *bar, tr("&Help")}, window);
    return bar;
}

} // namespace mw
