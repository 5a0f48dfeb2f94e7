#include "core/exports/scheduler_command.h"

#include "core/base/fault.h"
#include "core/base/text.h"
#include "core/job/parameters.h"

#include <QCoreApplication>
#include <QRegularExpression>
#include <QStandardPaths>

namespace mw {
namespace {

std::string shellWord(const std::string& word) {
    static const QRegularExpression plain(R"(\A[A-Za-z0-9_./=:,+@-]+\z)");
    QString text = QString::fromStdString(word);
    return plain.match(text).hasMatch() ? word : '\'' + text.replace("'", R"('"'"')").toStdString() + '\'';
}

/// In full, since a scheduler has a short PATH.
std::string program() {
    const QString beside = QStandardPaths::findExecutable("mapwright", {QCoreApplication::applicationDirPath()});
    const QString found = beside.isEmpty() ? QStandardPaths::findExecutable("mapwright") : beside;
    return found.isEmpty() ? "mapwright" : found.toStdString();
}

} // namespace

std::string shellCommand(const ScheduledRun& run) {
    std::vector<std::string> words{shellWord(program()), "run",
                                   shellWord(std::filesystem::absolute(run.jobFile).string())};
    if (const auto& name = run.environment) {
        words.push_back("--env=" +
                        shellWord(name->ends_with(".json") ? std::filesystem::absolute(*name).string() : *name));
    }
    for (const std::string& assignment : run.assignments) {
        const std::string name = assignment.substr(0, assignment.find('='));
        if (namesPassword(name) || holdsPassword(assignment)) {
            failJob(quote(name) + " holds a password, which a command line would show to every user. Leave it out.");
        }
        words.push_back("--set " + shellWord(assignment));
    }
    if (run.pushesDown) {
        words.emplace_back("--pushdown");
    }
    return joined(words, " ");
}

std::string cronLine(const ScheduledRun& run) {
    QString command = QString::fromStdString(shellCommand(run));
    if (command.contains('\n')) {
        failJob("A line of a crontab cannot hold a line break. Put the command in a script, and schedule that.");
    }
    // Cron ends a command at a bare %, even in quotes. Crons differ on a backslash before another, so none is left so.
    return "0 2 * * * " + command.replace("\\", "\\''").replace("%", "\\%").toStdString();
}

} // namespace mw
