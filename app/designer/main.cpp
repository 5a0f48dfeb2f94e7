// The designer's program.
#include "ui/shell/main_window.h"

#include <QApplication>
#include <QCommandLineParser>

#include <iostream>

namespace {

/// Ends the program on --help, --version or a wrong call. It needs no display.
QStringList jobsToOpen(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    QCoreApplication::setApplicationVersion(MAPWRIGHT_VERSION);
    QCommandLineParser parser;
    parser.setApplicationDescription("Designs, previews and runs data-warehouse loads.");
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addPositionalArgument("JOB", "Job files to open.", "[JOB...]");
    if (!parser.parse(QCoreApplication::arguments())) {
        std::cerr << parser.errorText().toStdString() << " See mapwright-designer --help.\n";
        std::exit(2);
    }
    parser.process(application);
    return parser.positionalArguments();
}

bool hasDisplay() {
    return std::ranges::any_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                               std::not_fn(qEnvironmentVariableIsEmpty));
}

int showWindow(const QStringList& jobs) {
    mw::MainWindow window;
    for (const QString& job : jobs) {
        window.open(job);
    }
    window.show();
    return QApplication::exec();
}

} // namespace

int main(int argc, char** argv) {
    const QStringList jobs = jobsToOpen(argc, argv);
    if (!hasDisplay()) {
        std::cerr << "The designer needs a display. Without one, use mapwright run, preview or check.\n";
        return 2;
    }
    // They belong to no one server, so a job could have them sent to any.
    qunsetenv("PGPASSWORD");
    qunsetenv("MYSQL_PWD");
    const QApplication application(argc, argv);
    mw::prepareApplication();
    const int status = showWindow(jobs);
    if (!mw::finishWork()) {
        std::_Exit(status);
    }
    return status;
}
