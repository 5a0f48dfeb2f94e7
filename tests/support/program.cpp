#include "tests/support/program.h"

#include <QProcess>

#include <pty.h>
#include <unistd.h>

#include <array>
#include <stdexcept>

namespace mw::test {
namespace {

void start(QProcess& process, const std::string& folder, const Words& arguments) {
    QStringList words;
    for (const std::string& argument : arguments) {
        words.append(QString::fromStdString(argument));
    }
    process.setWorkingDirectory(QString::fromStdString(folder));
    process.start(programPath(), words);
    if (!process.waitForStarted()) {
        throw std::runtime_error(process.errorString().toStdString());
    }
}

Call finish(QProcess& process) {
    process.waitForFinished(-1);
    return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1,
            process.readAllStandardOutput().toStdString(), process.readAllStandardError().toStdString()};
}

} // namespace

const char* programPath() {
    return MAPWRIGHT_PROGRAM;
}

Call callProgram(const std::string& folder, const Words& arguments) {
    QProcess process;
    start(process, folder, arguments);
    return finish(process);
}

std::string describeCall(const std::string& folder, const Words& arguments) {
    const auto [status, output, errors] = callProgram(folder, arguments);
    return std::to_string(status) + ' ' + output + (errors.empty() ? "" : "! " + errors);
}

Call callOnTerminal(const std::string& folder, const Words& arguments) {
    int screen = -1;
    int terminal = -1;
    if (openpty(&screen, &terminal, nullptr, nullptr, nullptr) != 0) {
        throw std::runtime_error("Cannot open a pseudo-terminal");
    }
    QProcess process;
    process.setChildProcessModifier([terminal] {
        dup2(terminal, STDOUT_FILENO);
        dup2(terminal, STDERR_FILENO);
    });
    start(process, folder, arguments);
    close(terminal);
    std::string shown;
    std::array<char, 4096> buffer{};
    for (ssize_t count = 1; count > 0 || (count < 0 && errno == EINTR);) {
        count = read(screen, buffer.data(), buffer.size());
        shown.append(buffer.data(), std::max<ssize_t>(count, 0));
    }
    close(screen);
    return {finish(process).status, shown};
}

} // namespace mw::test
