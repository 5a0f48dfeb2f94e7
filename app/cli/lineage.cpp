// mapwright lineage
#include "core/columns/lineage.h"

#include "app/cli/commands.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace mw::cli {

int lineageCommand(const Arguments& arguments) {
    const Request request = requestFor(arguments.jobs[0], arguments);
    const Wire port = Wire::parse(arguments.port);
    if (request.job.find(port.node) == nullptr) {
        std::vector<std::string> ids(request.job.nodes.size());
        std::ranges::transform(request.job.nodes, ids.begin(), &Node::id);
        failJob(fmt::format("There is no node {}. {}", quote(port.node), suggestion(port.node, ids)));
    }
    const Outline outline = check(request);
    const auto& ports = outlinesIn(outline)(port.node).ports;
    if (ports.empty()) {
        printFaults(arguments.jobs[0], outline.faults);
        return WrongCall;
    }
    if (!ports.contains(port.port)) {
        std::vector<std::string> names(ports.size());
        std::ranges::transform(ports, names.begin(), [](const auto& known) { return known.first; });
        failJob(fmt::format("{} has no port {}. {}", quote(port.node), quote(port.port), suggestion(port.port, names)));
    }
    const Schema& columns = ports.at(port.port);
    const auto column = columns.find(arguments.column);
    if (!column) {
        failJob(fmt::format("{} has no column {}. {}", quote(port.text()), quote(arguments.column),
                            suggestion(arguments.column, columns.names())));
    }
    Lineage lineage(request.job, *request.types, outlinesIn(outline));
    for (const LineageStep& step : lineage.trace({port, columns[*column].name})) {
        fmt::print("{}\n", printable(fmt::format("{}, {}: {}", step.column.port.text(), step.column.name, step.how)));
    }
    return Done;
}

} // namespace mw::cli
