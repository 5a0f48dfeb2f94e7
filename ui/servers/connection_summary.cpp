// A job's connections in a few words, for the status bar.
#include "ui/servers/connection_summary.h"

#include "core/db/drivers.h"
#include "ui/document/open_job.h"
#include "ui/document/strings.h"
#include "ui/document/trust.h"

namespace mw {
namespace {

QString kindOf(const Setting& connection, const ConnectionWatch::Status& status) {
    const std::string& driver = connection["driver"].text();
    if (driver == "mysql") {
        const bool isMariaDb =
            status.state == ConnectionWatch::State::Reached && toQt(status.message).contains("MariaDB");
        return isMariaDb ? "MariaDB" : "MySQL";
    }
    for (const auto& [value, label] : connectionSettings().front().choices) {
        if (value == driver) {
            return toQt(label);
        }
    }
    return QObject::tr("unknown kind");
}

} // namespace

QString connectionSummary(const OpenJob& job) {
    constexpr qsizetype mostShown = 3;
    constexpr qsizetype longestName = 24;
    QStringList parts;
    for (const auto& [name, settings] : job.document.job().connections.members()) {
        const auto& status = job.connections.statusOf(name);
        const QString note = isServer(settings) && !job.document.isTrusted()  ? QObject::tr(" (not trusted)")
                             : status.state == ConnectionWatch::State::Failed ? QObject::tr(" (not reached)")
                                                                              : QString();
        parts.append(toQt(name).simplified().left(longestName) + ": " + kindOf(settings, status) + note);
    }
    if (parts.size() > mostShown + 1) {
        parts = parts.first(mostShown) << QObject::tr("and %1 more").arg(parts.size() - mostShown);
    }
    return parts.join("      ");
}

} // namespace mw
