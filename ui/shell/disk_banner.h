// The strip above the canvas that tells of a change to the job's file.
#pragma once

class QWidget;

namespace mw {

class Workbench;

/// Hidden while it has nothing to say.
QWidget* makeDiskBanner(Workbench& bench);

} // namespace mw
