// The marks of one incremental source, and their reset for a backfill.
#pragma once

#include "ui/inspector/subject.h"

class QWidget;

namespace mw {

QWidget* makeMarksPanel(const Subject& source);

} // namespace mw
