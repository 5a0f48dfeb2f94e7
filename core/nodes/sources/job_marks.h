// Shows and moves the marks of a job's incremental sources. Both calls may block, and throw a Failure or Stopped.
#pragma once

#include "core/engine/request.h"

namespace mw {

struct MarkEntry {
    /// The incremental node, and its column.
    std::string source;
    std::string column;
    /// "dw.customer".
    std::string table;
    /// Absent if the next run will read everything.
    std::optional<std::string> mark;
};

/// One for each incremental source and each table downstream of it.
std::vector<MarkEntry> listMarks(const Request& request);
/// For a backfill: sets the marks of one source, or of all, back to `value`; without one, forgets them.
/// A mark that is earlier already stays, since moving it on would skip rows.
void resetMarks(const Request& request, const std::optional<std::string>& source,
                const std::optional<std::string>& value);

} // namespace mw
