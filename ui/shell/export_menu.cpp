// The Export menu, which stands in the top bar and under File.
#include "ui/shell/export_menu.h"

#include "ui/shell/job_exports.h"
#include "ui/shell/main_window.h"

#include <QMenu>

namespace mw {

QMenu& exportMenu(MainWindow& window) {
    if (auto* made = window.findChild<QMenu*>("exportMenu", Qt::FindDirectChildrenOnly)) {
        return *made;
    }
    auto* menu = new QMenu(MainWindow::tr("E&xport"), &window);
    menu->setObjectName("exportMenu");
    addJobExports(*menu, window);
    QObject::connect(&window, &MainWindow::stateChanged, menu,
                     [&window, menu] { menu->menuAction()->setEnabled(window.current() != nullptr); });
    return *menu;
}

} // namespace mw
