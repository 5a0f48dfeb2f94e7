// Which jobs need the analyst's consent, and which files have had it.
#include "ui/document/trust.h"

#include "core/engine/check.h"
#include "core/job/job_file.h"
#include "core/nodes/node_types.h"

#include <QCryptographicHash>
#include <QSettings>

namespace mw {
namespace {

QString digest(const std::string& text) {
    return QCryptographicHash::hash(QByteArrayView(text), QCryptographicHash::Sha256).toHex();
}

QString keyOf(const std::filesystem::path& file) {
    std::error_code error;
    const std::filesystem::path real = std::filesystem::weakly_canonical(file, error);
    return "trustedJobs/" + digest((error ? file : real).string());
}

} // namespace

bool isServer(const Setting& connection) {
    return connection["driver"].text() != "sqlite";
}

bool needsTrust(const Job& job) {
    return std::ranges::any_of(job.connections.members(), isServer, &Setting::Member::second) ||
           !sqlOf(job, nodeTypes()).empty();
}

bool wasTrusted(const std::filesystem::path& file, const Job& job) {
    return QSettings().value(keyOf(file)).toString() == digest(printJob(job, nodeTypes()));
}

void rememberTrust(const std::filesystem::path& file, const Job& job) {
    QSettings().setValue(keyOf(file), digest(printJob(job, nodeTypes())));
}

} // namespace mw
