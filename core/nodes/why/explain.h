// Answers "why?" about the rows of a port. Each call previews the port again, with its node keeping a trail.
#pragma once

#include "core/engine/reason.h"
#include "core/engine/run.h"

namespace mw {

/// Whether its node, or one on the way to it, may have something to say of the port's rows.
bool hasReasons(const Job& job, const Wire& port, const NodeTypes& types);

/// As `preview`, with a last column that has each row's reason.
Report previewWithReasons(const Request& request, const PreviewOptions& given);

/// Of the row with that number among the rows of `options.port`, from 1. `tell` is called as soon as the reason is
/// known, and again as more is; never, if a fault or the port's end comes before the row.
Report explainRow(const Request& request, PreviewOptions options, std::int64_t number,
                  const std::function<void(const Reason&)>& tell);

} // namespace mw
