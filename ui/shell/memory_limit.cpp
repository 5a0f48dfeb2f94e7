#include "ui/shell/memory_limit.h"

#include "core/base/limits.h"
#include "core/store/memory.h"

#include <QInputDialog>
#include <QSettings>

namespace mw {
namespace {

constexpr const char* settingName = "memoryMegabytes";

} // namespace

void applySavedMemoryLimit() {
    memory::setLimit(QSettings().value(settingName).toUInt() * limits::megabyte);
}

void askForMemoryLimit(QWidget& window) {
    // The window itself takes about half of this.
    constexpr int least = 200;
    const auto half = static_cast<int>(memory::defaultLimit() / limits::megabyte);
    bool isAccepted = false;
    const int chosen = QInputDialog::getInt(
        &window, QObject::tr("Memory limit"),
        QObject::tr("The most megabytes to use. Rows beyond that wait on disk.\nHalf of this machine's is %1.")
            .arg(half),
        static_cast<int>(memory::limit() / limits::megabyte), least, std::max(least, 2 * half), least, &isAccepted);
    if (isAccepted) {
        QSettings().setValue(settingName, chosen == half ? 0 : chosen);
        applySavedMemoryLimit();
    }
}

} // namespace mw
