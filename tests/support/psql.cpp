#include "tests/support/psql.h"

#include "tests/support/test_servers.h"

#include <QProcess>

namespace mw::test {

std::string runPsql(const Workspace& place, const QStringList& more, const std::string& below) {
    QProcess process;
    process.setWorkingDirectory(QString::fromStdString(place.folder() / below));
    process.setProcessChannelMode(QProcess::MergedChannels);
    process.start("psql",
                  QStringList{"-X", "-h", "127.0.0.1", "-U", "admin", "-p", serverPort("postgresql").c_str(), "-d",
                              place.database().name().c_str(), "-f", (place.folder() / "load.sql").c_str()} +
                      more);
    process.waitForFinished(-1);
    return (process.exitCode() == 0 ? "done" : "failed: ") + process.readAll().toStdString();
}

} // namespace mw::test
