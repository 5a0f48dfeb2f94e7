// Which jobs need the analyst's consent, and which files have had it.
#include "ui/document/trust.h"

#include "core/engine/check.h"
#include "core/job/job_file.h"
#include "core/nodes/node_types.h"
#include "ui/document/strings.h"

#include <QCryptographicHash>
#include <QSettings>

namespace mw {
namespace {

QString keyOf(const std::filesystem::path& file) {
    std::error_code error;
    const std::filesystem::path real = std::filesystem::weakly_canonical(file, error);
    return "trustedJobs/" + toQt(digestOf((error ? file : real).string()));
}

} // namespace

std::string digestOf(const std::string& text) {
    return QCryptographicHash::hash(QByteArrayView(text), QCryptographicHash::Blake2b_256).toHex().toStdString();
}

bool isServer(const Setting& connection) {
    return connection["driver"].text() != "sqlite";
}

bool needsTrust(const Job& job) {
    return std::ranges::any_of(job.connections.members(), isServer, &Setting::Member::second) ||
           !sqlOf(job, nodeTypes()).empty();
}

bool wasTrusted(const std::filesystem::path& file, const Job& job) {
    const QString trusted = QSettings().value(keyOf(file)).toString();
    return !trusted.isEmpty() && trusted == toQt(digestOf(printJob(job, nodeTypes())));
}

void rememberTrust(const std::filesystem::path& file, const Job& job) {
    QSettings().setValue(keyOf(file), toQt(digestOf(printJob(job, nodeTypes()))));
}

} // namespace mw
