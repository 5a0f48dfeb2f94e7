// The entries of the Export menu that are about the job itself.
#pragma once

#include <string>

class QMenu;

namespace mw {

class MainWindow;
class Workbench;

void addJobExports(QMenu& menu, MainWindow& window);

/// Asks where to, and writes the script off the UI thread.
void exportSql(Workbench& bench, const std::string& dialect);

} // namespace mw
