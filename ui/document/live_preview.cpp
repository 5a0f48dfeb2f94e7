// Previews the job after each edit, off the UI thread.
#include "ui/document/live_preview.h"

#include "core/base/text.h"
#include "core/engine/run.h"
#include "core/engine/source_cache.h"
#include "core/nodes/node_types.h"
#include "ui/document/freed_in_background.h"
#include "ui/document/job_document.h"
#include "ui/document/strings.h"
#include "ui/document/whole_counts.h"

namespace mw {
namespace {

/// Long enough for the edits of one gesture to arrive together, and too short to notice.
constexpr int editDelayMs = 15;

/// It may come to hold large files, which are slow to close.
std::shared_ptr<SourceCache> newCache() {
    return freedInBackground(std::make_unique<SourceCache>());
}

} // namespace

LivePreview::LivePreview(JobDocument& document) : document_(document), cache_(newCache()) {
    delay_.setSingleShot(true);
    connect(&delay_, &QTimer::timeout, this, &LivePreview::start);
    connect(&document, &JobDocument::meaningChanged, this, &LivePreview::invalidate);
    connect(&document, &JobDocument::environmentChanged, this, [this] {
        if (!suspended_) {
            refresh();
        }
    });
    schedule(0);
}

void LivePreview::setPort(const std::optional<Wire>& port) {
    if (port != port_) {
        port_ = port;
        rows_.reset();
        schedule(0);
    }
}

void LivePreview::setPaused(bool paused) {
    paused_ = paused;
    schedule(0);
}

void LivePreview::suspend() {
    suspended_ = true;
    schedule(0);
}

void LivePreview::refresh() {
    suspended_ = false;
    // A cancelled preview may still add to the cache that it holds, so clearing that one would not do.
    const auto cap = rowCap();
    cache_ = newCache();
    cache_->setRowCap(cap);
    invalidate();
}

void LivePreview::setRowCap(std::optional<std::int64_t> rows) {
    cache_->setRowCap(rows);
    refresh();
}

std::optional<std::int64_t> LivePreview::rowCap() const {
    return cache_->rowCap();
}

void LivePreview::invalidate() {
    report_ = {};
    rowsAreStale_ = true;
    schedule(editDelayMs);
}

void LivePreview::schedule(int delayMs) {
    task_.cancel();
    waitingFor_.clear();
    working_ = !isResting();
    if (working_) {
        delay_.start(delayMs);
    } else {
        delay_.stop();
    }
    Q_EMIT updated();
}

void LivePreview::start() {
    // Looking at another port of a job that has been counted needs only that port's rows.
    const bool counting = report_.status != Report::Status::Done;
    if (!counting && !port_) {
        finish({}, false);
        return;
    }
    rowsAreStale_ = true;
    task_.start(
        [this, counting, request = document_.request(), port = port_, cache = cache_](const TaskLine& line) mutable {
            const auto announce = [&](const std::function<void()>& change) {
                line.post([this, change] {
                    change();
                    Q_EMIT updated();
                });
            };
            std::shared_ptr<PreviewRows> rows;
            const auto handOverRows = [&] {
                announce([this, rows] {
                    rows_ = rows;
                    rowsAreStale_ = false;
                });
            };
            request.stop = line.stop;
            request.onWait = [&](const std::string& reason) { announce([this, reason] { waitingFor_ = reason; }); };
            PreviewOptions options{.port = port, .wholeJob = counting, .oldValues = true, .cache = cache.get()};
            options.onColumns = [&](const Schema& schema) { rows = std::make_shared<PreviewRows>(schema); };
            options.onRows = [&](const Batch& batch) {
                const bool first = rows->size() == 0;
                rows->add(batch);
                if (first) {
                    handOverRows();
                }
                return true;
            };
            options.onProgress = [&](const Report& report) {
                announce([this, counting, report] {
                    if (counting) {
                        report_ = report;
                        report_.status = Report::Status::Running;
                    }
                });
            };
            const Report report = preview(request, options);
            handOverRows();
            line.post([this, report, counting] { finish(report, counting); });
        });
}

void LivePreview::finish(const Report& report, bool counted) {
    if (counted) {
        report_ = report;
    } else if (port_) {
        const PortReport* now = findPort(report, *port_);
        const PortReport* before = findPort(report_, *port_);
        // A file may have changed since the job was counted.
        if (hasError(report.faults) || !now || !before || now->rows != before->rows || now->flags != before->flags) {
            invalidate();
            return;
        }
    }
    working_ = false;
    waitingFor_.clear();
    Q_EMIT updated();
    for (const Fault& fault : report.faults) {
        Q_EMIT faultFound(fault);
    }
}

bool isWhole(const Report& report, const Job& job, const std::string& node) {
    return wholeNodes(report, job).contains(node);
}

const PortReport* findPort(const Report& report, const Wire& port) {
    const NodeReport* node = report.find(port.node);
    return node && node->ports.contains(port.port) ? &node->ports.at(port.port) : nullptr;
}

QString countText(std::int64_t rows, bool whole) {
    return toQt(grouped(rows)) + (whole ? "" : "+");
}

} // namespace mw
