// A job's connections in a few words, for the status bar.
#pragma once

#include <QString>

namespace mw {

class OpenJob;

/// As in "dw: PostgreSQL", with a word more for one that is not reached.
QString connectionSummary(const OpenJob& job);

} // namespace mw
