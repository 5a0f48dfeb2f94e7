// The entries of the Export menu that are about the job itself.
#include "ui/shell/job_exports.h"

#include "core/base/text.h"
#include "core/exports/job_copy.h"
#include "core/exports/mapping_sheet.h"
#include "core/exports/scheduler_command.h"
#include "core/exports/sql_script.h"
#include "core/files/pending_file.h"
#include "core/job/job_file.h"
#include "ui/canvas/canvas.h"
#include "ui/canvas/canvas_picture.h"
#include "ui/document/strings.h"
#include "ui/shell/main_window.h"
#include "ui/shell/workbench.h"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QMenu>

namespace mw {
namespace {

using Writer = std::function<Omissions(const Request&, const std::filesystem::path&)>;

QString tr(const char* text) {
    return MainWindow::tr(text);
}

/// Empty if the analyst thinks better of it.
QString askForPlace(Workbench& bench, const QString& title, const QString& ending, const QString& filter) {
    const Request request = bench.job().document.request();
    QFileDialog dialog(&bench, title, fromPath(request.folder / fileStemOf(request)) + ending, filter);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    if (ending.contains('.')) {
        dialog.setDefaultSuffix(ending.mid(ending.indexOf('.')));
    } else {
        dialog.setOption(QFileDialog::DontConfirmOverwrite);
    }
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().front() : QString();
}

/// Writes off the UI thread, and then says how it went.
void exportTo(Workbench& bench, const QString& place, const Writer& write) {
    struct Work : QObject {
        using QObject::QObject;
        BackgroundTask task;
    };
    if (place.isEmpty()) {
        return;
    }
    auto* work = new Work(&bench);
    bench.remark(tr("Writing %1…").arg(place));
    work->task.start(
        [&bench, work, place, write, request = bench.job().document.request()](const TaskLine& line) mutable {
            request.stop = line.stop;
            QString outcome;
            try {
                Omissions lines = write(request, toPath(place));
                lines.insert(lines.begin(), tr("Wrote %1.").arg(place).toStdString());
                outcome = toQt(joined(lines, "\n"));
            } catch (const std::exception& failure) {
                outcome = tr("Nothing was exported. %1").arg(toQt(failure.what()));
            }
            line.post([&bench, work, outcome] {
                bench.remark(outcome);
                work->deleteLater();
            });
        });
}

void copyCommand(MainWindow& window, Workbench& bench, std::string (*spell)(const ScheduledRun&)) {
    const JobDocument& document = bench.job().document;
    if (document.file().empty() && !window.saveAs(bench)) {
        return;
    }
    const std::string& environment = document.environment().name;
    try {
        const QString line = toQt(spell({document.file(),
                                         environment.empty() ? std::nullopt : std::optional(environment),
                                         {},
                                         bench.job().pushesDown()}));
        QApplication::clipboard()->setText(line);
        bench.remark(tr("Copied: %1").arg(line) +
                     (document.isModified() ? tr("\nIt runs the file, so save your changes.") : ""));
    } catch (const Failure& failure) {
        bench.remark(toQt(failure.what()));
    }
}

void exportPicture(Workbench& bench, const QString& ending) {
    const QString file = askForPlace(bench, tr("Export the canvas"), ending, tr("Pictures (*%1)").arg(ending));
    exportTo(bench, file, [file, picture = recordCanvas(bench.canvas().items())](const Request&, const auto&) {
        savePicture(picture, file);
        return Omissions();
    });
}

} // namespace

void exportSql(Workbench& bench, const std::string& dialect) {
    exportTo(bench, askForPlace(bench, tr("Export the SQL"), '-' + toQt(dialect) + ".sql", tr("SQL (*.sql)")),
             [dialect](const Request& request, const std::filesystem::path& path) {
                 std::string script;
                 try {
                     script = sqlScript(request, dialect);
                 } catch (const Failure& failure) {
                     throw Failure(failure.fault().describe());
                 }
                 PendingFile file(path, path.string());
                 file.write(script);
                 file.finish();
                 file.commit();
                 return Omissions();
             });
}

void addJobExports(QMenu& menu, MainWindow& window) {
    const auto add = [&](const QString& text, const std::function<void(Workbench&)>& command) {
        menu.addAction(text, &window, [&window, command] {
            if (Workbench* bench = window.current()) {
                bench->finishEditing();
                command(*bench);
            }
        });
    };
    add(tr("&Job file…"), [](Workbench& bench) {
        exportTo(
            bench,
            askForPlace(bench, tr("Export the job"), QString("-copy") + jobSuffix, tr("Jobs (*%1)").arg(jobSuffix)),
            exportJobFile);
    });
    add(tr("Job and input files as a &folder…"), [](Workbench& bench) {
        exportTo(bench, askForPlace(bench, tr("Name a new folder"), "-export", {}), exportJobFolder);
    });
    add(tr("&Mapping sheet…"), [](Workbench& bench) {
        exportTo(bench, askForPlace(bench, tr("Export the mapping"), "-mapping.xlsx", tr("Workbooks (*.xlsx)")),
                 [](const Request& request, const std::filesystem::path& file) {
                     exportMappingSheet(request, file);
                     return Omissions();
                 });
    });
    QMenu* scripts = menu.addMenu(tr("&SQL"));
    for (const auto& [name, title] : scriptDialects()) {
        scripts->addAction(toQt(title) + "…", &window, [&window, dialect = name] {
            window.current()->finishEditing();
            exportSql(*window.current(), dialect);
        });
    }
    menu.addSeparator();
    add(tr("Canvas as &PNG…"), [](Workbench& bench) { exportPicture(bench, ".png"); });
    add(tr("Canvas as S&VG…"), [](Workbench& bench) { exportPicture(bench, ".svg"); });
    menu.addSeparator();
    add(tr("Copy the command &line"), [&window](Workbench& bench) { copyCommand(window, bench, shellCommand); });
    add(tr("Copy a line for cro&n"), [&window](Workbench& bench) { copyCommand(window, bench, cronLine); });
    menu.addSeparator();
}

} // namespace mw
