#include "core/engine/summary.h"

#include "core/base/text.h"
#include "core/job/job.h"

#include <fmt/core.h>

namespace mw {
namespace {

const char* statusName(Report::Status status) {
    switch (status) {
    case Report::Status::Done:
        return "ok";
    case Report::Status::Partial:
        return "partial";
    case Report::Status::Stopped:
        return "stopped";
    default:
        return "failed";
    }
}

Setting summariseNode(const NodeReport& node, bool wasWritten) {
    Setting rows = Setting::object();
    for (const auto& [name, port] : node.ports) {
        rows.set(name, Setting::integer(port.rows));
    }
    Setting summary = Setting::object({{"rows", rows}});
    if (const auto out = node.ports.find(defaultPort); out != node.ports.end() && out->second.flags) {
        Setting flags;
        for (const Flag flag : allFlags) {
            flags.set(flagName(flag), Setting::integer((*out->second.flags)[static_cast<std::size_t>(flag)]));
        }
        summary.set("flags", flags);
    }
    if (!node.destination.empty()) {
        summary.set("destination", node.destination);
    }
    if (node.unmatched) {
        summary.set("unmatched", Setting::integer(*node.unmatched));
    }
    summary.set("rejected", Setting::integer(node.rejected));
    summary.set("dropped", Setting::integer(node.dropped));
    if (node.written && wasWritten) {
        summary.set("written", Setting::object({{"inserted", Setting::integer(node.written->inserted)},
                                                {"updated", Setting::integer(node.written->updated)},
                                                {"deleted", Setting::integer(node.written->deleted)}}));
    }
    return summary;
}

} // namespace

std::string describeOutcome(const NodeReport& node) {
    const PortReport out = node.ports.contains(defaultPort) ? node.ports.at(defaultPort) : PortReport();
    std::vector<std::string> flags;
    for (const Flag flag : allFlags) {
        if (const std::int64_t rows = out.flags.value_or(FlagCounts{})[static_cast<std::size_t>(flag)]; rows > 0) {
            flags.push_back(fmt::format("{} {}", grouped(rows), flagName(flag)));
        }
    }
    std::string text =
        counted(out.rows, "row") + (flags.empty() || !node.destination.empty() ? "" : " (" + joined(flags) + ")");
    if (node.ports.contains("otherwise")) {
        std::vector<std::string> routes;
        for (const auto& [name, port] : node.ports) {
            routes.push_back(name == rejectedPort ? "" : fmt::format("{} to {}", grouped(port.rows), printable(name)));
        }
        std::erase(routes, "");
        text = joined(routes);
    }
    if (node.unmatched) {
        text += fmt::format(", {} unmatched", grouped(*node.unmatched));
    }
    for (const auto& [rows, word] : {std::pair{node.rejected, "rejected"}, {node.dropped, "dropped"}}) {
        text += rows > 0 ? fmt::format(", {} {}", grouped(rows), word) : "";
    }
    text += node.destination.empty() ? "" : " → " + node.destination;
    if (const auto& written = node.written) {
        text += fmt::format(": {} inserted, {} updated, {} deleted", grouped(written->inserted),
                            grouped(written->updated), grouped(written->deleted));
    }
    return text;
}

Setting summarise(const Report& report) {
    Setting nodes = Setting::object();
    for (const NodeReport& node : report.nodes) {
        nodes.set(node.id, summariseNode(node, report.status == Report::Status::Done));
    }
    Setting errors = Setting::list();
    Setting warnings = Setting::list();
    for (const Fault& fault : report.faults) {
        (fault.isError() ? errors : warnings).append(fault.describe());
    }
    return Setting::object({{"status", statusName(report.status)},
                            {"seconds", Setting::number(fmt::format("{:.3f}", report.seconds))},
                            {"nodes", nodes},
                            {"errors", errors},
                            {"warnings", warnings}});
}

} // namespace mw
