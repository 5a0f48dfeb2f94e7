#include "core/db/qt_connection.h"

#include "core/base/fault.h"

#include <QSqlDriver>
#include <QSqlError>
#include <QVariant>

#include <fmt/core.h>

#include <atomic>

namespace mw {

QtConnection::QtConnection(const char* driver, const char* package) {
    if (!QSqlDatabase::isDriverAvailable(driver)) {
        throw Failure(
            fmt::format("Qt's driver {} is not installed. On Debian it is in the package {}.", driver, package));
    }
    static std::atomic<std::int64_t> opened;
    name_ = "mapwright-" + QString::number(++opened);
    database_ = QSqlDatabase::addDatabase(driver, name_);
}

QtConnection::~QtConnection() {
    database_ = {};
    QSqlDatabase::removeDatabase(name_);
}

std::optional<std::string> QtConnection::open() {
    if (database_.open()) {
        return std::nullopt;
    }
    // A driver that tries in several ways says the same of each.
    QStringList lines = database_.lastError().databaseText().split('\n', Qt::SkipEmptyParts);
    lines.removeDuplicates();
    return lines.join(' ').simplified().toStdString();
}

void* QtConnection::rawHandle(const char* typeName) const {
    const QVariant handle = database_.driver()->handle();
    if (qstrcmp(handle.typeName(), typeName) != 0) {
        throw Failure(fmt::format("Qt's driver {} has no handle of the type {}. Install the driver that came with Qt.",
                                  database_.driverName().toStdString(), typeName));
    }
    return *static_cast<void* const*>(handle.constData());
}

} // namespace mw
