#include "core/engine/pushdown/translator.h"

#include "core/base/text.h"
#include "core/engine/pushdown/translation.h"
#include "core/engine/session.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw {
namespace {

bool writesFile(const PlanNode& node) {
    return !node.destination.empty() && !node.change;
}

void addOutput(Translation& node, SqlProgram& program, PortRef port) {
    if (std::ranges::count(program.outputs, port, &SqlProgram::Output::port) > 0) {
        return;
    }
    const SqlRows& rows = node.rowsAt(port);
    sql::Query query = node.from(rows.query, "rows");
    for (const sql::Expr& column : rows.columns) {
        query.give(sql::nameOf(column),
                   column.type().isFreeDecimal() ? sql::call("given out", column.type(), {column}) : column);
    }
    std::ranges::copy_if(rows.order, std::back_inserter(query->order),
                         [](const sql::SortKey& key) { return !key.value.isLiteral(); });
    program.outputs.push_back({port, query});
}

/// By database, the name of a connection to it.
std::map<Database*, std::string> candidates(Session& session, bool needsWorkshop) {
    const Request& request = session.request();
    const auto runsJobs = [&](const std::string& name) {
        const std::string driver = session.parameters().substitute(request.job.connections[name]["driver"].text());
        return !needsWorkshop || driver == "postgresql" || driver == "trino" || driver == "odbc";
    };
    std::map<Database*, std::string> written;
    std::optional<std::string> read;
    for (const Node& node : request.job.nodes) {
        const std::string name = session.parameters().substitute(node.settings["connection"].text());
        if (request.job.connections.has(name) && writesTable(node, *request.types)) {
            written.emplace(session.connections()[name].database.get(), name);
        } else if (request.job.connections.has(name) && !read && runsJobs(name)) {
            read = name;
        }
    }
    if (!written.empty()) {
        return written;
    }
    for (const auto& [name, settings] : request.job.connections.members()) {
        if (read ? name == read : needsWorkshop && runsJobs(name)) {
            written.emplace(session.connections()[name].database.get(), name);
        }
    }
    return written;
}

} // namespace

Database* homeOf(Session& session, bool needsWorkshop) {
    const auto found = candidates(session, needsWorkshop);
    if (found.size() > 1) {
        failJob(fmt::format("SQL runs in one database, and this job would need both {} and {}. Give it one of them, or "
                            "run it locally.",
                            quote(found.begin()->second), quote(std::next(found.begin())->second)));
    }
    if (needsWorkshop && (found.empty() || found.begin()->first->workshop() == nullptr)) {
        failJob((found.empty() ? "The job has no connection to PostgreSQL or Trino to run inside. Add one"
                               : fmt::format("A job runs inside PostgreSQL or Trino, and {} is neither. Change it",
                                             quote(found.begin()->second))) +
                ", or run the job locally.");
    }
    return found.empty() ? nullptr : found.begin()->first;
}

bool isOutside(const Plan& plan, std::size_t node, const Database* home) {
    const PlanNode& planned = plan.nodes[node];
    if (planned.inputs.empty()) {
        return !planned.isHidden && (!planned.translate || planned.database != home);
    }
    return writesFile(planned) && isOutside(plan, planned.inputs[0].node, home);
}

SqlProgram translate(const Plan& plan, Session& session, const TranslationMode& mode) {
    TranslationState state{plan, session, mode};
    for (std::size_t at = 0; at < plan.nodes.size(); ++at) {
        const PlanNode& planned = plan.nodes[at];
        // A target reads its stored rows itself.
        const bool readsFile = mode.isSelfContained && !planned.files.empty();
        if (planned.isHidden ||
            (isOutside(plan, at, mode.home) && !readsFile && (!mode.isScript || planned.inputs.empty()))) {
            continue;
        }
        try {
            Translation node(state, at);
            if (readsFile) {
                for (std::size_t port = 0; port < planned.ports.size(); ++port) {
                    node.rowsAt({at, port});
                }
                node.finish();
            } else if (writesFile(planned)) {
                node.output(0, node.ownInput());
                if (!mode.watched) {
                    addOutput(node, state.program, planned.inputs[0]);
                }
            } else if (planned.translate) {
                planned.translate(node);
                node.finish();
            } else {
                failJob("This kind of node has no SQL. Run the job locally.");
            }
            if (mode.watched && mode.watched->node == at) {
                addOutput(node, state.program, *mode.watched);
            }
        } catch (const Failure& failure) {
            Fault fault = failure.fault();
            fault.node = fault.node.empty() ? planned.id : fault.node;
            throw Failure(std::move(fault));
        }
    }
    return std::move(state.program);
}

} // namespace mw
