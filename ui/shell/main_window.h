// The window: a tab for each open job, and the opening, saving and closing of them.
#pragma once

#include "core/job/job.h"

#include <QMainWindow>

#include <filesystem>

class QLabel;
class QPushButton;
class QStackedWidget;
class QTabBar;
class QUndoGroup;

namespace mw {

struct DiskVersion;
struct Draft;
class EnvironmentPicker;
struct Example;
class Notice;
class Recovery;
class Workbench;

class MainWindow : public QMainWindow {
    Q_OBJECT
public:
    MainWindow();
    ~MainWindow() override;

    /// Null on the start page.
    Workbench* current() const;
    QUndoGroup& undoGroup() const { return *undoGroup_; }

    void newJob();
    void chooseAndOpen();
    /// Says why, and returns false, if it cannot.
    bool open(const QString& file);
    /// As `open`, but reads them off the UI thread.
    void openSoon(const QStringList& files);
    bool isOpening() const { return openings_ > 0; }
    bool save(Workbench& bench);
    bool saveAs(Workbench& bench);
    bool closeJob(Workbench& bench);
    void run();
    void showStartPage();
    void stepTab(int step);

Q_SIGNALS:
    /// The current tab, or what can be done with its job.
    void stateChanged();

protected:
    void closeEvent(QCloseEvent* event) override;

private:
    QWidget* buildTopBar();
    QWidget* buildStatusBar();
    QWidget* buildRecoveryOffer();
    Workbench& benchForDraft(const Draft& draft);
    Workbench* benchAt(int tab) const;
    Workbench* benchFor(const QString& file) const;
    void addJob(Job job, const std::filesystem::path& file);
    bool showJob(const std::filesystem::path& file, DiskVersion version);
    void openExample(const Example& example);
    bool saveTo(Workbench& bench, const QString& file);
    /// Asks about a run that is under way and about unsaved changes.
    bool mayClose(Workbench& bench);
    void refresh();

    QUndoGroup* undoGroup_;
    Recovery* recovery_;
    QTabBar* tabs_;
    QStackedWidget* pages_;
    Notice* notice_;
    EnvironmentPicker* environment_ = nullptr;
    QPushButton* run_ = nullptr;
    QLabel* status_;
    QLabel* place_;
    QLabel* connections_;
    int openings_ = 0;
};

/// Names the application, so that its settings are found, and gives it its look.
void prepareApplication();

/// For the end of the program, when the window is gone. Gives up on workers that a silent server still holds, and
/// then returns false; a run is always given the time to commit or roll back.
bool finishWork();

} // namespace mw
