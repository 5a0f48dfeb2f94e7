#include "core/engine/check.h"

#include "core/base/text.h"
#include "core/engine/bind.h"
#include "core/engine/session.h"

#include <algorithm>

namespace mw {

Outline check(const Request& request) {
    Session session(request);
    return bindJob(session).outline;
}

std::vector<std::string> listTables(const Request& request, const std::string& connection) {
    Session session(request);
    return session.connections()[connection].database->tableNames();
}

std::vector<ColumnEntry> listColumns(const Request& request, const std::string& connection, const std::string& table) {
    Session session(request);
    const Table found = session.connections()[connection].database->table(table);
    if (!found.exists) {
        throw Failure(quote(connection) + " has no table " + quote(table) + ". List its tables again.");
    }
    const auto primary = std::ranges::find_if(found.indexes, &TableIndex::isPrimary);
    std::vector<ColumnEntry> columns;
    for (const TableColumn& column : found.columns) {
        columns.push_back({column.name, column.declared,
                           primary != found.indexes.end() && std::ranges::count(primary->columns, column.name) > 0});
    }
    return columns;
}

std::string testConnection(const Request& request, const std::string& connection) {
    Session session(request);
    return session.connections()[connection].database->version();
}

std::vector<Server> serversOf(const Request& request) {
    Request untrusted = request;
    untrusted.access.isTrusted = false;
    return Session(untrusted).connections().servers();
}

std::vector<std::string> sqlOf(const Job& job, const NodeTypes& types) {
    std::vector<std::string> all;
    for (const auto& [name, value] : job.parameters.members()) {
        all.push_back(value["query"].text());
    }
    for (const Node& node : job.nodes) {
        const NodeType* type = findType(types, node.type);
        for (const auto& [name, value] : node.settings.members()) {
            const SettingSpec* spec = type != nullptr ? findSpec(type->settings, name) : nullptr;
            if (spec != nullptr && (spec->kind == SettingKind::Query || spec->kind == SettingKind::Statements)) {
                all.push_back(value.text());
                std::ranges::transform(value.items(), std::back_inserter(all), &Setting::text);
            }
        }
    }
    std::erase(all, "");
    return all;
}

} // namespace mw
