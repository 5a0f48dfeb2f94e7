#include "core/engine/run.h"

#include "core/base/text.h"
#include "core/db/journal.h"
#include "core/engine/bind.h"
#include "core/engine/history.h"
#include "core/engine/pushdown/pushdown.h"
#include "core/engine/receipts.h"
#include "core/engine/session.h"
#include "core/engine/source_cache.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw {
namespace {

bool deletesRows(const Report& report) {
    return std::ranges::any_of(report.nodes,
                               [](const NodeReport& node) { return node.written && node.written->deleted > 0; });
}

std::optional<PortRef> findWatched(const Request& request, const Plan& plan, const Wire& wire) {
    const Node* node = request.job.find(wire.node);
    std::vector<std::string> names;
    if (node == nullptr) {
        std::ranges::transform(request.job.nodes, std::back_inserter(names), &Node::id);
        failJob(fmt::format("The job has no node {}. {}", quote(wire.node), suggestion(wire.node, names)));
    }
    const auto port = plan.find(wire);
    if (const NodeType* type = findType(*request.types, node->type); type != nullptr && !port) {
        std::ranges::transform(type->outputsOf(*node), std::back_inserter(names), &OutputSpec::name);
        failJob(fmt::format("{} has no port {}. {}", quote(wire.node), quote(wire.port), suggestion(wire.port, names)));
    }
    return port;
}

void refuseRowByRow(const Plan& plan) {
    for (const PlanNode& node : plan.nodes) {
        if (node.change && node.database->journal() != nullptr) {
            throw Failure(Fault{Fault::Kind::Job,
                                "A table on Trino must change in one statement, which takes running the job inside "
                                "Trino. Run it with --pushdown; in the designer, that choice is beside Run.",
                                node.id, "connection"});
        }
    }
}

/// Running means that it has completed an earlier run, and that the input is new since.
std::optional<Report::Status> runOnce(const Request& request, const RunOptions& options, Reporter& reporter) {
    Session session(request);
    reporter.with([&](Report& report) {
        report.nodes.clear();
        report.parameters = session.parameters().known();
    });
    if (!options.dryRun) {
        session.claimTargets();
    }
    const Plan plan = bindJob(session);
    reporter.with([&](Report& report) {
        std::erase_if(report.faults,
                      [&](const Fault& fault) { return std::ranges::count(plan.outline.faults, fault) > 0; });
        std::ranges::copy(plan.outline.faults, std::back_inserter(report.faults));
        report.parameters = session.parameters().known();
    });
    if (hasError(plan.outline.faults)) {
        return std::nullopt;
    }
    if (!options.dryRun && !options.tuning.pushesDown) {
        refuseRowByRow(plan);
    }
    const Receipts receipts(plan, session, reporter);
    if (const auto completed = options.dryRun ? std::nullopt : receipts.completeEarlierRun()) {
        return completed;
    }
    reporter.beginPhase(Report::Phase::Reading);
    const Schedule schedule{{options.tuning.batchRows, !options.dryRun, nullptr, request.stop}, options.tuning.threads};
    auto deliveries =
        options.tuning.pushesDown ? pushDown(plan, session, schedule, reporter) : execute(plan, schedule, reporter);
    if (options.dryRun) {
        return std::nullopt;
    }
    session.connections().closeReaders();
    if (const Report report = reporter.snapshot();
        options.confirmDeletes && deletesRows(report) && !options.confirmDeletes(report)) {
        throw Stopped();
    }
    return receipts.write(std::move(deliveries));
}

} // namespace

Report run(const Request& request, const RunOptions& options) {
    Reporter reporter(options.onProgress);
    Report ended = reporter.conclude([&]() -> std::optional<Report::Status> {
        try {
            const auto status = runOnce(request, options, reporter);
            return status == Report::Status::Running ? runOnce(request, options, reporter) : status;
        } catch (const CutShort& failure) {
            reporter.add(failure.fault());
            return Report::Status::Partial;
        }
    });
    try {
        if (!options.dryRun && !request.jobFile.empty()) {
            recordRun(request, ended);
        }
    } catch (const Failure& failure) {
        ended.faults.push_back({Fault::Kind::Warning, failure.what()});
    }
    return ended;
}

Report preview(const Request& request, const PreviewOptions& options) {
    Reporter reporter(options.onProgress);
    return reporter.conclude([&]() -> std::optional<Report::Status> {
        std::optional<Request> steady;
        if (options.cache != nullptr && !request.job.parameters.has(runTimeName)) {
            steady.emplace(request).parameters.emplace(runTimeName, options.cache->runTime());
        }
        Session session(steady ? *steady : request);
        const Plan plan =
            bindJob(session, options.wholeJob || !options.port ? std::nullopt : std::optional(options.port->node));
        reporter.with([&](Report& report) { report.faults = plan.outline.faults; });
        const auto watched = options.port ? findWatched(request, plan, *options.port) : std::nullopt;
        if (!options.wholeJob && hasError(plan.outline.faults)) {
            return std::nullopt;
        }
        if (watched && options.onColumns) {
            if (const auto& schema = plan.nodes[watched->node].ports[watched->port].schema) {
                options.onColumns(*schema);
            }
        }
        const Schedule schedule{.mode = {options.tuning.batchRows, false, options.cache, request.stop,
                                         options.wholeJob || options.cache != nullptr, options.inquiry},
                                .threads = options.tuning.threads,
                                .watched = watched,
                                .runsEverything = options.wholeJob || !options.port,
                                .keepsGoing = options.wholeJob,
                                .oldValues = options.oldValues,
                                .onRows = options.onRows,
                                .entries = options.cache != nullptr ? PortCache::describe(plan, session)
                                                                    : std::vector<PortCache::Entry>()};
        options.tuning.pushesDown ? pushDown(plan, session, schedule, reporter) : execute(plan, schedule, reporter);
        return std::nullopt;
    });
}

} // namespace mw
