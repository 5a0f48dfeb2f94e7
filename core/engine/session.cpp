#include "core/engine/session.h"

#include "core/base/text.h"
#include "core/values/convert.h"
#include "core/values/print.h"

#include <fmt/core.h>

namespace mw {

Session::Session(const Request& request, StandIns standIns)
    : request_(request),
      parameters_(
          request.job.parameters, request.parameters, [this](const Setting& query) { return ask(query); }, faults_),
      connections_(request.job.connections, request.folder, parameters_, request.access,
                   {request.stop, request.onWait}),
      standIns_(std::move(standIns)) {}

void Session::claimTargets() {
    std::multimap<std::string, std::string> tables;
    try {
        for (const Node& node : request_.job.nodes) {
            if (writesTable(node, *request_.types)) {
                tables.emplace(parameters_.substitute(node.settings["connection"].text()),
                               parameters_.substitute(node.settings["table"].text()));
            }
        }
        connections_.claim(tables);
    } catch (const Failure& failure) {
        // Binding finds a fault of the job again, with its node and with all the others.
        if (failure.fault().kind != Fault::Kind::Job) {
            throw;
        }
    }
}

Parameter Session::ask(const Setting& declared) {
    Database& database = *connections_[parameters_.substitute(declared["connection"].text())].database;
    const Statement query = connections_.usersSql(database, declared["query"].text());
    const std::vector<TableColumn> columns = database.describe(query);
    if (columns.size() != 1) {
        failJob(fmt::format("The query gives {}, and a parameter is one value. Select one.",
                            counted(static_cast<std::int64_t>(columns.size()), "column")));
    }
    const auto cursor = database.read(query);
    Batch first = cursor->fetch(1);
    if (first.rows == 0 || cursor->fetch(1).rows > 0) {
        throw Failure(
            fmt::format("The query gives {}, and a parameter is one value. Make it give one, as max() does, or "
                        "set the parameter.",
                        first.rows == 0 ? "no row" : "several rows"));
    }
    const Type type = columns[0].type;
    const Reading reading = convertValue(first.columns[0][0], {}, type, first.newArena());
    if (reading.fault != nullptr) {
        throw Failure(fmt::format("The query gives {}, which {}. Correct it, or set the parameter.",
                                  quote(first.columns[0][0].text()), reading.fault));
    }
    return {type, reading.value.isNull() ? std::nullopt : std::optional(print(reading.value, type))};
}

} // namespace mw
