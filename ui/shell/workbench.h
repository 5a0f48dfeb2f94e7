// The page of one open job: palette, canvas and inspector, with its rows, problems and run below.
#pragma once

#include "ui/document/open_job.h"

#include <QSplitter>

class QStackedWidget;
class QTabBar;

namespace mw {

class Canvas;
class ChecksPanel;
class DiskWatch;
class Inspector;
class NodeChooser;
class Notice;
class PathPanel;
class PreviewPanel;

class Workbench : public QSplitter {
    Q_OBJECT
public:
    enum Tab { RowsTab, ProfileTab, ProblemsTab, RunTab, PastRunsTab, ChecksTab, SqlTab };

    Workbench(Job job, std::filesystem::path file, QWidget* parent);
    ~Workbench() override;

    OpenJob& job() { return job_; }
    DiskWatch& disk() const { return *disk_; }
    Canvas& canvas() const { return *canvas_; }
    PreviewPanel& rows() const { return *rows_; }

    void showTab(Tab tab);
    void checkReplay();
    void keepTest();
    void focusPalette();
    /// From the canvas to the inspector, the results and the palette, and round again.
    void focusNextPanel();
    void showTables();
    void showJobSettings();
    void showEnvironments();
    /// Puts into the job what is being typed in a field that waits for Enter.
    void finishEditing();
    /// Says it above the canvas, until it is dismissed or undone.
    void remark(const QString& text);
    /// One sentence for the status bar.
    QString status() const;

Q_SIGNALS:
    /// Its title, status or what can be done with it.
    void stateChanged();

protected:
    void showEvent(QShowEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void buildSide(QWidget* panel);
    void buildCanvas(QWidget* panel);
    void buildInspector(QWidget* panel);
    void buildResults(QWidget* panel);
    void goTo(const Fault& fault);

    OpenJob job_;
    std::unique_ptr<DiskWatch> disk_;
    NodeChooser* palette_;
    Canvas* canvas_;
    Inspector* inspector_;
    PathPanel* path_ = nullptr;
    Notice* remark_ = nullptr;
    QTabBar* tabs_;
    QStackedWidget* results_;
    PreviewPanel* rows_ = nullptr;
    QTabBar* sideTabs_;
    QStackedWidget* side_;
    ChecksPanel* checks_ = nullptr;
};

} // namespace mw
