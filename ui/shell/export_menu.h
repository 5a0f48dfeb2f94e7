// The Export menu, which stands in the top bar and under File.
#pragma once

class QMenu;

namespace mw {

class MainWindow;

/// The window's one Export menu, made on the first call.
QMenu& exportMenu(MainWindow& window);

} // namespace mw
