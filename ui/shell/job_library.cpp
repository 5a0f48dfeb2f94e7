// Where the analyst's jobs are.
#include "ui/shell/job_library.h"

#include "core/examples/examples.h"
#include "ui/document/strings.h"

#include <QDir>
#include <QSettings>
#include <QStandardPaths>

namespace mw {
namespace {

constexpr const char* recentKey = "recentJobs";
constexpr int mostRecent = 8;

} // namespace

QStringList recentJobs() {
    return QSettings().value(recentKey).toStringList();
}

void rememberJob(const QString& file) {
    QStringList files = recentJobs();
    files.removeAll(file);
    files.prepend(file);
    QSettings().setValue(recentKey, files.mid(0, mostRecent));
}

QString fromHome(const QString& path) {
    const QString home = QDir::homePath();
    return path.startsWith(home + '/') ? '~' + path.mid(home.size()) : path;
}

QString makeWorkingCopy(const std::string& example) {
    const QString base =
        QStandardPaths::writableLocation(QStandardPaths::DocumentsLocation) + "/Mapwright examples/" + toQt(example);
    QString folder = base;
    for (int number = 2; QFileInfo::exists(folder); ++number) {
        folder = base + '-' + QString::number(number);
    }
    return fromPath(copyExample(example, toPath(folder)));
}

} // namespace mw
