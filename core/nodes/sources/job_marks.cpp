#include "core/nodes/sources/job_marks.h"

#include "core/base/text.h"
#include "core/engine/bind.h"
#include "core/nodes/sources/increment.h"
#include "core/values/convert.h"
#include "core/values/print.h"

#include <fmt/core.h>

#include <algorithm>

namespace mw {
namespace {

std::vector<std::string> incrementalSources(const Job& job) {
    std::vector<std::string> ids;
    for (const Node& node : job.nodes) {
        if (!node.settings["incremental"].isNull()) {
            ids.push_back(node.id);
        }
    }
    return ids;
}

Increment incrementOf(Session& session, const std::string& source) {
    const Plan plan = bindJob(session, source);
    if (const auto fault = std::ranges::find_if(plan.outline.faults, &Fault::isError);
        fault != plan.outline.faults.end()) {
        throw Failure(*fault);
    }
    return *plan.nodes.back().increment;
}

} // namespace

std::vector<MarkEntry> listMarks(const Request& request) {
    Session session(request);
    std::vector<MarkEntry> entries;
    for (const std::string& source : incrementalSources(request.job)) {
        const Increment increment = incrementOf(session, source);
        for (std::size_t at = 0; at < increment.marks.size(); ++at) {
            entries.push_back({source, request.job.find(source)->settings["incremental"]["column"].text(),
                               increment.destinations[at], increment.marks[at].value});
        }
    }
    return entries;
}

void resetMarks(const Request& request, const std::optional<std::string>& source,
                const std::optional<std::string>& value) {
    std::vector<std::string> sources = incrementalSources(request.job);
    if (source && std::ranges::count(sources, *source) == 0) {
        failJob(fmt::format("The job has no incremental source {}. {}", quote(*source), suggestion(*source, sources)));
    }
    Session session(request);
    session.claimTargets();
    std::vector<Mark> changed;
    std::vector<Database*> databases;
    for (const std::string& id : source ? std::vector{*source} : sources) {
        const Increment increment = incrementOf(session, id);
        Arena arena;
        const Value wanted = value ? readConstant(*value, increment.type, arena).value : Value();
        if (value && wanted.isNull()) {
            failJob(fmt::format("The column of {} is {}, and {} is not. Give such a value.", quote(id),
                                increment.type.name(), quote(*value)));
        }
        for (const Mark& mark : increment.marks) {
            if (mark.value && (!value || Ordering(increment.type).less(wanted, increment.read(*mark.value)))) {
                changed.emplace_back(mark).value = value ? std::optional(print(wanted, increment.type)) : std::nullopt;
                if (std::ranges::count(databases, mark.database) == 0) {
                    databases.push_back(mark.database);
                }
            }
        }
    }
    session.connections().closeReaders();
    std::ranges::for_each(databases, &Database::beginWrites);
    std::ranges::for_each(changed, writeMark);
    std::ranges::for_each(databases, &Database::prepareCommit);
    std::ranges::for_each(databases, &Database::commit);
}

} // namespace mw
