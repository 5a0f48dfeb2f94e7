// The strip above the canvas that tells of a change to the job's file.
#include "ui/shell/disk_banner.h"

#include "ui/document/strings.h"
#include "ui/shell/disk_watch.h"
#include "ui/shell/main_window.h"
#include "ui/shell/workbench.h"
#include "ui/theme/controls.h"

namespace mw {
namespace {

using State = DiskWatch::State;

QString newsOf(const DiskWatch& disk, const std::filesystem::path& file) {
    const QString name = fromPath(file.filename());
    switch (disk.state()) {
    case State::Reloaded:
        return QObject::tr("%1 changed on disk and has been reloaded. Undo brings back what you had.").arg(name);
    case State::Diverged:
        return QObject::tr("%1 has changed on disk. Your edits are not saved until you choose.").arg(name);
    case State::Unreadable:
        return QObject::tr("The file has changed on disk and cannot be read, so you still see the job as it was.\n") +
               toQt(disk.fault()).replace(fromPath(file), name);
    case State::Deleted:
        return QObject::tr("%1 has been deleted or moved.").arg(name);
    default:
        return {};
    }
}

} // namespace

QWidget* makeDiskBanner(Workbench& bench) {
    DiskWatch& disk = bench.disk();
    const auto window = [&bench] { return static_cast<MainWindow*>(bench.window()); };
    auto* notice = new Notice(Notice::Tone::Warning, QObject::tr("Dismiss"), [&disk] { disk.dismiss(); });
    std::vector<std::pair<QWidget*, std::set<State>>> buttons{{notice->findChild<QPushButton*>(), {State::Reloaded}}};
    const auto offer = [&](const QString& text, const std::set<State>& states, const std::function<void()>& act) {
        notice->layout()->addWidget(buttons.emplace_back(textButton(text, "link", act), states).first);
    };
    offer(QObject::tr("Load the file"), {State::Diverged}, [&disk] { disk.reload(); });
    offer(QObject::tr("Overwrite it"), {State::Diverged, State::Unreadable}, [&bench, window] {
        bench.disk().allowOverwriting();
        window()->save(bench);
    });
    offer(QObject::tr("Save it again"), {State::Deleted}, [&bench, window] { window()->save(bench); });
    offer(QObject::tr("Save as…"), {State::Diverged, State::Unreadable, State::Deleted},
          [&bench, window] { window()->saveAs(bench); });
    QObject::connect(&disk, &DiskWatch::stateChanged, notice, [&bench, notice, buttons] {
        for (const auto& [button, states] : buttons) {
            button->setVisible(states.contains(bench.disk().state()));
        }
        notice->say(newsOf(bench.disk(), bench.job().document.file()));
    });
    return notice;
}

} // namespace mw
