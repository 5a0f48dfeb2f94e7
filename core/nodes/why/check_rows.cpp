#include "core/nodes/why/check_rows.h"

#include "core/base/text.h"
#include "core/engine/check.h"
#include "core/values/batch.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw {
namespace {

/// The first is a fault already.
void listOtherRejects(const Request& request, const Tuning& tuning, const NodeReport& node,
                      std::vector<Fault>& faults) {
    constexpr std::int64_t mostListed = 100;
    std::int64_t seen = 0;
    PreviewOptions options{.tuning = tuning, .port = Wire{node.id, rejectedPort}};
    options.onRows = [&](const Batch& batch) {
        for (std::size_t row = 0; row < batch.rows && seen < mostListed; ++row) {
            if (seen++ > 0) {
                faults.push_back(
                    {.message = fmt::format("{}{}.", batch.origin(row).prefix(), batch.columns.back()[row].text()),
                     .node = node.id});
            }
        }
        return seen < mostListed;
    };
    preview(request, options);
    if (const std::int64_t left = node.rejected - std::max<std::int64_t>(seen, 1); left > 0) {
        faults.push_back({.message = fmt::format("It rejects {}. Preview {}.rejected to see all.",
                                                 counted(left, "more row"), node.id),
                          .node = node.id});
    }
}

bool isWired(const Request& request, const Wire& port) {
    return std::ranges::any_of(request.job.nodes, [&](const Node& node) {
        return std::ranges::count(wiresInto(node, *request.types), port) > 0;
    });
}

} // namespace

Report checkRows(const Request& request, const PreviewOptions& options) {
    if (const auto faults = check(request).faults; hasError(faults)) {
        return {.status = Report::Status::Refused, .faults = faults};
    }
    PreviewOptions whole = options;
    whole.wholeJob = true;
    Report report = preview(request, whole);
    for (const NodeReport& node : report.nodes) {
        if (node.rejected > 1 && !isWired(request, {node.id, rejectedPort})) {
            listOtherRejects(request, options.tuning, node, report.faults);
        }
    }
    return report;
}

} // namespace mw
