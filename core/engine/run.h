// Runs and previews a job. Both block until they end, throw nothing, and call back on any thread, one call at a time.
#pragma once

#include "core/engine/report.h"
#include "core/engine/request.h"
#include "core/values/schema.h"

namespace mw {

class Batch;
class Inquiry;
class SourceCache;

struct Tuning {
    /// 0 for one per core.
    int threads = 0;
    /// The most rows in a batch. It never changes a result.
    std::size_t batchRows = 4096;
    /// Runs the job as SQL, inside its database.
    bool pushesDown = false;
};

using ProgressCallback = std::function<void(const Report&)>;

struct RunOptions {
    Tuning tuning;
    /// Works everything out, and writes nothing.
    bool dryRun = false;
    /// Called about twenty times a second.
    ProgressCallback onProgress;
    /// Asked once, before anything is written, if table rows would be deleted or replaced. False stops the run.
    std::function<bool(const Report&)> confirmDeletes;
};

Report run(const Request& request, const RunOptions& options = {});

struct PreviewOptions {
    Tuning tuning;
    /// The port whose rows are wanted, if any.
    std::optional<Wire> port;
    /// Runs every node that can run, the port's first, and goes on past a node that fails, to count every wire.
    /// Otherwise only what the port depends on runs, and the first fault ends it.
    bool wholeJob = false;
    /// Keeps, beside each flagged row of the port, the values that it was compared with.
    bool oldValues = false;
    /// Keeps what database sources read, for the next preview.
    SourceCache* cache = nullptr;
    ProgressCallback onProgress;
    /// Called once, before any rows, unless a fault hides the port's columns.
    std::function<void(const Schema&)> onColumns;
    /// The port's rows, in order. False ends the preview early, as done.
    std::function<bool(const Batch&)> onRows;
    /// The port's node tells it why each row is as it is. Not with `wholeJob`.
    Inquiry* inquiry = nullptr;
};

/// A run without the writer. The report's faults include those that `check` finds in the nodes concerned.
Report preview(const Request& request, const PreviewOptions& options);

} // namespace mw
