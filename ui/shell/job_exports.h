// The entries of the Export menu that are about the job itself.
#pragma once

class QMenu;

namespace mw {

class MainWindow;

void addJobExports(QMenu& menu, MainWindow& window);

} // namespace mw
