// The menus of the window, with every shortcut.
#pragma once

class QWidget;

namespace mw {

class MainWindow;

QWidget* buildMenus(MainWindow& window);

} // namespace mw
